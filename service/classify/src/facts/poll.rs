//! Chooses each fact from its candidates, says how sure that is, and keeps the evidence.

use std::collections::{BTreeMap, BTreeSet};

use dz_types::Kind;

use crate::scorer::{Ballot, Entry, Features, Weights};
use crate::{Candidate, Evidence, Field};

/// A fact with at least this probability is sure.
const SURE: f32 = 0.8;
/// Under this probability, a fact is left blank.
const LIKELY: f32 = 0.4;
/// No source is beyond error.
const STATED: f32 = 0.99;
/// The score of a value from a structured source.
const STATED_SCORE: f32 = 20.0;

/// How many candidates are kept as evidence for each fact, and how many reasons for each candidate.
const KEPT: usize = 8;
const REASONS: usize = 4;
const SOURCE_CHARS: usize = 160;

/// What has been decided about one file's facts.
pub(crate) struct Poll<'a> {
    weights: &'a Weights,
    pub(crate) evidence: Evidence,
    pub(crate) confidences: BTreeMap<Field, f32>,
    pub(crate) unsure: BTreeSet<Field>,
    pub(crate) ballots: Vec<Ballot>,
}

impl<'a> Poll<'a> {
    pub(crate) fn new(weights: &'a Weights) -> Self {
        Self {
            weights,
            evidence: Evidence::default(),
            confidences: BTreeMap::new(),
            unsure: BTreeSet::new(),
            ballots: Vec::new(),
        }
    }

    /// The likeliest of `entries`, unless a blank is as likely.
    pub(crate) fn decide(
        &mut self,
        field: Field,
        kind: Kind,
        mut entries: Vec<Entry>,
    ) -> Option<String> {
        if entries.is_empty() {
            return None;
        }
        // The more candidates a file has, the likelier it is that a wrong one scores well.
        let mut blank = Features::of("no candidate is right");
        blank.measure("there are many candidates", (entries.len() as f32).ln());
        entries.push(Entry::new(None, kind.as_str(), blank));
        let ballot = Ballot {
            question: field.key(),
            entries,
        };
        let standings = ballot.standings(self.weights);
        let blank = standings
            .iter()
            .find(|it| it.entry.key.is_none())
            .map_or(0.0, |it| it.probability);
        let best = &standings[0];
        let value = best
            .entry
            .value
            .clone()
            .filter(|_| best.probability >= LIKELY);
        if value.is_some() {
            self.confidences.insert(field, best.probability.min(STATED));
        }
        if value.is_some() && best.probability < SURE || value.is_none() && blank < 0.5 {
            self.unsure.insert(field);
        }
        if let (None, Some(printed)) = (&best.entry.value, &best.entry.key) {
            self.evidence.notes.push(format!(
                "Nothing shows whether {printed} puts the day or the month first."
            ));
        }
        let candidates = standings
            .iter()
            .filter_map(|it| Some((it, it.entry.value.as_ref()?)));
        for (standing, its_value) in candidates.take(KEPT) {
            let reasons = ballot
                .reasons(standing.entry, self.weights)
                .into_iter()
                .take(REASONS);
            self.evidence.candidates.push(Candidate {
                field,
                value: its_value.clone(),
                label: standing.entry.label.clone(),
                source: standing.entry.source.chars().take(SOURCE_CHARS).collect(),
                score: (standing.probability / blank)
                    .ln()
                    .clamp(-STATED_SCORE + 1.0, STATED_SCORE - 1.0),
                probability: standing.probability,
                reasons: reasons
                    .map(|(weight, detail)| format!("{weight:+.1} {detail}"))
                    .collect(),
                chosen: Some(its_value) == value.as_ref(),
            });
        }
        self.ballots.push(ballot);
        value
    }

    /// Takes a value that the file states in structured form.
    pub(crate) fn state(&mut self, field: Field, value: impl ToString, source: &str) {
        self.overrule(Candidate {
            field,
            value: value.to_string(),
            label: "stated".into(),
            source: source.into(),
            score: STATED_SCORE,
            probability: STATED,
            reasons: Vec::new(),
            chosen: true,
        });
    }

    /// Puts `candidate` in the place of whatever was chosen for its fact.
    pub(crate) fn overrule(&mut self, candidate: Candidate) {
        let (field, candidates) = (candidate.field, &mut self.evidence.candidates);
        let first = candidates.iter().position(|other| other.field == field);
        candidates
            .iter_mut()
            .filter(|other| other.field == field)
            .for_each(|other| other.chosen = false);
        self.confidences.insert(field, candidate.probability);
        match candidate.probability < SURE {
            true => self.unsure.insert(field),
            false => self.unsure.remove(&field),
        };
        candidates.insert(first.unwrap_or(candidates.len()), candidate);
    }

    /// Marks a fact as one to check, for a `reason` that its features do not show.
    pub(crate) fn doubt(&mut self, field: Field, reason: String) {
        self.unsure.insert(field);
        self.confidences
            .entry(field)
            .and_modify(|it| *it = it.min(0.5));
        if !self.evidence.notes.contains(&reason) {
            self.evidence.notes.push(reason);
        }
    }

    pub(crate) fn is_sure(&self, field: Field) -> bool {
        self.confidences.contains_key(&field) && !self.unsure.contains(&field)
    }
}

/// A role as the word that evidence shows.
pub(super) fn label(role: Option<impl ToString>) -> String {
    role.map_or("unlabelled".to_owned(), |role| role.to_string())
}
