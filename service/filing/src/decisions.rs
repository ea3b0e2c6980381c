//! What the user made of past moves, and how a gate's fear of an undo holds a new one.

use std::{collections::HashSet, path::PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Action, Inbox, Item, Result, Verdict, disk::is_loose, names};

/// A move is held when its risk is over this.
const RISKY: f32 = 0.5;
const DAY_NANOSECONDS: f64 = 24.0 * 3600.0 * 1e9;

/// All that a gate may know about a move: no name, and nothing of the content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Traits {
    /// The extension, in lower case and without its dot.
    pub extension: String,
    /// What the bytes are, such as `pdf`.
    pub file_type: Option<String>,
    /// The kind.
    pub category: Option<String>,
    /// Whether it goes to quarantine.
    pub is_quarantine: bool,
    /// What decided the kind.
    pub engine: Option<String>,
    /// How sure the kind is.
    pub confidence: Option<f32>,
    /// The size.
    pub bytes: u64,
    /// The days since it was last modified.
    pub age_days: f32,
    /// Whether it has a date of its own.
    pub is_dated: bool,
    /// The number of folders above the target.
    pub depth: usize,
}

/// A move that the user kept, or turned down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub traits: Traits,
    /// When it was made or offered. The moves of one run share a time.
    pub at: Timestamp,
    /// Whether the user put the file back, or said to leave it.
    pub rejected: bool,
}

impl Decision {
    /// A decision that did not come from a journal.
    pub fn new(traits: Traits, at: Timestamp, rejected: bool) -> Self {
        Self {
            traits,
            at,
            rejected,
        }
    }
}

/// A gate's answer about one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Risk {
    /// How likely an undo is, from 0 to 1.
    pub probability: f32,
    /// Why, for the user to check.
    pub reason: String,
}

impl Risk {
    /// A probability with its reason.
    pub fn new(probability: f32, reason: String) -> Self {
        Self {
            probability,
            reason,
        }
    }
}

impl Item {
    fn traits(&self, at: Timestamp) -> Traits {
        let age = (at.as_nanosecond() - i128::from(self.modified)).max(0);
        Traits {
            extension: names::split(&self.name)
                .1
                .trim_start_matches('.')
                .to_lowercase(),
            file_type: self.file_type.clone(),
            category: self.category.clone(),
            is_quarantine: self.action == Action::Quarantine,
            engine: self.engine.clone(),
            confidence: self.confidence,
            bytes: self.size.unsigned_abs(),
            age_days: (age as f64 / DAY_NANOSECONDS) as f32,
            is_dated: self.date.is_some(),
            depth: self
                .target
                .as_ref()
                .map_or(0, |target| target.iter().count() - 1),
        }
    }
}

pub(crate) fn hold_risky(
    items: &mut [Item],
    now: Timestamp,
    gate: impl FnOnce(&[Traits]) -> Vec<Risk>,
) {
    let moves: Vec<_> = items
        .iter_mut()
        .filter(|item| item.action != Action::Skip && item.leads())
        .collect();
    let risks = gate(
        &moves
            .iter()
            .map(|item| item.traits(now))
            .collect::<Vec<_>>(),
    );
    for (item, risk) in moves
        .into_iter()
        .zip(risks)
        .filter(|(_, risk)| risk.probability.is_finite())
    {
        item.undo_risk = Some(risk.probability);
        if risk.probability > RISKY && item.verdict == Verdict::Allow {
            (item.verdict, item.reason) = (Verdict::Review, risk.reason);
        }
    }
}

impl Inbox<'_> {
    /// The user's decisions, oldest first. A move counts as accepted unless its file alone was put back.
    pub fn decisions(&self) -> Result<Vec<Decision>> {
        let mut later = HashSet::new();
        let mut decisions = Vec::new();
        for past in self.journal.past_moves()? {
            // Undoing a run teaches nothing, so filing its files again must not count twice.
            let is_repeated = !later.insert((past.item.name.clone(), past.item.sha256.clone()));
            // A set is one decision.
            if (past.stands || past.rejected || !is_repeated) && past.item.leads() {
                decisions.push(Decision::new(
                    past.item.traits(past.at),
                    past.at,
                    past.rejected,
                ));
            }
        }
        decisions.reverse();
        decisions.extend(self.journal.other_decisions()?);
        decisions.sort_by_key(|decision| decision.at);
        Ok(decisions)
    }

    /// Records that the user said to leave these files where they are.
    pub fn refuse(&self, items: &[Item]) -> Result<()> {
        let now = Timestamp::now();
        self.journal
            .put_decisions(items.iter().filter(|item| item.leads()).map(|item| {
                (
                    item.fingerprint(),
                    Decision::new(item.traits(now), now, true),
                )
            }))?;
        self.residents().keep(
            &items
                .iter()
                .map(|item| item.name.clone())
                .collect::<Vec<PathBuf>>(),
        )
    }

    /// Gives the folder a made-up past, to show a gate at work. Doing so again replaces it.
    pub fn invent_decisions(&self, decisions: Vec<Decision>) -> Result<()> {
        self.journal.put_decisions(
            (0..)
                .map(|number| format!("made up {number}"))
                .zip(decisions),
        )
    }

    /// Records as rejected the moves whose files are loose again, though dz did not put them back.
    pub(crate) fn notice_returns<'a>(
        &self,
        loose: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let mut returned = Vec::new();
        for identity in loose.filter_map(|name| self.identity(name)) {
            // A hard link to a filed file is no return.
            if let Some(last) = self.journal.moves_of(&identity)?.pop()
                && (is_loose(&last.place) || self.identity(&last.place) != Some(identity))
            {
                returned.push(last.origin);
            }
        }
        self.journal.reject(&returned)
    }
}
