//! All that a gate is told, and what it answers.

use dz_types::{AnyKind, Decider, name};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Action, Item, Verdict};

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
    pub category: Option<AnyKind>,
    /// Whether it goes to quarantine.
    pub is_quarantine: bool,
    /// What decided the kind.
    #[serde(rename = "engine")]
    pub decider: Option<Decider>,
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

impl Traits {
    /// Those of the move of `item` at that time.
    pub(crate) fn of(item: &Item, at: Timestamp) -> Self {
        let age = (at.as_nanosecond() - i128::from(item.modified)).max(0);
        Self {
            extension: name::split(&item.name)
                .1
                .trim_start_matches('.')
                .to_lowercase(),
            file_type: item.file_type.clone(),
            category: item.category.clone(),
            is_quarantine: item.action == Action::Quarantine,
            decider: item.decider.clone(),
            confidence: item.confidence,
            bytes: item.size.unsigned_abs(),
            age_days: (age as f64 / DAY_NANOSECONDS) as f32,
            is_dated: item.date.is_some(),
            depth: item
                .target
                .as_ref()
                .map_or(0, |target| target.path.iter().count() - 1),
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
            .map(|item| Traits::of(item, now))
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
