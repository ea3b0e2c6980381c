//! How near a file's embedding lies to descriptions of each kind.

use std::{collections::BTreeMap, sync::LazyLock};

use super::WORDY;
use super::observations::Observations;
use crate::reading::Reading;
use crate::{CustomKind, text::lexicon};
use dz_types::Kind;

/// The cosine from which two descriptions are taken to say the same.
const SYNONYMOUS: f32 = 0.93;

struct Description {
    of_picture: bool,
    kind: Kind,
    text: &'static str,
}

static DESCRIPTIONS: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let described =
        lexicon::lines(include_str!("../../data/descriptions.txt")).map(|(heading, text)| {
            let (medium, kind) = heading.split_once(' ')?;
            Some(Description {
                of_picture: medium == "picture",
                kind: kind.parse().ok()?,
                text,
            })
        });
    described
        .collect::<Option<_>>()
        .expect("each heading is a medium and a kind")
});

/// The embeddings of the descriptions of the kinds.
#[derive(Clone, Debug)]
pub struct Prototypes {
    vectors: Vec<Vec<f32>>,
}

impl Prototypes {
    /// The texts to embed, each as a search query.
    pub fn descriptions() -> Vec<&'static str> {
        DESCRIPTIONS
            .iter()
            .map(|description| description.text)
            .collect()
    }

    /// Takes a unit vector for each of [`descriptions`](Self::descriptions), in that order, from
    /// the model that embeds the files. Vectors of another number or length are ignored.
    pub fn new(vectors: Vec<Vec<f32>>) -> Prototypes {
        Prototypes { vectors }
    }

    /// Notes what the vectors say, and gives the kind that the `picture` looks most like.
    pub(super) fn observe(
        &self,
        reading: &Reading,
        picture: Option<&[f32]>,
        seen: &mut Observations,
    ) -> Option<Kind> {
        let is_wordy = reading.words > WORDY;
        if let Some(vector) = reading.subject.text_vector.filter(|_| reading.has_text()) {
            // No text description stands for a photo or a logo, so a few words in one say less.
            let is_caption = picture.is_some() && !is_wordy;
            let feature = if is_caption {
                "its few words are like the kind's"
            } else {
                "its text is like the kind's"
            };
            self.compare(vector, false, feature, seen);
        }
        let feature = if is_wordy {
            "its picture of text is like the kind's"
        } else {
            "its picture is like the kind's"
        };
        self.compare(picture?, true, feature, seen)
    }

    /// By how many standard deviations the file lies nearer to `custom` than to every built-in kind.
    pub(super) fn lead_of(&self, reading: &Reading, custom: &CustomKind) -> Option<f32> {
        let subject = &reading.subject;
        let (vector, of_picture) = match subject.text_vector.filter(|_| reading.words > 15) {
            Some(vector) => (vector, false),
            None => match subject.picture_vector {
                Some(vector) => (vector, true),
                None => (subject.text_vector.filter(|_| reading.has_text())?, false),
            },
        };
        let described = custom
            .vector
            .as_deref()
            .filter(|its| its.len() == vector.len())?;
        let likeness = self.likeness(vector, of_picture)?;
        // A user's kind takes the place of a description that says the same.
        let rivals = DESCRIPTIONS
            .iter()
            .zip(&self.vectors)
            .filter(|(description, other)| {
                description.of_picture == of_picture && dot(other, described) < SYNONYMOUS
            });
        let best = rivals
            .map(|(_, other)| dot(vector, other))
            .reduce(f32::max)?;
        Some((dot(vector, described) - best) / likeness.spread).filter(|lead| lead.is_finite())
    }

    /// Notes each kind's likeness by its nearest description, and gives the nearest kind.
    fn compare(
        &self,
        vector: &[f32],
        of_picture: bool,
        feature: &'static str,
        seen: &mut Observations,
    ) -> Option<Kind> {
        let Likeness {
            nearest,
            mean,
            spread,
        } = self.likeness(vector, of_picture)?;
        let medium = if of_picture { "picture" } else { "text" };
        for (&kind, &(similarity, text)) in &nearest {
            let likeness = if similarity > mean { "like" } else { "unlike" };
            seen.of(kind).quote(
                feature,
                (similarity - mean) / spread,
                format!("its {medium} is {likeness} \"{text}\""),
            );
        }
        nearest
            .into_iter()
            .max_by(|a, b| a.1.0.total_cmp(&b.1.0))
            .map(|(kind, _)| kind)
    }

    fn likeness(&self, vector: &[f32], of_picture: bool) -> Option<Likeness> {
        if self.vectors.len() != DESCRIPTIONS.len()
            || self.vectors.iter().any(|other| other.len() != vector.len())
        {
            return None;
        }
        let mut nearest: BTreeMap<Kind, (f32, &str)> = BTreeMap::new();
        for (description, other) in DESCRIPTIONS
            .iter()
            .zip(&self.vectors)
            .filter(|(description, _)| description.of_picture == of_picture)
        {
            let similarity = dot(vector, other);
            if nearest
                .get(&description.kind)
                .is_none_or(|best| similarity > best.0)
            {
                nearest.insert(description.kind, (similarity, description.text));
            }
        }
        let count = nearest.len() as f32;
        let mean = nearest.values().map(|best| best.0).sum::<f32>() / count;
        let squares = nearest.values().map(|best| (best.0 - mean).powi(2));
        let spread = (squares.sum::<f32>() / count).sqrt();
        spread.is_normal().then_some(Likeness {
            nearest,
            mean,
            spread,
        })
    }
}

/// A vector's similarity to each kind's nearest description. Models differ in their range of
/// cosines, so only distances in standard deviations count.
struct Likeness {
    nearest: BTreeMap<Kind, (f32, &'static str)>,
    mean: f32,
    spread: f32,
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
