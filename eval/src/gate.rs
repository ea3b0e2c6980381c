//! Replays decisions in time order, to see how well each gate foresees the next ones.

use dz_core::{Engine, GateEngine};
use dz_filing::{Decision, Traits};
use serde::Serialize;

use crate::{
    rate,
    users::{HABITS, User},
};

/// The numbers of past decisions at which the gates are tried.
const CHECKPOINTS: [usize; 4] = [5, 20, 50, 100];
/// Simulated users with each habit, and the later decisions that each is tested on.
const USERS: u64 = 30;
const LATER: usize = 200;
/// A real history is tested on at most this many of the next decisions.
const NEXT: usize = 50;
const BASELINE: &str = "baseline";
const BEST: &str = "best possible";

/// How one engine did on one history, after a number of decisions.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GateScore {
    /// The simulated habit, `mean` over all of them, or `history` for a folder's own.
    pub habit: &'static str,
    /// `builtin`, `tabpfn`, `baseline` (the undo rate of each kind) or `best possible` (the habit itself).
    pub engine: &'static str,
    /// The decisions that it had seen.
    pub decisions: usize,
    /// The chance that an undone move got a higher risk than a kept one.
    pub auc: Option<f64>,
    /// The share of undone moves that it would have held.
    pub caught: Option<f64>,
    /// The share of kept moves that it would have held.
    pub needless: Option<f64>,
}

impl GateScore {
    /// Scores every available engine on simulated users.
    pub fn simulated(engine: &Engine) -> Vec<Self> {
        let mut scores = Vec::new();
        for (habit, decisions) in HABITS
            .iter()
            .flat_map(|habit| CHECKPOINTS.map(|decisions| (habit, decisions)))
        {
            let trials: Vec<_> = (0..USERS)
                .flat_map(|seed| {
                    let mut user = User::new(habit, seed, decisions);
                    let (past, _): (Vec<_>, Vec<_>) = user.by_ref().take(decisions).unzip();
                    let (later, truth): (Vec<_>, Vec<_>) = user.take(LATER).unzip();
                    let mut scores = Self::of_each(engine, habit.name, &past, &later);
                    scores.push(Self::new(habit.name, BEST, decisions, &truth, &later));
                    scores
                })
                .collect();
            scores.extend(means(habit.name, &trials));
        }
        scores.extend(means("mean", &scores));
        scores
    }

    /// Scores every available engine on a real `history`, oldest first.
    pub fn replayed(engine: &Engine, history: &[Decision]) -> Vec<Self> {
        let splits = CHECKPOINTS
            .into_iter()
            .filter(|&seen| seen < history.len())
            .map(|seen| history.split_at(seen));
        splits
            .flat_map(|(past, later)| {
                Self::of_each(engine, "history", past, &later[..later.len().min(NEXT)])
            })
            .collect()
    }

    fn of_each(
        engine: &Engine,
        habit: &'static str,
        past: &[Decision],
        later: &[Decision],
    ) -> Vec<Self> {
        let moves: Vec<_> = later
            .iter()
            .map(|decision| decision.traits.clone())
            .collect();
        let risks = [
            (
                "builtin",
                engine.gate().undo_risks(GateEngine::Builtin, past, &moves),
            ),
            (
                "tabpfn",
                engine.gate().undo_risks(GateEngine::TabPfn, past, &moves),
            ),
            (
                BASELINE,
                Some(moves.iter().map(|traits| undo_rate(past, traits)).collect()),
            ),
        ];
        risks
            .into_iter()
            .filter_map(|(name, risks)| Some(Self::new(habit, name, past.len(), &risks?, later)))
            .collect()
    }

    fn new(
        habit: &'static str,
        engine: &'static str,
        decisions: usize,
        risks: &[f32],
        later: &[Decision],
    ) -> Self {
        let risks_where = |rejected| -> Vec<f32> {
            risks
                .iter()
                .zip(later)
                .filter(|(_, decision)| decision.rejected == rejected)
                .map(|(risk, _)| *risk)
                .collect()
        };
        let (undone, kept) = (risks_where(true), risks_where(false));
        let held = |risks: &[f32]| {
            rate(
                risks.iter().filter(|risk| **risk > 0.5).count(),
                risks.len(),
            )
        };
        Self {
            habit,
            engine,
            decisions,
            auc: auc(&undone, &kept),
            caught: held(&undone),
            needless: held(&kept),
        }
    }
}

/// The share of past moves of the same kind that were undone; for a new kind, of all moves.
fn undo_rate(past: &[Decision], traits: &Traits) -> f32 {
    let share = |of_kind: bool| {
        let alike = || {
            past.iter()
                .filter(|decision| !of_kind || decision.traits.category == traits.category)
        };
        rate(
            alike().filter(|decision| decision.rejected).count(),
            alike().count(),
        )
    };
    share(true).or(share(false)).unwrap_or(0.0) as f32
}

/// A tie counts half.
fn auc(undone: &[f32], kept: &[f32]) -> Option<f64> {
    let halves = undone.iter().flat_map(|high| {
        kept.iter()
            .map(move |low| usize::from(high > low) + usize::from(high >= low))
    });
    rate(halves.sum(), 2 * undone.len() * kept.len())
}

/// The mean of `scores` for each engine and number of decisions.
fn means(habit: &'static str, scores: &[GateScore]) -> Vec<GateScore> {
    let mut groups: Vec<_> = scores
        .iter()
        .map(|score| (score.decisions, score.engine))
        .collect();
    groups.sort_unstable();
    groups.dedup();
    let mean_of = |(decisions, engine)| {
        let mean = |field: fn(&GateScore) -> Option<f64>| {
            let values: Vec<_> = scores
                .iter()
                .filter(|score| (score.decisions, score.engine) == (decisions, engine))
                .filter_map(field)
                .collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        GateScore {
            habit,
            engine,
            decisions,
            auc: mean(|score| score.auc),
            caught: mean(|score| score.caught),
            needless: mean(|score| score.needless),
        }
    };
    groups.into_iter().map(mean_of).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn auc_counts_pairs_in_order_and_half_of_ties() {
        assert_eq!(super::auc(&[0.9, 0.2], &[0.2, 0.1]), Some(0.875));
        assert_eq!(super::auc(&[], &[0.2]), None);
    }
}
