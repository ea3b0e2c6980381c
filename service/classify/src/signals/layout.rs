//! What the arrangement of dates, amounts and sentences says about a document's kind.

use std::sync::LazyLock;

use dz_read::Format;
use regex::Regex;

use crate::facts::{date::has_time, paid::is_stamped};
use crate::text::lexicon::{AmountRole, Column, DateRole, Party, Tag};
use crate::text::{pattern::pattern, row::word_count};
use crate::{reading::Reading, scorer::Features, sort};
use dz_types::Kind::{Spreadsheet, Statement};

/// A date, an amount or an account number. A heading may have a small number, as in "Details 2".
static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9][0-9.,/-][0-9]"));

pub(super) fn observe(reading: &Reading, features: &mut Features) {
    if reading.has_text() {
        observe_payment(reading, features);
        observe_transactions(reading, features);
        observe_prose(reading, features);
    }
    features.note_each([
        (reading.code.is_request, "it has a code to pay by"),
        (reading.code.booking.is_some(), "it has a boarding code"),
    ]);
}

fn observe_payment(reading: &Reading, features: &mut Features) {
    if reading.amounts.is_empty() {
        return features.note("it prints no amounts");
    }
    let has = |role| {
        reading
            .amounts
            .iter()
            .any(|amount| amount.role == Some(role))
    };
    let says = |party| {
        reading
            .rows
            .iter()
            .take(80)
            .any(|row| row.has(Tag::Party(party)))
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
    let is_sale = is_short && !has_due_date;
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
    let is_roll = reading
        .metadata
        .size
        .is_some_and(|(width, height)| height / 8 > width / 5)
        && reading.metadata.legibility.is_some();
    let is_till = is_sale && is_narrow && is_timed;
    features.note_each([
        (has_total && is_short, "it comes to a total"),
        (has_due_date, "it has a due date"),
        (
            is_sale && is_paid && has(AmountRole::Change),
            "it shows a payment and the change",
        ),
        (
            is_sale && is_paid && has_total && !has(AmountRole::Change),
            "it shows how the total was paid",
        ),
        (is_till, "it has a till's short rows and time of day"),
        (
            is_till && (is_paid || is_roll),
            "tills print \"invoice\" on their rolls",
        ),
        (
            has_total && has(AmountRole::Rounding),
            "it rounds its total for cash",
        ),
        (has_total && has(AmountRole::Tax), "it shows tax"),
        (has_total && says(Party::Buyer), "it names a customer"),
        (has_total && says(Party::Account), "it gives a bank account"),
        (has_total && is_stamped(reading), "it is marked as paid"),
    ]);
}

fn observe_transactions(reading: &Reading, features: &mut Features) {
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
    let entries = reading.dates.iter().filter(|dated| {
        dated.spelt.span.start == 0
            && reading
                .amounts
                .binary_search_by_key(&dated.row, |amount| amount.row)
                .is_ok()
    });
    features.note_each([
        (
            is_ledger && is_table,
            "it has the columns of a bank's export",
        ),
        (
            is_ledger && !is_table,
            "it has the columns of a list of transactions",
        ),
        (
            is_table && !is_ledger && is_bare_ledger(reading),
            "each row is a dated debit or credit",
        ),
        (entries.count() >= 3 && !is_table, "it lists dated amounts"),
    ]);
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

fn observe_prose(reading: &Reading, features: &mut Features) {
    let in_sentences: usize = reading
        .rows
        .iter()
        .filter(|row| row.is_prose_at(0))
        .map(|row| word_count(&row.text))
        .sum();
    let is_step = |text: &str| {
        text.split_once(". ")
            .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
    };
    let is_item = |text: &str| {
        ["- ", "* ", "[ ]", "[x]", "☐"]
            .iter()
            .any(|bullet| text.starts_with(bullet))
    };
    let count =
        |test: &dyn Fn(&str) -> bool| reading.rows.iter().filter(|row| test(&row.text)).count();
    features.note_each([
        (
            in_sentences > 60 && in_sentences * 2 > reading.words,
            "it is mostly sentences",
        ),
        (reading.words > 800, "it is long"),
        (count(&is_step) >= 2, "it has numbered steps"),
        (
            reading.words < 300 && count(&is_item) * 2 >= reading.rows.len(),
            "it is a short list",
        ),
    ]);
    if let Some(sort) = sort::of(reading, dz_types::Kind::Document) {
        features.quote(
            "it is a known sort of document",
            1.0,
            format!("it reads like this sort of document: {}", sort.name),
        );
    }
}
