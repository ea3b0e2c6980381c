//! The candidates for the total.

use dz_types::{Kind, Money};

use super::poll::{Poll, label};
use super::sums::Sums;
use crate::scorer::{Entry, Features};
use crate::text::amounts::Amount;
use crate::text::figure::UNIT;
use crate::text::lexicon::{AmountRole, Tag};
use crate::text::row::word_count;
use crate::{Field, reading::Reading};

/// How many amounts to either side bear on one.
const NEIGHBOURS: usize = 16;
const SUMMARY_ROWS: usize = 5;

/// What was paid or is asked for; negative when money is given back.
pub(super) fn find(reading: &Reading, kind: Kind, poll: &mut Poll) -> Option<Money> {
    if !kind.has_total() {
        return None;
    }
    let (amounts, is_refund) = (&reading.amounts, is_refund(reading));
    let sums = Sums::of(&reading.rows, amounts);
    let counts_cents = amounts.iter().filter(|amount| !amount.bare).count() * 2 > amounts.len();
    let is_total = |amount: &&Amount| {
        amount.role.is_some_and(AmountRole::is_total) && !amount.bare && amount.value.0 != 0
    };
    let (first_total, last_total) = (
        amounts.iter().find(is_total),
        amounts.iter().rfind(is_total),
    );
    let own_currency = amounts
        .iter()
        .find_map(|amount| amount.currency)
        .map(|(code, _)| code);
    let mut entries = Vec::new();
    for (index, amount) in amounts.iter().enumerate() {
        let row = &reading.rows[amount.row];
        let mut features = Features::of(match amount.role {
            Some(role) if amount.headed => format!("its column is headed {role}"),
            Some(role) => format!("it is labelled {role}"),
            None => "it has no label".into(),
        });
        let is_this =
            |other: Option<&Amount>| other.is_some_and(|other| std::ptr::eq(other, amount));
        features.note_each([
            (amount.bare, "it may be a count"),
            (
                amount.bare && counts_cents,
                "it lacks the cents that the others have",
            ),
            (amount.value.0 == 0, "it is zero"),
            (amount.value.0 < 0 && !is_refund, "it is negative"),
            (amount.currency.is_some(), "it has a currency"),
            // `$` and `CAD` may well be one currency.
            (
                amount
                    .currency
                    .is_some_and(|(code, sign)| Some(code) != own_currency && sign != "$"),
                "it is in a second currency",
            ),
            (is_this(first_total), "it is the first total"),
            (is_this(last_total), "it is the last total"),
            (row.page > reading.rows[0].page, "it is on a later page"),
            (row.is_prose_at(amount.span.start), "it is in a sentence"),
            (
                reading.code.total == Some(amount.value.abs()),
                "the payment code holds it",
            ),
        ]);
        features.measure(
            "its type is large",
            reading.prominence(row, amount.span.start),
        );
        features.measure("OCR doubts it", row.doubt_at(amount.span.start));
        sums.note(amount, &mut features);
        note_neighbours(reading, index, &mut features);
        let value = Money::from(match amount.role {
            _ if is_refund => amount.value.abs().negated(),
            // Tills print a payment as a deduction.
            Some(AmountRole::Paid | AmountRole::Cash) => amount.value.abs(),
            _ => amount.value,
        });
        entries.push(
            Entry::new(Some(value.to_string()), kind.as_str(), features)
                .found_in(label(amount.role), &row.text),
        );
    }
    if let Some(total) = reading.code.total {
        let value = Money::from(if is_refund { total.negated() } else { total }).to_string();
        let features = Features::of("it is the sum in the payment code");
        entries.push(
            Entry::new(Some(value), kind.as_str(), features).found_in("code", "the payment code"),
        );
    }
    Money::from_decimal(&poll.decide(Field::Total, kind, entries)?)
}

/// Whether the heading calls it a credit note or refund. A returns policy does not.
pub(crate) fn is_refund(reading: &Reading) -> bool {
    if let Some(invoice) = &reading.metadata.invoice {
        return invoice.credit_note;
    }
    reading.rows.iter().take(20).any(|row| {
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

/// A total follows its rounding, is the largest in its row, and comes before the change and the summary of taxes.
fn note_neighbours(reading: &Reading, index: usize, features: &mut Features) {
    use AmountRole::{Cash, Change, Due, Fee, Including, Net, Paid, Rounding};
    let amount = &reading.amounts[index];
    let (row, in_row) = (&reading.rows[amount.row], reading.amounts_in(amount.row));
    let before = &reading.amounts[index.saturating_sub(NEIGHBOURS)..index];
    let follows = |role| {
        before
            .last()
            .is_some_and(|last| last.role == Some(role) && last.row < amount.row)
    };
    let follows_total = |row: usize| {
        before.iter().any(|other| {
            other.row < row
                && other
                    .role
                    .is_some_and(|role| role.is_total() || role == Net)
        })
    };
    let is_under = |tag| {
        (amount.row.saturating_sub(SUMMARY_ROWS)..=amount.row)
            .any(|at| reading.rows[at].has(tag) && follows_total(at))
    };
    let is_outdone = in_row.iter().any(|other| {
        other.role == amount.role && !other.bare && other.value.abs() > amount.value.abs()
    });
    let is_rounded = follows(Rounding)
        && before[before.len() - 1].value.abs().0 < UNIT
        && amount.value.abs().0 >= UNIT;
    let is_suggestion =
        row.text.contains('%') && row.has(Tag::Amount(Fee)) && !row.has(Tag::Amount(Including));
    let is_labelled = amount.role.is_some() && !amount.headed;
    let lead = &row.text[..amount.span.start];
    let named: usize = row
        .marks_in(0..amount.span.start)
        .filter(|mark| matches!(mark.tag, Tag::Amount(_)))
        .map(|mark| word_count(&row.text[mark.span.clone()]))
        .sum();
    features.note_each([
        (
            is_rounded && amount.role != Some(Cash),
            "it follows the rounding",
        ),
        (follows(Fee), "it follows a tip or a fee"),
        (
            follows(Paid) && amount.role == Some(Due),
            "it is what a payment leaves",
        ),
        (is_outdone, "its row has a larger amount"),
        (in_row.len() > 2, "its row has several amounts"),
        (
            before.iter().any(|other| other.role == Some(Change)),
            "it follows the change",
        ),
        (is_under(Tag::Summary), "it is in a summary below the total"),
        (
            is_under(Tag::Conversion),
            "it is under a note on conversion",
        ),
        (is_suggestion, "it is a suggested tip"),
        (
            is_labelled && word_count(lead) > named + 1,
            "its label has other words too",
        ),
        (index + 1 == reading.amounts.len(), "it is the last amount"),
    ]);
}
