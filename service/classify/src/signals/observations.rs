//! What the signals have noted so far.

use std::collections::BTreeMap;

use dz_types::Kind;

use crate::scorer::{Ballot, Entry, Features};

#[derive(Default)]
pub(super) struct Observations {
    /// Of the file. Each has a weight for every kind.
    pub(super) general: Features,
    /// Of the file and one kind, such as that its heading names the kind.
    own: BTreeMap<Kind, Features>,
}

impl Observations {
    pub(super) fn of(&mut self, kind: Kind) -> &mut Features {
        self.own.entry(kind).or_default()
    }

    /// The value of a kind's own feature.
    pub(super) fn value(&self, kind: Kind, name: &str) -> f32 {
        let mut features = self
            .own
            .get(&kind)
            .into_iter()
            .flat_map(|features| &features.0);
        features
            .find(|feature| feature.name == name)
            .map_or(0.0, |feature| feature.value)
    }

    pub(super) fn into_ballot(mut self) -> Ballot {
        let entry = |kind: Kind| {
            let mut features = self.own.remove(&kind).unwrap_or_default();
            features.0.extend_from_slice(&self.general.0);
            Entry::new(Some(kind.to_string()), kind.as_str(), features)
        };
        Ballot {
            question: "category",
            entries: Kind::ALL.map(entry).into(),
        }
    }
}
