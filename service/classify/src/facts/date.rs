//! Choosing the document's date, its due date and a warranty's end.

use std::{collections::HashSet, sync::LazyLock};

use dz_read::Format;
use jiff::{Span, civil::Date};
use regex::Regex;

use super::ballot::{Ballot, STRUCTURED, label};
use crate::reading::Reading;
use crate::text::dates::Dated;
use crate::text::lexicon::{DateRole, Strength, Tag};
use crate::text::pattern::pattern;
use crate::text::row::word_count;
use crate::{Evidence, Field};
use dz_types::Kind;

/// The rows in which an unlabelled date can be a letterhead's.
const HEAD_ROWS: usize = 20;

static TIME: LazyLock<Regex> = LazyLock::new(|| pattern("[0-2]?[0-9]:[0-5][0-9]"));
static NET_DAYS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?-u:\b)(?:net (?:due )?|net|(?:due|payable) (?:with)?in |terms:? +|innerhalb (?:von )?|binnen |sous )([0-9]{1,3})(?: days| tage| dagen| jours|$|[ .,][^0-9])",
    )
});
static DURATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|[^0-9])([0-9]{1,2})\)?[ -]?(?:(year|jahr|an(?:s|ni|no|os?)?(?:$|[ .,])|año|jaar|lata?|rok|년|年)",
        "|month|monat|mois|mes[ei]|maand|miesi|개월|[ヶかカ个個]月)"
    ))
});

/// The date that a file of this kind is filed under.
pub(crate) fn of_document(reading: &Reading, kind: Kind, evidence: &mut Evidence) -> Option<Date> {
    let mut ballot = Ballot::new(Field::Date);
    ballot.add_stated(
        reading
            .metadata
            .invoice
            .as_ref()
            .and_then(|invoice| invoice.issued),
    );
    if let Some(date) = reading.metadata.date {
        ballot.add(
            date,
            metadata_score(reading.subject.content.format, kind),
            "stated",
            "the file's metadata",
        );
    }
    if let Some(date) = reading.name.date {
        let named_by_date = matches!(kind, Kind::Photo | Kind::Screenshot | Kind::Note)
            || (!reading.has_text() && reading.name.says(kind));
        ballot.add(
            date,
            if named_by_date { 2.5 } else { 0.0 },
            "named",
            "the file's name",
        );
    }
    let distinct = reading
        .dates
        .iter()
        .map(|dated| dated.spelt.readings[0].1)
        .collect::<HashSet<_>>()
        .len();
    let last = last_transaction(reading).filter(|_| kind == Kind::Statement);
    if let Some(last) = last {
        ballot.add(last, 0.9, "last transaction", "the table's dates");
    }
    // A statement is not drawn up weeks before its last entry.
    let earliest = last.map(|last| last.saturating_sub(Span::new().days(14)));
    let score = |dated: &Dated| {
        if dated.date.is_some() && dated.date < earliest {
            0.0
        } else {
            printed_score(reading, kind, dated, distinct)
        }
    };
    choose(reading, ballot, score, evidence)
}

/// The day on which an exported table ends, unless the order of its dates is open.
fn last_transaction(reading: &Reading) -> Option<Date> {
    let is_table = matches!(
        reading.subject.content.format,
        Format::Csv | Format::Workbook
    ) || reading.name.usual_kind == Some(Kind::Spreadsheet);
    let entries = reading
        .dates
        .iter()
        .filter(|dated| !matches!(dated.role, Some(DateRole::Due | DateRole::Expiry)));
    let dates: Option<Vec<_>> = entries.map(|dated| dated.date).collect();
    dates
        .filter(|_| is_table && !reading.is_cut())?
        .into_iter()
        .max()
}

/// When an invoice or statement must be paid.
pub(crate) fn due(
    reading: &Reading,
    kind: Kind,
    issued: Option<Date>,
    evidence: &mut Evidence,
) -> Option<Date> {
    if !matches!(kind, Kind::Invoice | Kind::Statement) {
        return None;
    }
    let mut ballot = Ballot::new(Field::DueDate);
    ballot.add_stated(
        reading
            .metadata
            .invoice
            .as_ref()
            .and_then(|invoice| invoice.due),
    );
    for row in &reading.rows {
        let days = NET_DAYS.captures(&row.text).filter(|_| {
            let is_terms = |strength| row.has(Tag::Cue(strength, Kind::Invoice));
            // An early-payment discount has a shorter term of its own.
            (is_terms(Strength::Strong) || is_terms(Strength::Weak)) && !row.text.contains('%')
        });
        if let Some(date) = days.and_then(|days| {
            issued?
                .checked_add(Span::new().days(days[1].parse::<i16>().ok()?))
                .ok()
        }) {
            ballot.add(date, 1.0, "payment terms", &row.text);
        }
    }
    let score = |dated: &Dated| match dated.role {
        Some(DateRole::Due) if dated.date.is_none() || dated.date >= issued => 3.0,
        _ => 0.0,
    };
    choose(reading, ballot, score, evidence)
}

/// When a warranty ends: as printed, or its one stated length after the purchase.
pub(crate) fn warranty_end(
    reading: &Reading,
    kind: Kind,
    purchased: Option<Date>,
    evidence: &mut Evidence,
) -> Option<Date> {
    if kind != Kind::Warranty {
        return None;
    }
    let mut ballot = Ballot::new(Field::ValidUntil);
    let lengths: Vec<_> = reading
        .rows
        .iter()
        .enumerate()
        .filter(|(index, row)| {
            row.marks
                .iter()
                .any(|mark| matches!(mark.tag, Tag::Cue(_, Kind::Warranty)))
                && reading
                    .dates
                    .binary_search_by_key(index, |dated| dated.row)
                    .is_err()
        })
        .filter_map(|(_, row)| Some((months_in(&row.text)?, row)))
        .collect();
    if let (Some(purchased), Some((months, row))) = (purchased, lengths.first())
        && lengths.iter().all(|(other, _)| other == months)
        && let Ok(end) = purchased.checked_add(Span::new().months(*months))
    {
        ballot.add(end, 1.0, "length of cover", &row.text);
    }
    let score = |dated: &Dated| {
        if dated.role == Some(DateRole::Expiry) && !dated.starts_range || dated.ends_range {
            3.0
        } else {
            0.0
        }
    };
    choose(reading, ballot, score, evidence)
}

fn months_in(text: &str) -> Option<i16> {
    let text = text.to_lowercase();
    let parts = DURATION.captures(&text)?;
    Some(parts[1].parse::<i16>().ok()? * if parts.get(2).is_some() { 12 } else { 1 })
}

/// Adds the printed dates and chooses. If the best of them is ambiguous, no lesser one stands in.
fn choose<'a>(
    reading: &'a Reading,
    mut ballot: Ballot<'a, Date>,
    score: impl Fn(&Dated) -> f32,
    evidence: &mut Evidence,
) -> Option<Date> {
    let mut best_ambiguous: Option<(f32, &Dated)> = None;
    for dated in &reading.dates {
        let score = score(dated);
        match dated.date {
            Some(date) if score > 0.0 || ballot.field == Field::Date => ballot.add(
                date,
                score,
                label(dated.role),
                &reading.rows[dated.row].text,
            ),
            None if score > best_ambiguous.map_or(0.0, |(best, _)| best) => {
                best_ambiguous = Some((score, dated))
            }
            _ => {}
        }
    }
    if let Some((score, dated)) = best_ambiguous
        && ballot.entries.iter().all(|entry| entry.score < score)
    {
        let printed = &reading.rows[dated.row].text[dated.spelt.span.clone()];
        evidence.notes.push(format!(
            "Nothing shows whether {printed} puts the day or the month first."
        ));
        ballot
            .entries
            .iter_mut()
            .for_each(|entry| entry.score = 0.0);
    }
    ballot.choose(evidence)
}

fn metadata_score(format: Format, kind: Kind) -> f32 {
    match (format, kind) {
        (Format::Picture, Kind::Photo | Kind::Screenshot) => STRUCTURED,
        // The day on which paper was photographed is not the paper's date.
        (Format::Picture, _) | (Format::Mail, Kind::Booking | Kind::Manual) => 0.0,
        (Format::Mail, Kind::Receipt | Kind::Invoice | Kind::Statement | Kind::Warranty) => 2.8,
        _ => STRUCTURED,
    }
}

/// How well a printed date fits as the date of a `kind`, among `distinct` different dates.
fn printed_score(reading: &Reading, kind: Kind, dated: &Dated, distinct: usize) -> f32 {
    use DateRole::{Arrival, Balance, Issued, Ordered, Period, Plain, Printed, Purchased, Travel};
    let row = &reading.rows[dated.row];
    let in_range = dated.starts_range || dated.ends_range;
    let in_head = dated.row < HEAD_ROWS;
    let in_prose = row.is_prose_at(dated.spelt.span.start);
    let in_table = row.cells().count() >= 3
        && distinct > 1
        && dated.spelt.span.start == 0
        && reading
            .amounts
            .binary_search_by_key(&dated.row, |amount| amount.row)
            .is_ok();
    let is_listing = matches!(
        reading.subject.content.format,
        Format::Csv | Format::Workbook
    ) && distinct > 1
        && row.cells().count() >= 3;
    let opens_list = in_table
        && reading
            .dates
            .iter()
            .any(|next| next.row == dated.row + 1 && next.spelt.span.start == 0);
    let beside_title = row.titles().any(|(said, _)| said == kind);
    let fit = match (kind, dated.role) {
        (Kind::Booking, Some(Travel)) if !dated.ends_range => booking_start(reading, dated, 5.0),
        (Kind::Booking, Some(Arrival)) => booking_start(reading, dated, 4.0),
        (Kind::Booking, None | Some(Plain | Period)) if !dated.ends_range => {
            // A booking is made before the journey, so of two bare dates the letterhead's is the earlier.
            let is_first_and_earliest = distinct > 1
                && !in_range
                && std::ptr::eq(dated, &reading.dates[0])
                && reading
                    .dates
                    .get(1)
                    .is_some_and(|next| next.role.is_none() && next.date > dated.date)
                && dated.role == Some(Plain);
            if is_first_and_earliest { 1.0 } else { 2.0 }
        }
        (Kind::Statement, Some(Issued)) if !dated.starts_range => 5.0,
        (Kind::Statement, None | Some(Period | Plain)) if dated.ends_range => 3.5,
        (Kind::Warranty, None | Some(Period)) if dated.starts_range => 2.0,
        (Kind::Receipt, None) if in_range && distinct == 1 => 1.0,
        _ if in_range || in_table && kind != Kind::Receipt || is_listing => 0.0,
        (Kind::Statement, Some(Balance)) => 3.0,
        (Kind::Statement, Some(Plain)) if in_head && row.text.len() < 60 => 3.8,
        (Kind::Statement, None)
            if in_head
                && word_count(&row.text) <= 4
                && !row.text[dated.spelt.span.end..].contains(|c: char| c.is_ascii_digit()) =>
        {
            1.0
        }
        (Kind::Receipt, Some(Plain)) if opens_list && !has_time(&row.text) => 0.5,
        (Kind::Receipt | Kind::Warranty, Some(Purchased)) => 5.0,
        (Kind::Receipt | Kind::Warranty, Some(Issued | Ordered))
        | (Kind::Invoice, Some(Issued)) => 4.5,
        (Kind::Receipt | Kind::Warranty | Kind::Invoice, Some(Plain)) => 3.5,
        (Kind::Invoice, Some(Purchased | Ordered)) => 1.2,
        // A hotel is paid on departure.
        (Kind::Receipt, Some(Travel)) => 1.1,
        (Kind::Receipt, Some(Arrival | Printed)) => 1.0,
        // A till stamps its time; the word beside the stamp belongs to something else.
        (Kind::Receipt, Some(DateRole::Other | DateRole::Due))
            if distinct == 1 && has_time(&row.text) =>
        {
            1.0
        }
        (Kind::Receipt, None) if in_table && !has_time(&row.text) => 0.5,
        (Kind::Receipt, None) if !in_prose => {
            if has_time(&row.text) {
                3.2
            } else {
                2.0
            }
        }
        (Kind::Invoice | Kind::Statement, Some(Printed)) => 0.8,
        (Kind::Invoice, None) if beside_title => 3.0,
        (Kind::Invoice | Kind::Warranty, None) if !in_prose && (in_head || distinct == 1) => 2.0,
        (Kind::Receipt | Kind::Invoice, None) if distinct == 1 => 1.0,
        (Kind::Document | Kind::Note, Some(Issued)) if in_head || !in_prose => 4.0,
        (Kind::Document | Kind::Note, Some(Plain)) if !in_prose && (in_head || distinct == 1) => {
            3.0
        }
        (Kind::Document | Kind::Note, None)
            if in_head
                && row.cells().count() <= 3
                && word_count(&row.text[row.cell_at(dated.spelt.span.start)]) <= 5 =>
        {
            2.0
        }
        (Kind::Calendar, None | Some(Plain)) => 2.0,
        _ => 0.0,
    };
    // Among equals the higher one wins, but no position rules a date out.
    fit * (1.0 - 0.2 * dated.row as f32 / reading.rows.len().max(HEAD_ROWS) as f32)
}

/// A hotel's "departure" comes after its "arrival", and a flight's before: the earlier one starts the trip.
fn booking_start(reading: &Reading, dated: &Dated, score: f32) -> f32 {
    let legs = reading
        .dates
        .iter()
        .take(HEAD_ROWS)
        .filter(|other| matches!(other.role, Some(DateRole::Travel | DateRole::Arrival)));
    if legs
        .filter_map(|other| other.date)
        .any(|other| Some(other) < dated.date)
    {
        2.5
    } else {
        score
    }
}

/// Whether `text` holds a time of day.
pub(crate) fn has_time(text: &str) -> bool {
    TIME.is_match(text)
}
