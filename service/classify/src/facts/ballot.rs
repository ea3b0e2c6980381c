//! Chooses one of the candidates for a fact, and records them all.

use std::fmt::Display;

use crate::{Candidate, Evidence, Field};

/// How many candidates are kept as evidence for each fact.
const KEPT: usize = 8;
const SOURCE_CHARS: usize = 160;

/// The score of a value from a structured source, which no printed one can beat.
pub(crate) const STRUCTURED: f32 = 20.0;

/// The candidates for one fact.
pub(super) struct Ballot<'a, T> {
    pub(super) field: Field,
    pub(super) entries: Vec<Entry<'a, T>>,
}

pub(super) struct Entry<'a, T> {
    pub(super) value: T,
    pub(super) score: f32,
    pub(super) label: String,
    pub(super) source: &'a str,
}

impl<'a, T: Display> Ballot<'a, T> {
    pub(super) fn new(field: Field) -> Self {
        Ballot {
            field,
            entries: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, value: T, score: f32, label: impl Into<String>, source: &'a str) {
        self.entries.push(Entry {
            value,
            score,
            label: label.into(),
            source,
        });
    }

    /// Adds what an e-invoice's XML states.
    pub(super) fn add_stated(&mut self, value: Option<T>) {
        if let Some(value) = value {
            self.add(value, STRUCTURED, "stated", "the e-invoice's XML");
        }
    }

    /// Records the candidates and returns the best that scores above 0. Of equals, the first wins.
    pub(super) fn choose(mut self, evidence: &mut Evidence) -> Option<T> {
        self.entries.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.entries.truncate(KEPT);
        evidence
            .candidates
            .extend(
                self.entries
                    .iter()
                    .enumerate()
                    .map(|(rank, entry)| Candidate {
                        field: self.field,
                        value: entry.value.to_string(),
                        label: entry.label.clone(),
                        source: entry.source.chars().take(SOURCE_CHARS).collect(),
                        score: entry.score,
                        chosen: rank == 0 && entry.score > 0.0,
                    }),
            );
        self.entries
            .into_iter()
            .next()
            .filter(|best| best.score > 0.0)
            .map(|best| best.value)
    }
}

/// A role as the word that evidence shows.
pub(super) fn label(role: Option<impl Display>) -> String {
    role.map_or("unlabelled".to_owned(), |role| role.to_string())
}
