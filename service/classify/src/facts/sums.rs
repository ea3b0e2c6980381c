//! The arithmetic that a true total takes part in. It holds where a label was misread.

use std::collections::{HashMap, HashSet};

use crate::text::amounts::{Amount, Figure};
use crate::text::lexicon::AmountRole::{
    self, Cash, Change, Discount, Due, Fee, Grand, Net, Paid, Plain, Rounding, Subtotal, Tax, Total,
};
use crate::text::lexicon::Tag;
use crate::text::row::Row;

/// How many rows of taxes, fees and discounts may lie between a sum and the next.
const STEPS: usize = 6;

/// What the other amounts of a document say about each.
pub(super) struct Sums {
    /// What is left of the cash after the change.
    kept: HashSet<Figure>,
    /// The cash that was handed over, where change was given.
    tendered: Option<Figure>,
    /// Paid by card, or in cash with no change.
    paid: HashSet<Figure>,
    /// An earlier sum with its taxes, fees and discounts.
    reached: HashSet<Figure>,
    /// Sums that a later total builds on.
    superseded: HashSet<Figure>,
    /// The sum of the run of rows above it.
    itemised: HashSet<Figure>,
    repeats: HashMap<Figure, usize>,
    /// How often each value is called a total.
    totals: HashMap<Figure, usize>,
    largest_total: Option<Figure>,
    only_price: Option<Figure>,
}

impl Sums {
    pub(super) fn of(rows: &[Row], amounts: &[Amount]) -> Sums {
        // The last amount of a row stands in the column that adds up.
        let column: Vec<&Amount> = amounts
            .chunk_by(|a, b| a.row == b.row)
            .filter_map(<[Amount]>::last)
            .collect();
        let values = |keep: fn(&Amount) -> bool| {
            amounts
                .iter()
                .filter(move |amount| keep(amount))
                .map(|amount| amount.value.abs())
        };
        let repeats = counted(values(|_| true));
        let totals = counted(values(|amount| {
            matches!(amount.role, Some(Grand | Due | Total)) && !amount.bare && !amount.headed
        }));
        let gave_change = values(|amount| amount.role == Some(Change)).any(|change| change.0 > 0);
        let prices: HashSet<_> =
            values(|amount| amount.currency.is_some() && amount.value.0 != 0).collect();
        let mut sums = Sums {
            kept: HashSet::new(),
            tendered: None,
            paid: values(|amount| matches!(amount.role, Some(Paid | Cash)))
                .filter(|_| !gave_change)
                .collect(),
            reached: HashSet::new(),
            superseded: HashSet::new(),
            itemised: itemised(&column),
            largest_total: totals.keys().max().copied(),
            totals,
            only_price: prices.iter().next().copied().filter(|_| prices.len() == 1),
            repeats,
        };
        sums.follow_payment(rows, &column);
        sums.follow_additions(rows, &column);
        sums
    }

    /// Cash less change. On a tilted page the labels slip by a row, so the figures decide.
    fn follow_payment(&mut self, rows: &[Row], column: &[&Amount]) {
        for (index, change) in column.iter().enumerate() {
            let near = &rows[change.row.saturating_sub(1)..rows.len().min(change.row + 2)];
            let is_labelled = change.role == Some(Change);
            if change.value.0 == 0 || !near.iter().any(|row| row.has(Tag::Amount(Change))) {
                continue;
            }
            for (distance, cash) in column[..index].iter().rev().take(3).enumerate() {
                let kept = Figure(cash.value.abs().0 - change.value.abs().0);
                let fits = if is_labelled {
                    distance == 0 || matches!(cash.role, Some(Cash | Paid))
                } else {
                    distance == 0
                        && index >= 2
                        && column[index - 2].value == kept
                        && cash.value.0 % 100 == 0
                };
                if fits && kept.0 > 0 && self.repeats.contains_key(&kept) {
                    self.kept.insert(kept);
                    self.tendered = Some(cash.value.abs());
                }
            }
        }
    }

    /// Follows each sum through the taxes, fees, discounts and rounding below it.
    fn follow_additions(&mut self, rows: &[Row], column: &[&Amount]) {
        let is_sum = |role: Option<AmountRole>| {
            matches!(role, Some(Subtotal | Net | Total | Grand | Due | Plain))
        };
        for (index, start) in column.iter().enumerate() {
            if !is_sum(start.role) || start.value.0 == 0 {
                continue;
            }
            let base = start.value.abs();
            // Any step may be a remark that is not added, and its sign may not be printed.
            let mut running = vec![base.0];
            for next in column[index + 1..].iter().take(STEPS + 1) {
                let value = next.value.abs();
                let is_rounded = (value.0 - base.0).abs() < 100
                    && value.0 % 5 == 0
                    && rows[start.row..=next.row]
                        .iter()
                        .take(STEPS)
                        .any(|row| row.has(Tag::Amount(Rounding)));
                // Each tax is rounded on its own, so the sum may be a cent out.
                let adds_up = running[1..].iter().any(|sum| (sum - value.0).abs() <= 1);
                if value != base
                    && (adds_up || is_rounded)
                    && !matches!(next.role, Some(Tax | Change | Subtotal))
                {
                    self.reached.insert(value);
                    if matches!(next.role, Some(Net | Total | Grand | Due)) {
                        self.superseded.insert(base);
                    }
                }
                let signs: &[i64] = match next.role {
                    _ if value.0 == 0 => &[],
                    Some(Tax | Fee) | None => &[1],
                    Some(Discount) => &[-1],
                    Some(Rounding) => &[1, -1],
                    Some(Paid | Cash | Change) => break,
                    _ => &[],
                };
                let further = signs
                    .iter()
                    .flat_map(|sign| running.iter().map(move |sum| sum + sign * value.0));
                running.extend(further.collect::<Vec<_>>());
            }
        }
    }

    /// How far the arithmetic speaks for `amount` as the total, or against it.
    pub(super) fn support(&self, amount: &Amount) -> f32 {
        let value = amount.value.abs();
        let is_payment = matches!(amount.role, Some(Paid | Cash));
        let is_kept = self.kept.contains(&value);
        if self.superseded.contains(&value) && !is_kept {
            return -1.5;
        }
        [
            (is_kept, 3.0),
            (self.tendered.is_some_and(|cash| value >= cash), -2.0),
            (self.paid.contains(&value) && !is_payment, 1.1),
            (self.reached.contains(&value), 1.4),
            (
                self.itemised.contains(&value),
                if is_payment { 1.4 } else { 0.5 },
            ),
            (self.largest_total == Some(value), 0.9),
            (self.repeats[&value] > 1, 0.3),
            (self.totals.get(&value).is_some_and(|&times| times > 1), 0.5),
            (self.only_price == Some(value), 1.5),
        ]
        .into_iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, score)| score)
        .sum()
    }
}

fn counted(values: impl Iterator<Item = Figure>) -> HashMap<Figure, usize> {
    let mut counts = HashMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts
}

/// The amounts that equal the sum of two or more rows right above them.
fn itemised(column: &[&Amount]) -> HashSet<Figure> {
    let mut found = HashSet::new();
    let mut starts = HashSet::new();
    let (mut before_last, mut sum) = (0_i64, 0_i64);
    for (index, amount) in column.iter().enumerate() {
        if amount.value.0 > 0 && starts.contains(&(sum - amount.value.0)) {
            found.insert(amount.value);
        }
        if index > 0 {
            starts.insert(before_last);
        }
        (before_last, sum) = (sum, sum + amount.value.0);
    }
    found
}
