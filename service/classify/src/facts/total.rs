//! Choosing the total.

use dz_types::Money;

use super::ballot::{Ballot, label};
use super::currency;
use super::sums::Sums;
use crate::reading::Reading;
use crate::text::amounts::Amount;
use crate::text::lexicon::{AmountRole, Tag};
use crate::text::row::word_count;
use crate::{Evidence, Field};
use dz_types::Kind;

/// The score that a candidate must pass, by its label or by the arithmetic around it.
const THRESHOLD: f32 = 1.2;
/// How many amounts to either side bear on one.
const NEIGHBOURS: usize = 16;
const SUMMARY_ROWS: usize = 5;

/// What was paid or is asked for; negative when money is given back.
pub(crate) fn find(reading: &Reading, kind: Kind, evidence: &mut Evidence) -> Option<Money> {
    if !kind.has_total() {
        return None;
    }
    let refund = is_refund(reading);
    let signed = |value: Money| if refund { value.refunded() } else { value };
    let mut ballot = Ballot::new(Field::Total);
    let stated = reading
        .metadata
        .invoice
        .as_ref()
        .and_then(|invoice| Money::from_decimal(invoice.total.as_deref()?));
    ballot.add_stated(stated.map(signed));
    let sums = Sums::of(&reading.rows, &reading.amounts);
    let with_cents = reading
        .amounts
        .iter()
        .filter(|amount| amount.value.0 % 100 != 0)
        .count();
    let counts_cents = with_cents * 2 > reading.amounts.len();
    for (index, amount) in reading.amounts.iter().enumerate() {
        let score = label_score(amount) + sums.support(amount) + place_score(reading, index, kind);
        // Among prices with cents, a bare number is a count, or has lost its point.
        let score = score
            - if amount.bare && counts_cents {
                2.0
            } else {
                0.0
            };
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
            signed(value.into()),
            score,
            label(amount.role),
            &reading.rows[amount.row].text,
        );
    }
    ballot
        .choose(evidence)
        .map(|total| with_currency(reading, total))
}

pub(crate) fn with_currency(reading: &Reading, total: Money) -> Money {
    let currency = currency::of_total(reading, &total);
    total.in_currency(currency)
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
        Some(AmountRole::Net) => 2.2,
        Some(AmountRole::Paid | AmountRole::Plain) => 1.6,
        Some(AmountRole::Subtotal | AmountRole::Rounding) | None => 0.0,
        Some(AmountRole::Cash) => 0.0,
        Some(_) => -3.0,
    };
    let heading_doubt = if amount.headed && score > 0.0 {
        0.5
    } else {
        1.0
    };
    score * heading_doubt - if amount.bare { 0.9 } else { 0.0 }
}

/// What an amount's neighbours say: a total follows its rounding, is the largest in its row, and
/// comes before the change and the summary of taxes.
fn place_score(reading: &Reading, index: usize, kind: Kind) -> f32 {
    use AmountRole::{Cash, Change, Due, Grand, Net, Rounding, Total};
    let amounts = &reading.amounts;
    let amount = &amounts[index];
    let before = &amounts[index.saturating_sub(NEIGHBOURS)..index];
    let after_rounding = before
        .last()
        .is_some_and(|last| last.role == Some(Rounding) && last.value.abs().0 < 100)
        && amount.value.abs().0 >= 100
        && amount.role != Some(Cash);
    let neighbours = before
        .iter()
        .chain(amounts[index..].iter().take(NEIGHBOURS));
    let is_outdone = neighbours
        .filter(|other| other.row == amount.row && other.role == amount.role && !other.bare)
        .any(|other| other.value.abs() > amount.value.abs());
    let is_receipt = kind == Kind::Receipt;
    let after_payment = is_receipt && before.iter().any(|other| other.role == Some(Change));
    let follows_total = |row: usize| {
        before
            .iter()
            .any(|other| other.row < row && matches!(other.role, Some(Total | Grand | Due | Net)))
    };
    let in_summary = is_receipt
        && (amount.row.saturating_sub(SUMMARY_ROWS)..=amount.row)
            .any(|row| reading.rows[row].has(Tag::Summary) && follows_total(row));
    let row = &reading.rows[amount.row];
    let is_suggestion = row.text.contains('%')
        && row.has(Tag::Amount(AmountRole::Fee))
        && !row.has(Tag::Amount(AmountRole::Including));
    [
        (after_rounding, 1.6),
        (is_outdone, -1.5),
        (after_payment, -1.0),
        (in_summary, -2.5),
        (is_suggestion, -3.0),
    ]
    .into_iter()
    .filter(|(holds, _)| *holds)
    .map(|(_, score)| score)
    .sum()
}
