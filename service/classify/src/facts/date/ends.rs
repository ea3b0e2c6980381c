//! The candidates for the day on which payment is due, and for that on which a warranty ends.

use std::sync::LazyLock;

use dz_types::Kind;
use jiff::{Span, civil::Date};
use regex::Regex;

use super::entry;
use crate::facts::poll::Poll;
use crate::scorer::{Entry, Features};
use crate::text::lexicon::{DateRole, Strength, Tag};
use crate::text::{dates::Dated, pattern::pattern, row::Row};
use crate::{Field, reading::Reading};

static NET_DAYS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?-u:\b)(?:net (?:due )?|net|(?:due|payable|payment|pay|paid) (?:with)?in |terms:? +|innerhalb (?:von )?|binnen |sous |entro |prazo de |plazo de )([0-9]{1,3})(?: days| tage| dagen| jours| giorni| d[ií]as|$|[ .,][^0-9])",
    )
});
static DURATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|[^0-9])([0-9]{1,2})\)?[ -]?(?:(year|jahr|an(?:s|ni|no|os?)?(?:$|[ .,])|año|jaar|lata?|rok|년|年)",
        "|month|monat|mois|mes[ei]|maand|miesi|개월|[ヶかカ个個]月)"
    ))
});

static UNTIL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^| )(?:until|till|through|to|ends?(?: on)?|bis(?: zum)?|jusqu.au|hasta(?: el)?|fino al|tot|até):? *$",
    )
});
const SPELT: [&str; 10] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];

/// When an invoice or statement must be paid.
pub(crate) fn due(
    reading: &Reading,
    kind: Kind,
    issued: Option<Date>,
    poll: &mut Poll,
) -> Option<Date> {
    if !matches!(kind, Kind::Invoice | Kind::Statement) {
        return None;
    }
    let is_due = |dated: &Dated| dated.role == Some(DateRole::Due);
    let mut entries = printed(reading, kind, issued, is_due);
    for row in &reading.rows {
        let is_terms = |strength| row.has(Tag::Cue(strength, Kind::Invoice));
        // An early-payment discount has a shorter term of its own.
        let days = NET_DAYS.captures(&row.text).filter(|found| {
            let names_payment = ["due", "pa"]
                .iter()
                .any(|word| found[0].to_lowercase().starts_with(word));
            (names_payment || is_terms(Strength::Strong) || is_terms(Strength::Weak))
                && !row.text.contains('%')
        });
        let span = days.and_then(|days| Some(Span::new().days(days[1].parse::<i16>().ok()?)));
        entries.extend(span.and_then(|span| reckoned(issued?, span, kind, row)));
    }
    poll.decide(Field::DueDate, kind, entries)?.parse().ok()
}

/// When a warranty ends: as printed, or its one stated length after the purchase.
pub(crate) fn warranty_end(
    reading: &Reading,
    kind: Kind,
    purchased: Option<Date>,
    poll: &mut Poll,
) -> Option<Date> {
    if kind != Kind::Warranty {
        return None;
    }
    let is_about_cover = |row: &Row| {
        row.marks
            .iter()
            .any(|mark| matches!(mark.tag, Tag::Cue(_, Kind::Warranty)))
    };
    let is_end = |dated: &Dated| {
        let row = &reading.rows[dated.row];
        let ends_the_term = dated.date > purchased
            && is_about_cover(row)
            && UNTIL.is_match(&row.text[..dated.spelt.span.start]);
        dated.role == Some(DateRole::Expiry) && !dated.starts_range
            || dated.ends_range
            || ends_the_term
    };
    let mut entries = printed(reading, kind, purchased, is_end);
    let speaks_of_cover = |(index, row): &(usize, &Row)| {
        is_about_cover(row)
            && reading
                .dates
                .binary_search_by_key(index, |dated| dated.row)
                .is_err()
    };
    let rows = reading.rows.iter().enumerate().filter(speaks_of_cover);
    let lengths: Vec<_> = rows
        .filter_map(|(_, row)| Some((months_in(&row.text)?, row)))
        .collect();
    if let (Some(purchased), Some((months, row))) = (purchased, lengths.first())
        && lengths.iter().all(|(other, _)| other == months)
    {
        entries.extend(reckoned(purchased, Span::new().months(*months), kind, row));
    }
    poll.decide(Field::ValidUntil, kind, entries)?.parse().ok()
}

/// The printed dates that are `labelled` as such an end, and do not precede the `start`.
fn printed(
    reading: &Reading,
    kind: Kind,
    start: Option<Date>,
    labelled: impl Fn(&Dated) -> bool,
) -> Vec<Entry> {
    let dates = reading
        .dates
        .iter()
        .filter(|dated| labelled(dated) && (dated.date.is_none() || dated.date >= start));
    let entries = dates.enumerate().map(|(rank, dated)| {
        let row = &reading.rows[dated.row];
        let mut features = Features::of(if dated.headed {
            "its column is headed so"
        } else {
            "it is labelled so"
        });
        features.note_each([
            (rank == 0, "it comes first"),
            (dated.date == start, "it is the file's own date"),
            (row.text.contains('%'), "its row has a percentage"),
        ]);
        entry(reading, kind, dated, features)
    });
    entries.collect()
}

fn reckoned(start: Date, span: Span, kind: Kind, row: &Row) -> Option<Entry> {
    let end = start.checked_add(span).ok()?.to_string();
    let features = Features::of("it is reckoned from a printed term");
    Some(Entry::new(Some(end), kind.as_str(), features).found_in("term", &row.text))
}

fn months_in(text: &str) -> Option<i16> {
    let in_digits = |text: String, (word, number): (&&str, u8)| {
        text.replace(&format!(" {word} "), &format!(" {number} "))
    };
    let text = SPELT.iter().zip(1..).fold(
        format!(" {}", text.to_lowercase().replace('-', " ")),
        in_digits,
    );
    let parts = DURATION.captures(&text)?;
    Some(parts[1].parse::<i16>().ok()? * if parts.get(2).is_some() { 12 } else { 1 })
}
