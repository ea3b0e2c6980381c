//! What each feature counts for.

use std::{collections::HashMap, fmt, str::FromStr, sync::LazyLock};

/// The first line of a file of weights, with the version of its format.
const HEADER: &str = "dz weights 1";

static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    include_str!("../../data/weights.tsv")
        .parse()
        .expect("the fit writes what this reads")
});

/// A weight for each question, feature and scope. As text, each line holds the four, between tabs.
#[derive(Clone, Debug, Default)]
pub struct Weights(HashMap<String, ByFeature>);

type ByFeature = HashMap<String, Vec<(String, f32)>>;

impl Weights {
    /// The scope of a weight that counts in every scope, beside that scope's own.
    pub const SHARED: &str = "*";

    /// Those that dz comes with. `data/weights.md` says what they were fitted on.
    pub fn shipped() -> &'static Self {
        &SHIPPED
    }

    /// Adds to a weight.
    pub fn add(&mut self, question: &str, feature: &str, scope: &str, weight: f32) {
        let features = self.0.entry(question.into()).or_default();
        features
            .entry(feature.into())
            .or_default()
            .push((scope.into(), weight));
    }

    /// Each question, feature, scope and weight, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
        self.0.iter().flat_map(|(question, features)| {
            features.iter().flat_map(move |(feature, scopes)| {
                scopes
                    .iter()
                    .map(move |(scope, weight)| (&**question, &**feature, &**scope, *weight))
            })
        })
    }

    pub(super) fn of(&self, question: &str, feature: &str, scope: &str) -> f32 {
        let scopes = self
            .0
            .get(question)
            .and_then(|features| features.get(feature));
        let counted = scopes
            .into_iter()
            .flatten()
            .filter(|(its, _)| its == scope || its == Self::SHARED);
        counted.map(|(_, weight)| weight).sum()
    }
}

impl FromStr for Weights {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut lines = text.lines();
        if lines.next() != Some(HEADER) {
            return Err(format!("weights must start with the line {HEADER:?}"));
        }
        let mut weights = Self::default();
        for line in lines {
            let malformed =
                || format!("{line:?} is not a question, a feature, a scope and a weight");
            let [question, feature, scope, weight] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                return Err(malformed());
            };
            weights.add(
                question,
                feature,
                scope,
                weight.parse().map_err(|_| malformed())?,
            );
        }
        Ok(weights)
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.iter().collect();
        lines.sort_by_key(|&(question, feature, scope, _)| (question, feature, scope));
        writeln!(formatter, "{HEADER}")?;
        lines
            .iter()
            .try_for_each(|(question, feature, scope, weight)| {
                writeln!(formatter, "{question}\t{feature}\t{scope}\t{weight:.2}")
            })
    }
}
