//! Whether a cell reads like a name, by its embedding.

use crate::Subject;
use crate::scorer::{Ballot, Entry, Features};

/// How many of an embedding's first values are used. EmbeddingGemma puts what matters most first.
const NAME_DIMENSIONS: usize = 256;

/// What a cell can be. The last one has no weights: the others are measured against it.
const SORTS: [(&str, &str); 3] = [
    ("business", "it reads like the name of a business"),
    ("person", "it reads like the name of a person"),
    ("other", "it reads like no name"),
];

/// The ballot on what the cell with this embedding is: `business`, `person` or `other`.
pub fn name_ballot(vector: &[i8]) -> Ballot {
    let length = vector
        .iter()
        .map(|&value| f32::from(value).powi(2))
        .sum::<f32>()
        .sqrt();
    let mut features = Features::of("any cell");
    for (index, &value) in vector.iter().enumerate() {
        features.measure(
            format!("value {index:03}"),
            16.0 * f32::from(value) / length,
        );
    }
    let entry = |(sort, _): (&'static str, _)| {
        Entry::new(
            Some(sort.into()),
            sort,
            if sort == "other" {
                Features::default()
            } else {
                features.clone()
            },
        )
    };
    Ballot {
        question: "name",
        entries: SORTS.map(entry).into(),
    }
}

/// An embedding as it is kept for [`Subject::name_vectors`].
pub fn name_vector(embedding: &[f32]) -> Vec<i8> {
    let start = &embedding[..embedding.len().min(NAME_DIMENSIONS)];
    let top = start
        .iter()
        .fold(f32::MIN_POSITIVE, |top, value| top.max(value.abs()));
    start
        .iter()
        .map(|value| (127.0 * value / top).round() as i8)
        .collect()
}

/// Notes how `name` reads, if it has been embedded.
pub(crate) fn note(subject: &Subject, name: &str, features: &mut Features) {
    let Some((_, vector)) = subject.name_vectors.iter().find(|(its, _)| its == name) else {
        return features.note_each([(subject.name_vectors.is_empty(), "no name was embedded")]);
    };
    for standing in name_ballot(vector).standings(subject.weights) {
        if let Some((_, feature)) = SORTS.iter().find(|(sort, _)| *sort == standing.entry.scope) {
            features.measure(*feature, standing.probability);
        }
    }
}
