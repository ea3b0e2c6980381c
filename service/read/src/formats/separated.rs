//! Separated values. The text is the same whichever separator and quoting the file uses.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::only_text;
use crate::Content;
use crate::encoding::decode;
use crate::error::Result;
use crate::job::Job;
use crate::probe::lists;
use crate::text::Lines;

const SAMPLE_ROWS: usize = 40;

/// Later ones win ties: where commas and semicolons both fit, the commas are decimal marks.
const SEPARATORS: [u8; 4] = *b",|;\t";

/// The day that spreadsheets count from, given that they take 1900 for a leap year.
const DAY_ZERO: Date = date(1899, 12, 30);
/// The days from 1980 to 2059.
const SERIALS: Range<f64> = 29_221.0..58_441.0;
/// A heading with one of these words is over dates.
const DATE_WORDS: &str = "date dates dated day due posted data dato fecha tarih päivämäärä tanggal ngày дата ημερομηνία buchungstag valuta";
/// So is one with a word that holds one of these.
const DATE_PARTS: [&str; 7] = ["datum", "日付", "年月日", "日期", "날짜", "일자", "تاريخ"];

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let text = decode(bytes, None);
    let text = without_hint(&text);
    let rows = || records(text, best_fit(text).separator);
    let serial_columns = serial_columns(&rows().take(SAMPLE_ROWS).collect::<Vec<_>>());
    let mut lines = Lines::default();
    for (number, row) in rows().enumerate() {
        for (column, field) in row.iter().enumerate() {
            let is_dated = serial_columns
                .iter()
                .any(|&(header, it)| it == column && number > header);
            match is_dated.then(|| serial_date(field)).flatten() {
                Some(date) => lines.push(&date.to_string()),
                None => lines.push(field),
            }
            lines.end_cell();
        }
        lines.break_row();
        if lines.is_full() {
            break;
        }
    }
    Ok(only_text(lines.finish()))
}

/// The row and column of each heading that says "date", and has mostly serial numbers below it.
fn serial_columns(rows: &[csv::StringRecord]) -> Vec<(usize, usize)> {
    let cells = rows
        .iter()
        .enumerate()
        .flat_map(|(number, row)| (0..row.len().min(64)).map(move |column| (number, column)));
    let heads_serials = |&(header, column): &(usize, usize)| {
        let below = || {
            rows[header + 1..]
                .iter()
                .filter_map(|row| row.get(column))
                .filter(|it| !it.trim().is_empty())
        };
        names_a_date(&rows[header][column])
            && below().filter_map(serial_date).count() * 2 > below().count()
    };
    cells.filter(heads_serials).collect()
}

fn names_a_date(heading: &str) -> bool {
    let heading = heading.replace("Date", " date").to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    words.any(|word| lists(DATE_WORDS, word) || DATE_PARTS.iter().any(|part| word.contains(part)))
}

fn serial_date(field: &str) -> Option<Date> {
    let serial: f64 = field
        .trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|it| SERIALS.contains(it))?;
    DAY_ZERO.checked_add((serial as i32).days()).ok()
}

/// Whether text is a table beyond doubt, for a file whose name does not say so.
pub(crate) fn is_table(text: &str) -> bool {
    let text = without_hint(text);
    let may_separate = |separator: u8| {
        // Prose puts a space after its punctuation, and a tab before its lines.
        let as_in_prose = match char::from(separator) {
            '\t' => "\n\t".to_owned(),
            mark => format!("{mark} "),
        };
        text.matches(&as_in_prose).count() * 4 < text.matches(char::from(separator)).count()
    };
    // Asked first, since making a CSV reader takes longer than reading a short text.
    if !SEPARATORS.into_iter().any(may_separate) {
        return false;
    }
    let fit = best_fit(text);
    fit.columns >= 3
        && fit.agreeing_rows >= 3
        && fit.agreeing_rows * 5 >= fit.rows * 4
        && may_separate(fit.separator)
}

/// Drops the `sep=;` line that some exports start with.
fn without_hint(text: &str) -> &str {
    match text.split_once('\n') {
        Some((hint, rest)) if hint.starts_with("sep=") && hint.len() <= 6 => rest,
        _ => text,
    }
}

/// How well a separator explains the first rows.
#[derive(Default)]
struct Fit {
    separator: u8,
    rows: usize,
    /// The commonest number of columns, and how many rows have it.
    columns: usize,
    agreeing_rows: usize,
}

fn best_fit(text: &str) -> Fit {
    let fit = |separator| {
        let sample = records(text, separator).take(SAMPLE_ROWS);
        let widths: Vec<usize> = sample.map(|record| record.len()).collect();
        let tally = |width: &usize| (widths.iter().filter(|it| *it == width).count(), *width);
        let (agreeing_rows, columns) = widths
            .iter()
            .filter(|width| **width > 1)
            .map(tally)
            .max()
            .unwrap_or_default();
        Fit {
            separator,
            rows: widths.len(),
            columns,
            agreeing_rows,
        }
    };
    SEPARATORS
        .into_iter()
        .map(fit)
        .max_by_key(|fit| fit.agreeing_rows)
        .unwrap_or_default()
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(|record| record.ok())
}
