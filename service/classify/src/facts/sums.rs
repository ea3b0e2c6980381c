//! The arithmetic that a true total takes part in. It holds where a label was misread.

use std::collections::{HashMap, HashSet};

use crate::scorer::Features;
use crate::text::amounts::Amount;
use crate::text::figure::{CENT, Figure, UNIT};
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
    /// Whether those two were found by their figures, the labels having slipped.
    has_slipped: bool,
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
    largest: Option<Figure>,
    only_price: Option<Figure>,
    /// The sum of a tax and another amount.
    taxed: HashSet<Figure>,
    /// What makes up such a sum with its tax.
    untaxed: HashSet<Figure>,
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
            has_slipped: false,
            paid: values(|amount| matches!(amount.role, Some(Paid | Cash)))
                .filter(|_| !gave_change)
                .collect(),
            reached: HashSet::new(),
            superseded: HashSet::new(),
            itemised: itemised(&column),
            largest_total: totals.keys().max().copied(),
            totals,
            largest: values(|amount| {
                !amount.bare && !matches!(amount.role, Some(Cash | AmountRole::Other))
            })
            .max(),
            taxed: HashSet::new(),
            untaxed: HashSet::new(),
            only_price: prices.iter().next().copied().filter(|_| prices.len() == 1),
            repeats,
        };
        sums.follow_taxes(amounts);
        sums.follow_payment(rows, &column);
        sums.follow_additions(rows, &column);
        sums
    }

    /// Net plus tax, in whatever order or table they stand.
    fn follow_taxes(&mut self, amounts: &[Amount]) {
        let taxes = amounts
            .iter()
            .filter(|it| it.role == Some(Tax) && it.value.0 != 0 && !it.bare);
        for tax in taxes.map(|it| it.value.abs()).take(STEPS * 2) {
            for &net in self.repeats.keys().filter(|net| net.0 > tax.0 * 3) {
                let gross = Figure(net.0 + tax.0);
                if self.repeats.contains_key(&gross) {
                    self.taxed.insert(gross);
                    self.untaxed.insert(net);
                }
            }
        }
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
                        && cash.value.0 % UNIT == 0
                };
                if fits && kept.0 > 0 && self.repeats.contains_key(&kept) {
                    self.kept.insert(kept);
                    self.has_slipped = !is_labelled;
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
                let is_rounded = (value.0 - base.0).abs() < UNIT
                    && value.0 % (5 * CENT) == 0
                    && rows[start.row..=next.row]
                        .iter()
                        .take(STEPS)
                        .any(|row| row.has(Tag::Amount(Rounding)));
                // Each tax is rounded on its own, so the sum may be a cent out.
                let adds_up = running[1..].iter().any(|sum| value.is_about(Figure(*sum)));
                if value != base
                    && (adds_up || is_rounded)
                    && !matches!(next.role, Some(Tax | Change | Subtotal))
                {
                    self.reached.insert(value);
                    if matches!(next.role, Some(Net | Total | Grand | Due | Paid)) {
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

    /// Notes what the arithmetic says of `amount`.
    pub(super) fn note(&self, amount: &Amount, features: &mut Features) {
        let value = amount.value.abs();
        let is_payment = matches!(amount.role, Some(Paid | Cash));
        let is_kept = self.kept.contains(&value);
        features.note_each([
            (
                self.has_slipped && is_kept,
                "the labels have slipped, and the figures point to it",
            ),
            (
                self.has_slipped && !is_kept,
                "the labels have slipped, and the figures point elsewhere",
            ),
            (is_kept, "it is the cash less the change"),
            (
                self.superseded.contains(&value) && !is_kept,
                "a later total builds on it",
            ),
            (
                self.tendered.is_some_and(|cash| value >= cash),
                "it is no less than the cash that got change",
            ),
            (
                self.paid.contains(&value) && !is_payment,
                "a payment equals it",
            ),
            (self.reached.contains(&value), "the rows above lead to it"),
            (
                self.itemised.contains(&value),
                "it is the sum of the items above",
            ),
            (
                self.taxed.contains(&value),
                "it is another amount with its tax",
            ),
            (
                self.untaxed.contains(&value),
                "with tax it makes another amount",
            ),
            (
                self.largest_total == Some(value),
                "it is the largest that is called a total",
            ),
            (self.largest == Some(value), "it is the largest amount"),
            (
                self.largest.is_some_and(|largest| value.0 * 2 < largest.0),
                "another amount is over twice as large",
            ),
            (self.repeats[&value] > 1, "it is repeated"),
            (
                self.totals.get(&value).is_some_and(|&times| times > 1),
                "it is called a total more than once",
            ),
            (self.only_price == Some(value), "it is the only price"),
            (
                !self.totals.is_empty() && !self.totals.contains_key(&value),
                "only other amounts are called totals",
            ),
        ]);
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
