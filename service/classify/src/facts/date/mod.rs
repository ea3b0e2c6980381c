//! The candidates for the document's date.

mod ends;
mod stated;

use std::{collections::BTreeMap, sync::LazyLock};

use dz_read::Format;
use dz_types::Kind;
use jiff::{ToSpan, civil::Date};
use regex::Regex;

use super::poll::{Poll, label};
use crate::scorer::{Entry, Features};
use crate::text::lexicon::DateRole;
use crate::text::{dates::Dated, pattern::pattern, row::word_count};
use crate::{Field, reading::Reading};
pub(super) use ends::{due, warranty_end};

/// The rows in which an unlabelled date can be a letterhead's.
const HEAD_ROWS: usize = 20;
/// How many years further ahead than other papers a booking or an event may lie.
const YEARS_AHEAD: i16 = 4;

static TIME: LazyLock<Regex> = LazyLock::new(|| pattern("[0-2]?[0-9]:[0-5][0-9]"));
/// The town before a letter's date.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\p{Lu}[\p{L}. -]+, (?:\p{Ll}{1,4} )?$"));

/// The date that a file of this kind is filed under.
pub(super) fn of_document(reading: &Reading, kind: Kind, poll: &mut Poll) -> Option<Date> {
    if let Some((date, source)) = stated::find(reading, kind) {
        poll.state(Field::Date, date, source);
        return Some(date);
    } else if !is_dated(kind) {
        return None;
    }
    let mut counts: BTreeMap<Date, usize> = BTreeMap::new();
    for dated in &reading.dates {
        *counts
            .entry(dated.date.unwrap_or(dated.spelt.readings[0].1))
            .or_default() += 1;
    }
    let last = last_transaction(reading).filter(|_| kind == Kind::Statement);
    let possible = reading
        .dates
        .iter()
        .filter(|dated| is_possible(reading, kind, dated));
    let mut entries: Vec<_> = possible
        .map(|dated| {
            let mut features = Features::default();
            note_print(reading, kind, dated, &mut features);
            note_agreement(reading, dated, &counts, last, &mut features);
            entry(reading, kind, dated, features)
        })
        .collect();

    let sent = reading
        .metadata
        .date
        .filter(|_| reading.subject.content.format == Format::Mail && kind != Kind::Booking);
    let named = reading
        .name
        .date
        .filter(|date| kind == Kind::Note && *date <= reading.latest);
    for (date, feature, label, source) in [
        (
            last,
            "it is an export's last transaction",
            "last transaction",
            "the table's dates",
        ),
        (
            sent.filter(|_| !is_forwarded(reading)),
            "the mail was sent on it",
            "sent",
            "the file's metadata",
        ),
        (
            sent.filter(|_| is_forwarded(reading)),
            "the mail was forwarded on it",
            "forwarded",
            "the file's metadata",
        ),
        (
            named,
            "it is the date in the file's name",
            "named",
            "the file's name",
        ),
        (
            reading.code.date,
            "it is the date in the payment code",
            "code",
            "the payment code",
        ),
    ] {
        entries.extend(date.map(|date| {
            Entry::new(Some(date.to_string()), kind.as_str(), Features::of(feature))
                .found_in(label, source)
        }));
    }
    let date = poll.decide(Field::Date, kind, entries)?.parse().ok()?;
    let mut prints = reading
        .dates
        .iter()
        .filter(|dated| dated.date == Some(date))
        .peekable();
    if prints.peek().is_some() && prints.all(|dated| dated.is_disputed) {
        poll.doubt(
            Field::Date,
            "The signs of whether its date puts the day or the month first disagree.".into(),
        );
    }
    Some(date)
}

/// Whether files of this kind take their date from their print.
pub(crate) fn is_dated(kind: Kind) -> bool {
    kind.is_commercial() || matches!(kind, Kind::Document | Kind::Note | Kind::Calendar)
}

/// Whether a file of this kind could bear the date at all.
pub(crate) fn is_possible(reading: &Reading, kind: Kind, dated: &Dated) -> bool {
    let ahead = if matches!(kind, Kind::Booking | Kind::Calendar) {
        YEARS_AHEAD
    } else {
        0
    };
    let is_header = reading.subject.content.format == Format::Mail
        && dated.row < 4
        && reading.rows[dated.row].text.len() == "Date: 0000-00-00".len()
        && reading.rows[dated.row].text.starts_with("Date: ")
        && reading.metadata.date.is_some();
    dated.role != Some(DateRole::Birth)
        && !is_header
        && dated.date <= Some(reading.latest.saturating_add(ahead.years()))
}

/// A date whose order is open stands for a blank, so that no lesser date takes its place.
fn entry(reading: &Reading, kind: Kind, dated: &Dated, features: Features) -> Entry {
    let row = &reading.rows[dated.row];
    let mut entry = Entry::new(
        dated.date.map(|date| date.to_string()),
        kind.as_str(),
        features,
    );
    entry
        .key
        .get_or_insert_with(|| row.text[dated.spelt.span.clone()].into());
    entry.found_in(label(dated.role), &row.text)
}

/// Whether a mail quotes the headers of another.
fn is_forwarded(reading: &Reading) -> bool {
    let subject = reading
        .metadata
        .title
        .as_deref()
        .unwrap_or_default()
        .to_lowercase();
    [
        "fw:", "fwd:", "wg:", "tr:", "rv:", "i:", "enc:", "doorst:", "vb:",
    ]
    .iter()
    .any(|mark| subject.starts_with(mark))
}

/// Notes the date's label and its place.
fn note_print(reading: &Reading, kind: Kind, dated: &Dated, features: &mut Features) {
    let (row, span) = (&reading.rows[dated.row], &dated.spelt.span);
    let cell = row.cell_at(span.start);
    let lead = &row.text[cell.start.min(span.start)..span.start];
    let starts_row = |other: &Dated| other.spelt.span.start == 0;
    let at = reading.dates.partition_point(|other| other.row < dated.row);
    let mut neighbours =
        reading.dates[at.saturating_sub(2)..reading.dates.len().min(at + 4)].iter();
    let is_listed = neighbours.any(|other| {
        other.row.abs_diff(dated.row) == 1
            && starts_row(other) == starts_row(dated)
            && other.role.is_none_or(|_| other.headed)
    });
    let is_priced = !reading.amounts_in(dated.row).is_empty() && row.cells().count() >= 3;
    let is_near_title = reading.rows[dated.row.saturating_sub(2)..=dated.row]
        .iter()
        .any(|row| row.titles().any(|(said, _)| said == kind));
    features.note(dated.role.map_or("it has no label".into(), |role| {
        format!("it is labelled {role}")
    }));
    features.note_each([
        (dated.headed, "its label is in another row"),
        (dated.starts_range, "it starts a period"),
        (dated.ends_range, "it ends a period"),
        (dated.row < HEAD_ROWS, "it is in the head"),
        (std::ptr::eq(dated, &reading.dates[0]), "it comes first"),
        (row.page > reading.rows[0].page, "it is on a later page"),
        (row.is_prose_at(span.start), "it is in a sentence"),
        (
            dated.role.is_none() && word_count(lead) >= 2 && !PLACE.is_match(lead),
            "unknown words lead up to it",
        ),
        (
            cell.len() <= span.len() + 1 && dated.role.is_none(),
            "it stands alone",
        ),
        (PLACE.is_match(lead), "it follows a place"),
        (has_time(&row.text), "it has a time of day"),
        (
            is_priced && !dated.role.is_some_and(|role| role == DateRole::Issued),
            "it is in a table of amounts",
        ),
        (
            is_listed && (dated.role.is_none() || dated.headed),
            "it is in a list of dates",
        ),
        (is_near_title, "it is by the title"),
    ]);
    features.measure(
        "it is far down",
        dated.row as f32 / reading.rows.len().max(HEAD_ROWS) as f32,
    );
    features.measure("OCR doubts it", row.doubt_at(span.start));
}

/// Notes how the date stands to the file's others. `counts` has how often each is printed.
fn note_agreement(
    reading: &Reading,
    dated: &Dated,
    counts: &BTreeMap<Date, usize>,
    last: Option<Date>,
    features: &mut Features,
) {
    let date = dated.date.unwrap_or(dated.spelt.readings[0].1);
    let (earliest, latest) = (counts.keys().next(), counts.keys().next_back());
    let has_others = counts.len() > 1;
    let is_near = |other: &Date| *other != date && (*other - date).get_days().abs() <= 400;
    let mut legs = reading
        .dates
        .iter()
        .take(HEAD_ROWS)
        .filter(|other| matches!(other.role, Some(DateRole::Travel | DateRole::Arrival)));
    features.note_each([
        (!has_others, "it is the only date"),
        (has_others && earliest == Some(&date), "it is the earliest"),
        (has_others && latest == Some(&date), "it is the latest"),
        (has_others && counts[&date] > 1, "it is repeated"),
        (
            has_others
                && !counts
                    .range(date.saturating_sub(400.days())..)
                    .take(HEAD_ROWS)
                    .any(|(other, _)| is_near(other)),
            "it is years from the others",
        ),
        (date.year() < 1995, "it is decades old"),
        (
            legs.any(|other| other.date.is_some_and(|other| other < date)),
            "the journey starts earlier",
        ),
        (
            last.is_some_and(|last| date.saturating_add(14.days()) < last),
            "it is weeks before the last transaction",
        ),
        (
            last.is_some() && reading.rows[dated.row].cells().count() >= 3,
            "it is in an export's table",
        ),
        (
            reading.code.date == Some(date) || reading.code.day_of_year == Some(date.day_of_year()),
            "a code on the page holds it",
        ),
        (reading.name.date == Some(date), "the file's name has it"),
    ]);
}

/// The day on which an exported table ends, unless the order of its dates is open.
fn last_transaction(reading: &Reading) -> Option<Date> {
    let is_table = matches!(
        reading.subject.content.format,
        Format::Csv | Format::Workbook
    ) || reading.name.usual_kind == Some(Kind::Spreadsheet);
    let entries = reading.dates.iter().filter(|dated| {
        !matches!(
            dated.role,
            Some(DateRole::Due | DateRole::Expiry | DateRole::Issued | DateRole::Printed)
        ) || dated.headed
    });
    let dates: Option<Vec<_>> = entries.map(|dated| dated.date).collect();
    dates
        .filter(|_| is_table && !reading.is_cut())?
        .into_iter()
        .max()
}

/// Whether `text` holds a time of day.
pub(crate) fn has_time(text: &str) -> bool {
    TIME.is_match(text)
}
