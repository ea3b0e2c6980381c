//! Choosing the total.

use std::collections::{HashMap, HashSet};

use super::amounts::{Amount, Money};
use super::{Ballot, label};
use crate::lexicon::{AmountRole, Tag};
use crate::reading::Reading;
use crate::row::word_count;
use crate::{Evidence, Field, Kind};

/// The score that a candidate must pass, by its label or by the arithmetic around it.
const THRESHOLD: f32 = 1.2;

/// What was paid or is asked for; negative when money is given back.
pub(crate) fn find(reading: &Reading, kind: Kind, evidence: &mut Evidence) -> Option<Money> {
    if !kind.has_total() {
        return None;
    }
    let refund = is_refund(reading);
    let signed = |value: Money| if refund { value.abs().negated() } else { value };
    let mut ballot = Ballot::new(Field::Total);
    ballot.add_stated(
        reading
            .metadata
            .invoice
            .as_ref()
            .and_then(|invoice| Money::parse(invoice.total.as_deref()?))
            .map(signed),
    );
    let sums = Sums::of(&reading.amounts);
    for (index, amount) in reading.amounts.iter().enumerate() {
        let score =
            label_score(amount) + sums.support(amount) + place_score(&reading.amounts, index, kind);
        let score = if amount.value.0 == 0 {
            0.0
        } else {
            score - THRESHOLD
        };
        // Tills print a payment as a deduction.
        let value = if matches!(amount.role, Some(AmountRole::Paid | AmountRole::Cash)) {
            amount.value.abs()
        } else {
            amount.value
        };
        ballot.add(
            signed(value),
            score,
            label(amount.role),
            &reading.rows[amount.row].text,
        );
    }
    ballot.choose(evidence)
}

/// Whether the heading calls it a credit note or refund. A returns policy does not.
pub(crate) fn is_refund(reading: &Reading) -> bool {
    if let Some(invoice) = &reading.metadata.invoice {
        return invoice.credit_note;
    }
    reading.rows.iter().take(12).any(|row| {
        row.marks
            .iter()
            .filter(|mark| mark.tag == Tag::Refund)
            .any(|mark| {
                let cell = row.cell_at(mark.span.start);
                let leads = !row.text[cell.start.min(mark.span.start)..mark.span.start]
                    .contains(char::is_alphabetic);
                let rest = row.text.get(mark.span.end..cell.end).unwrap_or_default();
                leads
                    && (word_count(rest) == 0
                        || (word_count(rest) <= 2 && rest.contains(|c: char| c.is_ascii_digit())))
            })
    })
}

fn label_score(amount: &Amount) -> f32 {
    let score = match amount.role {
        Some(AmountRole::Grand) => 4.0,
        Some(AmountRole::Due) => 3.6,
        Some(AmountRole::Total) => 3.2,
        Some(AmountRole::Paid | AmountRole::Plain) => 1.6,
        Some(AmountRole::Subtotal | AmountRole::Rounding) | None => 0.0,
        Some(AmountRole::Cash) => -0.2,
        Some(_) => -3.0,
    };
    let heading_doubt = if amount.headed && score > 0.0 {
        0.5
    } else {
        1.0
    };
    score * heading_doubt - if amount.bare { 0.9 } else { 0.0 }
}

/// What an amount's neighbours say: a total follows its rounding, and ends its row.
fn place_score(amounts: &[Amount], index: usize, kind: Kind) -> f32 {
    let amount = &amounts[index];
    let before = &amounts[index.saturating_sub(12)..index];
    let after_rounding = before
        .last()
        .is_some_and(|last| last.role == Some(AmountRole::Rounding) && last.value.abs().0 < 100)
        && amount.value.abs().0 >= 100
        && amount.role != Some(AmountRole::Cash);
    let shares_label = amounts
        .get(index + 1)
        .is_some_and(|next| next.row == amount.row && next.role == amount.role);
    // After the change comes only a summary of taxes.
    let after_payment = kind == Kind::Receipt
        && before
            .iter()
            .any(|other| other.role == Some(AmountRole::Change));
    [
        (after_rounding, 1.6),
        (shares_label, -0.5),
        (after_payment, -1.0),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    .map(|(_, score)| score)
    .sum()
}

/// The arithmetic that a true total takes part in.
struct Sums {
    cash_less_change: Option<Money>,
    net_plus_tax: HashSet<Money>,
    repeats: HashMap<Money, usize>,
    largest_total: Option<Money>,
}

impl Sums {
    fn of(amounts: &[Amount]) -> Sums {
        let with = |role| {
            amounts
                .iter()
                .filter(move |amount| amount.role == Some(role))
                .map(|amount| amount.value.abs())
        };
        let change = amounts
            .iter()
            .position(|amount| amount.role == Some(AmountRole::Change));
        let cash_less_change = change.and_then(|change| {
            let cash = amounts[..change]
                .iter()
                .rfind(|amount| matches!(amount.role, Some(AmountRole::Cash | AmountRole::Paid)))?;
            Some(Money(cash.value.abs().0 - amounts[change].value.abs().0))
        });
        let nets = with(AmountRole::Subtotal).take(8);
        let mut repeats = HashMap::new();
        for amount in amounts {
            *repeats.entry(amount.value.abs()).or_default() += 1;
        }
        Sums {
            cash_less_change,
            net_plus_tax: nets
                .flat_map(|net| {
                    with(AmountRole::Tax)
                        .take(8)
                        .filter(|tax| tax.0 > 0)
                        .map(move |tax| Money(net.0 + tax.0))
                })
                .collect(),
            repeats,
            largest_total: [AmountRole::Grand, AmountRole::Due, AmountRole::Total]
                .into_iter()
                .flat_map(with)
                .max(),
        }
    }

    fn support(&self, amount: &Amount) -> f32 {
        let value = amount.value.abs();
        let checks = [
            (self.cash_less_change == Some(value), 2.5),
            (self.net_plus_tax.contains(&value), 1.0),
            (self.largest_total == Some(value), 0.9),
            (self.repeats[&value] > 1, 0.3),
            (self.repeats.len() == 1 && amount.currency.is_some(), 1.5),
        ];
        checks
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, score)| score)
            .sum()
    }
}
