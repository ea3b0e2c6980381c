//! The review gate: holds a move that the user's past decisions say they would undo.

mod conditions;
mod habits;
mod tabpfn;

use dz_filing::{Decision, Risk, Traits};
use serde::Serialize;

use crate::Engine;
use habits::Habits;
pub(crate) use tabpfn::CHECKPOINT;

/// What estimates the risk of an undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GateEngine {
    /// Nothing: `DZ_REVIEW_GATE` is `off`.
    Off,
    /// dz's own weighing of simple habits.
    Builtin,
    /// TabPFN v2.
    TabPfn,
}

/// The gate that looked at a plan, and what it had to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Gate {
    /// The engine that answered.
    pub engine: GateEngine,
    /// The user's past decisions.
    pub decisions: usize,
    /// Those that were against a move.
    pub rejected: usize,
}

impl Engine {
    /// The risk that `engine` gives each of `moves` after `decisions`, which are oldest first.
    /// `None` if it is unavailable, or has too little to go by.
    pub fn undo_risks(
        &self,
        engine: GateEngine,
        decisions: &[Decision],
        moves: &[Traits],
    ) -> Option<Vec<f32>> {
        match engine {
            GateEngine::Off => None,
            GateEngine::TabPfn => self.tabpfn_risks(decisions, moves),
            GateEngine::Builtin => {
                let habits = Habits::learn(decisions);
                Some(moves.iter().map(|traits| habits.risk(traits)).collect())
            }
        }
    }

    pub(crate) fn gate_over(&self, decisions: &[Decision]) -> Gate {
        Gate {
            engine: if self.settings.gate {
                GateEngine::Builtin
            } else {
                GateEngine::Off
            },
            decisions: decisions.len(),
            rejected: decisions
                .iter()
                .filter(|decision| decision.rejected)
                .count(),
        }
    }

    /// Gives a risk for each of `moves` or for none, and notes in `gate` which engine answered.
    pub(crate) fn ask_gate(
        &self,
        gate: &mut Gate,
        decisions: &[Decision],
        moves: &[Traits],
    ) -> Vec<Risk> {
        if gate.engine == GateEngine::Off || decisions.is_empty() || moves.is_empty() {
            return Vec::new();
        }
        let habits = Habits::learn(decisions);
        let risks = match self.tabpfn_risks(decisions, moves) {
            Some(risks) => {
                gate.engine = GateEngine::TabPfn;
                risks
            }
            None => moves.iter().map(|traits| habits.risk(traits)).collect(),
        };
        let explained = |(risk, traits)| {
            Risk::new(
                risk,
                if risk > 0.5 {
                    habits.reason(traits)
                } else {
                    String::new()
                },
            )
        };
        risks.into_iter().zip(moves).map(explained).collect()
    }
}

/// At most `most` of `decisions`, in their order: the latest, with up to half kept for rejections.
fn context(decisions: &[Decision], most: usize) -> Vec<&Decision> {
    let rejected = decisions
        .iter()
        .filter(|decision| decision.rejected)
        .count();
    let accepted = (decisions.len() - rejected).min(most - rejected.min(most / 2));
    let mut room = [accepted, most - accepted];
    let mut kept: Vec<_> = (decisions.iter().rev())
        .filter(|decision| {
            let room = &mut room[usize::from(decision.rejected)];
            room.checked_sub(1).map(|left| *room = left).is_some()
        })
        .collect();
    kept.reverse();
    kept
}

#[cfg(test)]
mod tests;
