//! The built-in gate: Bayesian averaging over simple habits.
//!
//! A habit is one or two conditions, such as "screenshots over 30 days old", perhaps with a start
//! or an end. A user turns down most moves that one of their habits covers, and a few others by
//! accident. Each small set of habits is weighed by how well it explains the decisions and how
//! plain it is, and a move's risk is the weighted mean of what the sets predict.

use std::collections::{BTreeSet, HashSet};

use dz_filing::{Decision, Traits};

use super::{conditions::Condition, sample::sample};

const MOST_DECISIONS: usize = 1024;
/// Imagined rejections and acceptances, before any real one, for covered moves and for the rest.
const COVERED: (f64, f64) = (6.0, 1.0);
const UNCOVERED: (f64, f64) = (1.0, 14.0);
/// What a second condition, and a start or an end, do to a habit's odds.
const QUALIFIED: f64 = 1.0;
const CHANGED: f64 = 0.5;
/// The best sets of each size that are tried with one more habit.
const BEAM: usize = 16;
const MOST_HABITS: usize = 8;
const KEPT_SETS: usize = 400;
/// A habit about all kinds must have shown itself in so many.
const LEAST_KINDS: usize = 3;

/// A bit for each decision.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Rows([u64; MOST_DECISIONS / 64]);

impl Rows {
    fn of(positions: impl Iterator<Item = usize>) -> Self {
        let mut rows = Self::default();
        positions.for_each(|at| rows.0[at / 64] |= 1 << (at % 64));
        rows
    }

    fn with(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| {
            join(self.0[word], other.0[word])
        }))
    }

    fn and(self, other: Self) -> Self {
        self.with(other, |a, b| a & b)
    }

    fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn has(self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }
}

#[derive(Clone)]
struct Habit {
    conditions: Vec<Condition>,
    log_odds: f64,
    /// The decisions that it explains.
    rows: Rows,
    has_ended: bool,
    /// The only kinds that it is taken to be about, if it is broad and has shown itself in few.
    kinds: Option<BTreeSet<Option<dz_types::AnyKind>>>,
}

impl Habit {
    fn covers(&self, traits: &Traits) -> bool {
        !self.has_ended
            && self
                .kinds
                .as_ref()
                .is_none_or(|kinds| kinds.contains(&traits.category))
            && self
                .conditions
                .iter()
                .all(|condition| condition.holds(traits))
    }
}

/// Habits that a user may have together.
#[derive(Clone, Default)]
struct Set {
    habits: Vec<usize>,
    rows: Rows,
    log_odds: f64,
    log_weight: f64,
}

/// What the decisions say about a user.
pub(super) struct Habits<'a> {
    decisions: Vec<&'a Decision>,
    rejected: Rows,
    /// The log of the chance of a run of decisions, in parts; see [`log_rising`].
    tables: [[Vec<f64>; 3]; 2],
    habits: Vec<Habit>,
    /// Best first, each with its share and its rates of rejection outside and inside its habits.
    sets: Vec<(Set, f64, [f64; 2])>,
}

impl<'a> Habits<'a> {
    pub(super) fn learn(decisions: &'a [Decision]) -> Self {
        let decisions = sample(decisions, MOST_DECISIONS);
        let rejected = Rows::of((0..decisions.len()).filter(|&at| decisions[at].rejected));
        let tables = [UNCOVERED, COVERED]
            .map(|(a, b)| [a, b, a + b].map(|start| log_rising(start, decisions.len())));
        let mut habits = Self {
            decisions,
            rejected,
            tables,
            habits: Vec::new(),
            sets: Vec::new(),
        };
        habits.habits = habits.candidates();

        let sets = habits.likely_sets();
        let weight = |set: &Set| (set.log_weight - sets[0].log_weight).exp();
        let total: f64 = sets.iter().map(weight).sum();
        let rates = |set: &Set| {
            let [outside, inside] = habits.counts(set.rows);
            [(outside, UNCOVERED), (inside, COVERED)]
                .map(|((rejected, all), (a, b))| (rejected as f64 + a) / (all as f64 + a + b))
        };
        habits.sets = sets
            .iter()
            .map(|set| (set.clone(), weight(set) / total, rates(set)))
            .collect();
        habits
    }

    /// How likely the user is to turn down this move.
    pub(super) fn risk(&self, traits: &Traits) -> f32 {
        let predictions = self.sets.iter().map(|(set, share, rates)| {
            share * rates[usize::from(self.covering(set, traits).is_some())]
        });
        predictions.sum::<f64>() as f32
    }

    /// The past decisions that speak most against this move, as a sentence.
    pub(super) fn reason(&self, traits: &Traits) -> String {
        let covering = || {
            self.sets
                .iter()
                .filter_map(|(set, ..)| self.covering(set, traits))
        };
        let likeliest = covering()
            .find(|habit| habit.kinds.is_none())
            .or_else(|| covering().next());
        let (conditions, rows) = match likeliest {
            Some(habit) => (habit.conditions.clone(), habit.rows),
            None => {
                let kind = traits
                    .category
                    .clone()
                    .map(Condition::Kind)
                    .filter(|kind| self.rows_of(kind).count() > 0);
                let condition = kind.unwrap_or(Condition::Any);
                (vec![condition.clone()], self.rows_of(&condition))
            }
        };
        let files = conditions
            .iter()
            .fold("files".into(), |files: String, condition| {
                condition.describe(&files)
            });
        match (rows.and(self.rejected).count(), rows.count()) {
            (1, 1) => format!("You moved back the last one of your {files}"),
            (rejected, all) => format!("You moved back {rejected} of the last {all} {files}"),
        }
    }

    fn covering(&self, set: &Set, traits: &Traits) -> Option<&Habit> {
        set.habits
            .iter()
            .map(|&at| &self.habits[at])
            .find(|habit| habit.covers(traits))
    }

    fn rows_of(&self, condition: &Condition) -> Rows {
        Rows::of(
            (0..self.decisions.len()).filter(|&at| condition.holds(&self.decisions[at].traits)),
        )
    }

    /// The rejected and all decisions, outside `rows` and inside.
    fn counts(&self, rows: Rows) -> [(usize, usize); 2] {
        let (rejected, all) = (rows.and(self.rejected).count(), rows.count());
        [
            (self.rejected.count() - rejected, self.decisions.len() - all),
            (rejected, all),
        ]
    }

    /// The log of the chance of the decisions, if habits cover exactly `rows`.
    fn fit(&self, rows: Rows) -> f64 {
        let parts = self.counts(rows).into_iter().zip(&self.tables);
        parts
            .map(|((rejected, all), [a, b, both])| a[rejected] + b[all - rejected] - both[all])
            .sum()
    }

    fn candidates(&self) -> Vec<Habit> {
        let turned_down = self
            .decisions
            .iter()
            .filter(|decision| decision.rejected)
            .map(|decision| &decision.traits);
        let habit = |condition: Condition| Habit {
            log_odds: condition.odds().ln(),
            rows: self.rows_of(&condition),
            conditions: vec![condition],
            has_ended: false,
            kinds: None,
        };
        let plain: Vec<_> = Condition::all_of(turned_down)
            .into_iter()
            .map(habit)
            .collect();

        let mut habits = plain.clone();
        habits.extend(plain.iter().flat_map(|habit| self.changed(habit)));
        for kind in plain.iter().filter(|habit| habit.conditions[0].is_basic()) {
            let narrower = plain
                .iter()
                .filter(|habit| habit.conditions[0].qualifies())
                .map(|second| Habit {
                    conditions: vec![kind.conditions[0].clone(), second.conditions[0].clone()],
                    log_odds: kind.log_odds + second.log_odds + QUALIFIED.ln(),
                    rows: kind.rows.and(second.rows),
                    has_ended: false,
                    kinds: None,
                });
            // A condition that has never made a difference is no part of a habit.
            habits.extend(narrower.filter(|habit| habit.rows != kind.rows));
        }
        let unchanged = plain.len();
        let is_plausible = |(at, habit): &(usize, Habit)| {
            let rejected = habit.rows.and(self.rejected).count();
            let may_be_single =
                habit.has_ended || *at < unchanged && habit.conditions[0].is_basic();
            rejected * 3 > habit.rows.count() && (rejected >= 2 || may_be_single)
        };
        habits
            .into_iter()
            .enumerate()
            .filter(is_plausible)
            .map(|(_, habit)| self.narrowed(habit))
            .collect()
    }

    /// Four installers that were turned down are four files with no date too. As long as a habit
    /// about one or two kinds explains the same rejections, a broader one holds no other kind.
    fn narrowed(&self, habit: Habit) -> Habit {
        let rejected = habit.rows.and(self.rejected);
        let decisions = self
            .decisions
            .iter()
            .zip(0..)
            .filter(|(_, at)| rejected.has(*at));
        let kinds: BTreeSet<_> = decisions
            .map(|(decision, _)| decision.traits.category.clone())
            .collect();
        let is_broad = habit.conditions.iter().all(Condition::is_broad);
        Habit {
            kinds: (is_broad && kinds.len() < LEAST_KINDS).then_some(kinds),
            ..habit
        }
    }

    /// `habit` with the start, and with the end, that fit best. Neither falls within a run.
    fn changed(&self, habit: &Habit) -> Vec<Habit> {
        let positions: Vec<_> = (0..self.decisions.len())
            .filter(|&at| habit.rows.has(at))
            .collect();
        let breaks: Vec<_> = positions
            .windows(2)
            .filter(|pair| self.decisions[pair[0]].at != self.decisions[pair[1]].at)
            .map(|pair| pair[1])
            .collect();
        let log_odds = habit.log_odds + (CHANGED / breaks.len().max(1) as f64).ln();
        let best = |has_ended: bool| {
            let turns = breaks
                .iter()
                .filter(|&&first| self.rejected.has(first) != has_ended);
            let parts = turns.map(|&first| {
                Rows::of(
                    positions
                        .iter()
                        .copied()
                        .filter(|&at| (at < first) == has_ended),
                )
            });
            let (_, rows) = parts
                .map(|rows| (self.fit(rows), rows))
                .max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Habit {
                conditions: habit.conditions.clone(),
                log_odds,
                rows,
                has_ended,
                kinds: None,
            })
        };
        [false, true].into_iter().filter_map(best).collect()
    }

    /// Grows sets a habit at a time, and gives the weightiest.
    fn likely_sets(&self) -> Vec<Set> {
        let by_weight = |a: &Set, b: &Set| b.log_weight.total_cmp(&a.log_weight);
        let mut sets = vec![Set {
            log_weight: self.fit(Rows::default()),
            ..Set::default()
        }];
        let mut beam = sets.clone();
        for _ in 0..MOST_HABITS {
            let mut seen = HashSet::new();
            let mut grown: Vec<_> = beam
                .iter()
                .flat_map(|set| (0..self.habits.len()).filter_map(|at| self.grow(set, at)))
                .collect();
            grown.sort_by(by_weight);
            grown.retain(|set| seen.len() < KEPT_SETS && seen.insert(set.habits.clone()));
            beam = grown.iter().take(BEAM).cloned().collect();
            sets.extend(grown);
        }
        sets.sort_by(by_weight);
        sets.truncate(KEPT_SETS);
        sets
    }

    /// `set` with one more habit, unless that leaves a habit with no rejection of its own.
    fn grow(&self, set: &Set, at: usize) -> Option<Set> {
        let habit = &self.habits[at];
        let explains_more = |rows: Rows, beside: Rows| {
            rows.with(beside, |a, b| a & !b).and(self.rejected) != Rows::default()
        };
        if !explains_more(habit.rows, set.rows)
            || !set
                .habits
                .iter()
                .all(|&old| explains_more(self.habits[old].rows, habit.rows))
        {
            return None;
        }
        let (rows, log_odds) = (
            set.rows.with(habit.rows, |a, b| a | b),
            set.log_odds + habit.log_odds,
        );
        let mut habits = set.habits.clone();
        habits.insert(habits.partition_point(|&old| old < at), at);
        Some(Set {
            habits,
            rows,
            log_odds,
            log_weight: log_odds + self.fit(rows),
        })
    }
}

/// For each n up to `most`, the log of start × (start + 1) × … with n factors. Three of these make
/// the beta-binomial chance of n decisions.
fn log_rising(start: f64, most: usize) -> Vec<f64> {
    let sums = (0..most).scan(0.0, |sum, step| {
        *sum += (start + step as f64).ln();
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}
