//! The review gate: holds a move that the user's past decisions say they would undo.

mod conditions;
mod habits;
mod sample;
mod tabpfn;

use dz_filing::{Decision, Risk, Traits};

use crate::context::Context;
use habits::Habits;

/// What estimates the risk of an undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum GateEngine {
    /// Nothing: `DZ_REVIEW_GATE` is `off`.
    Off,
    /// dz's own weighing of simple habits.
    Builtin,
    /// TabPFN v2.
    TabPfn,
}

/// The gate that looked at a plan, and what it had to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gate {
    /// The engine that answered.
    pub engine: GateEngine,
    /// The user's past decisions.
    pub decisions: usize,
    /// Those that were against a move.
    pub rejected: usize,
}

/// Estimates how likely the user is to undo a move.
pub struct ReviewGate<'a> {
    pub(crate) context: &'a Context,
}

impl ReviewGate<'_> {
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
            GateEngine::TabPfn => tabpfn::risks(self.context, decisions, moves),
            GateEngine::Builtin => {
                let habits = Habits::learn(decisions);
                Some(moves.iter().map(|traits| habits.risk(traits)).collect())
            }
        }
    }

    pub(crate) fn over(&self, decisions: &[Decision]) -> Gate {
        Gate {
            engine: if self.context.settings.gate {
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
    pub(crate) fn ask(
        &self,
        gate: &mut Gate,
        decisions: &[Decision],
        moves: &[Traits],
    ) -> Vec<Risk> {
        if gate.engine == GateEngine::Off || decisions.is_empty() || moves.is_empty() {
            return Vec::new();
        }
        let habits = Habits::learn(decisions);
        let risks = match tabpfn::risks(self.context, decisions, moves) {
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

#[cfg(test)]
mod tests;
