//! Facts with evidence. Each is found in three steps: find the candidates, label each from its
//! surroundings, and choose. A blank is better than a wrong value.

pub(crate) mod amounts;
pub(crate) mod currency;
pub(crate) mod date;
pub(crate) mod dates;
pub(crate) mod number;
mod order;
pub(crate) mod spelling;
mod sums;
pub(crate) mod total;
pub(crate) mod vendor;

use std::fmt::{Debug, Display};

use crate::{Candidate, Evidence, Field};

/// How many candidates are kept as evidence for each fact.
const KEPT: usize = 8;
const SOURCE_CHARS: usize = 160;

/// The score of a value from a structured source, which no printed one can beat.
pub(crate) const STRUCTURED: f32 = 20.0;

/// The candidates for one fact.
struct Ballot<'a, T> {
    field: Field,
    entries: Vec<Entry<'a, T>>,
}

struct Entry<'a, T> {
    value: T,
    score: f32,
    label: String,
    source: &'a str,
}

impl<'a, T: Display> Ballot<'a, T> {
    fn new(field: Field) -> Self {
        Ballot {
            field,
            entries: Vec::new(),
        }
    }

    fn add(&mut self, value: T, score: f32, label: impl Into<String>, source: &'a str) {
        self.entries.push(Entry {
            value,
            score,
            label: label.into(),
            source,
        });
    }

    /// Adds what an e-invoice's XML states.
    fn add_stated(&mut self, value: Option<T>) {
        if let Some(value) = value {
            self.add(value, STRUCTURED, "stated", "the e-invoice's XML");
        }
    }

    /// Records the candidates and returns the best that scores above 0. Of equals, the first wins.
    fn choose(mut self, evidence: &mut Evidence) -> Option<T> {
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
fn label(role: Option<impl Debug>) -> String {
    role.map_or("unlabelled".to_owned(), |role| {
        format!("{role:?}").to_lowercase()
    })
}

pub(crate) fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
