//! What the arrangement of dates, amounts and sentences says about a document's kind.

use std::sync::LazyLock;

use dz_read::Format;
use regex::Regex;

use super::tally::Tally;
use crate::reading::Reading;
use crate::text::lexicon::{AmountRole, Column, DateRole, Tag};
use crate::text::row::word_count;
use crate::{facts::date::has_time, text::pattern::pattern};
use dz_types::Kind::{
    Booking, Document, Invoice, Manual, Note, Receipt, Spreadsheet, Statement, Warranty,
};

/// A date, an amount or an account number. A heading may have a small number, as in "Details 2".
static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9][0-9.,/-][0-9]"));

pub(super) fn weigh(reading: &Reading, tally: &mut Tally) {
    if reading.has_text() {
        weigh_payment(reading, tally);
        weigh_transactions(reading, tally);
        weigh_prose(reading, tally);
    }
}

fn weigh_payment(reading: &Reading, tally: &mut Tally) {
    let has = |role| {
        reading
            .amounts
            .iter()
            .any(|amount| amount.role == Some(role))
    };
    let has_total = [
        AmountRole::Total,
        AmountRole::Grand,
        AmountRole::Due,
        AmountRole::Net,
    ]
    .into_iter()
    .any(has);
    let is_paid = has(AmountRole::Cash) || has(AmountRole::Paid);
    let has_due_date = reading
        .dates
        .iter()
        .any(|dated| dated.role == Some(DateRole::Due));
    let is_short = reading.words < 350;
    if reading.amounts.is_empty() {
        return tally.add_each(
            &[(Receipt, -1.5), (Invoice, -1.5), (Statement, -1.5)],
            "it prints no amounts",
        );
    }
    if has_total && is_short {
        tally.add_each(
            &[(Receipt, 2.2), (Invoice, 1.8), (Booking, 0.8), (Note, -1.0)],
            "it comes to a total",
        );
    }
    if has_due_date {
        tally.add_each(
            &[(Invoice, 1.5), (Statement, 1.0), (Receipt, -1.5)],
            "it has a due date",
        );
    } else if is_short && is_paid && has(AmountRole::Change) {
        tally.add_each(
            &[(Receipt, 4.0), (Invoice, -1.5)],
            "it shows a payment and the change",
        );
    } else if is_short && is_paid && has_total {
        tally.add(Receipt, 2.0, "it shows how the total was paid");
    }
    let is_timed = reading
        .dates
        .iter()
        .take(3)
        .any(|dated| has_time(&reading.rows[dated.row].text));
    let is_narrow = reading
        .rows
        .iter()
        .filter(|row| row.text.chars().count() > 52)
        .count()
        * 12
        <= reading.rows.len();
    if is_short && is_narrow && is_timed && !has_due_date {
        tally.add(Receipt, 2.0, "it has a till's short rows and time of day");
        let is_roll = reading
            .metadata
            .size
            .is_some_and(|(width, height)| height / 8 > width / 5);
        if is_paid || is_roll && reading.metadata.legibility.is_some() {
            tally.add(Invoice, -2.5, "tills print \"invoice\" on their rolls");
        }
    }
}

fn weigh_transactions(reading: &Reading, tally: &mut Tally) {
    let is_table = matches!(
        reading.subject.content.format,
        Format::Csv | Format::Workbook
    ) || reading.name.usual_kind == Some(Spreadsheet);
    let has_debits = reading.amounts.iter().any(|amount| amount.value.0 < 0)
        || reading
            .rows
            .iter()
            .take(30)
            .any(|row| row.text.contains(",-") || row.text.contains("  -"));
    let is_ledger = reading.rows.iter().take(30).any(|row| {
        let count = |column| {
            row.marks
                .iter()
                .filter(|mark| mark.tag == Tag::Column(column))
                .count()
        };
        let (bank, amount) = (count(Column::Bank), count(Column::Amount));
        let is_header = (is_table || row.cells().count() >= 3) && !FIGURE.is_match(&row.text);
        is_header
            && (bank >= 3
                || count(Column::Date) > 0
                    && (bank > 0 && bank + amount >= 2
                        || amount > 0 && count(Column::Text) > 0 && has_debits))
    });
    if is_ledger {
        tally.add(
            Statement,
            if is_table { 9.0 } else { 3.0 },
            "it has the columns of a list of transactions",
        );
    }
    if is_table && !is_ledger && is_bare_ledger(reading) {
        tally.add(Statement, 8.0, "each row is a dated debit or credit");
    }
    let entries = reading.dates.iter().filter(|dated| {
        dated.spelt.span.start == 0
            && reading
                .amounts
                .binary_search_by_key(&dated.row, |amount| amount.row)
                .is_ok()
    });
    if entries.count() >= 3 && !is_table {
        tally.add_each(
            &[(Statement, 1.5), (Receipt, -1.0)],
            "it lists dated amounts",
        );
    }
}

/// Whether a table with no headings has a date and an amount in every row, and a bank's words.
fn is_bare_ledger(reading: &Reading) -> bool {
    let rows = &reading.rows[..reading.rows.len().min(30)];
    let is_entry = |index: usize| {
        reading.dates.iter().any(|dated| dated.row == index)
            && reading
                .amounts
                .iter()
                .any(|amount| amount.row == index && !amount.bare)
    };
    let banking = rows.iter().filter(|row| {
        row.marks
            .iter()
            .any(|mark| matches!(mark.tag, Tag::Column(Column::Bank) | Tag::Cue(_, Statement)))
    });
    let debits = reading
        .amounts
        .iter()
        .filter(|amount| amount.row < rows.len() && amount.value.0 < 0);
    let (banking, debits) = (banking.count(), debits.count());
    rows.len() >= 3
        && (0..rows.len()).all(is_entry)
        && (banking * 2 >= rows.len() || debits * 2 >= rows.len())
}

fn weigh_prose(reading: &Reading, tally: &mut Tally) {
    let in_sentences: usize = reading
        .rows
        .iter()
        .filter(|row| row.is_prose_at(0))
        .map(|row| word_count(&row.text))
        .sum();
    if in_sentences > 60 && in_sentences * 2 > reading.words {
        tally.add_each(
            &[(Document, 1.5), (Manual, 0.7), (Warranty, 0.7), (Note, 0.7)],
            "it is mostly sentences",
        );
    }
    if reading.words > 800 {
        tally.add_each(
            &[
                (Document, 1.0),
                (Manual, 0.7),
                (Note, -1.5),
                (Receipt, -2.0),
            ],
            "it is long",
        );
    }
    let is_step = |text: &str| {
        text.split_once(". ")
            .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
    };
    if reading.rows.iter().filter(|row| is_step(&row.text)).count() >= 2 {
        tally.add(Manual, 0.8, "it has numbered steps");
    }
    let is_item = |text: &str| {
        ["- ", "* ", "[ ]", "[x]", "☐"]
            .iter()
            .any(|bullet| text.starts_with(bullet))
    };
    if reading.words < 300
        && reading.rows.iter().filter(|row| is_item(&row.text)).count() * 2 >= reading.rows.len()
    {
        tally.add(Note, 1.5, "it is a short list");
    }
}
