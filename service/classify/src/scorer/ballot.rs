//! The answers to one question, and how likely each is.

use std::collections::HashMap;

use super::{Features, Weights};

/// The answers to one question. Exactly one is taken to be right.
#[derive(Clone, Debug)]
pub struct Ballot {
    /// `category`, `name`, or the key of a fact.
    pub question: &'static str,
    /// An answer has an entry for each place that gives it.
    pub entries: Vec<Entry>,
}

/// One answer, as one place gives it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As it would be reported. `None` is a blank.
    pub value: Option<String>,
    /// Whose weights count beside the shared ones: for a fact the file's kind, else the answer's own.
    pub scope: &'static str,
    /// What speaks for it or against it.
    pub features: Features,
    /// Entries with one key are one answer, however they spell it.
    pub(crate) key: Option<String>,
    /// What its surroundings say it is.
    pub(crate) label: String,
    /// The row or the property that holds it.
    pub(crate) source: String,
}

impl Entry {
    pub(crate) fn new(value: Option<String>, scope: &'static str, features: Features) -> Self {
        Self {
            key: value.clone(),
            value,
            scope,
            features,
            label: String::new(),
            source: String::new(),
        }
    }

    pub(crate) fn found_in(self, label: impl Into<String>, source: &str) -> Self {
        Self {
            label: label.into(),
            source: source.into(),
            ..self
        }
    }
}

/// How one answer did.
pub(crate) struct Standing<'a> {
    /// The best of its entries.
    pub(crate) entry: &'a Entry,
    /// The sum over its entries.
    pub(crate) probability: f32,
}

impl Ballot {
    /// The answers, likeliest first. Of equals, the earlier entry leads.
    pub(crate) fn standings(&self, weights: &Weights) -> Vec<Standing<'_>> {
        let score = |entry| self.parts(entry, weights).map(|(weight, _)| weight).sum();
        let mut scored: Vec<(&Entry, f32)> = self
            .entries
            .iter()
            .map(|entry| (entry, score(entry)))
            .collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let odds = |score: f32| (score - scored[0].1).exp();
        let whole: f32 = scored.iter().map(|(_, score)| odds(*score)).sum();
        let (mut standings, mut places) = (Vec::new(), HashMap::new());
        for &(entry, score) in &scored {
            let place = *places.entry(&entry.key).or_insert_with(|| {
                standings.push(Standing {
                    entry,
                    probability: 0.0,
                });
                standings.len() - 1
            });
            standings[place].probability += odds(score) / whole;
        }
        standings.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        standings
    }

    /// What each feature adds to the score of `entry`, and its wording, weightiest first.
    pub(crate) fn reasons<'a>(&self, entry: &'a Entry, weights: &Weights) -> Vec<(f32, &'a str)> {
        let mut reasons: Vec<_> = self
            .parts(entry, weights)
            .filter(|(weight, _)| weight.abs() >= 0.05)
            .collect();
        reasons.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        reasons
    }

    fn parts<'a>(
        &self,
        entry: &'a Entry,
        weights: &Weights,
    ) -> impl Iterator<Item = (f32, &'a str)> {
        entry.features.0.iter().map(move |feature| {
            let weight = weights.of(self.question, &feature.name, entry.scope);
            (
                weight * feature.value,
                feature.detail.as_deref().unwrap_or(&feature.name),
            )
        })
    }
}
