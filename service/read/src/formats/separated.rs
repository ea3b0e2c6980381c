//! Separated values. The text is the same whichever separator and quoting the file uses.

use super::only_text;
use crate::Content;
use crate::text::Lines;

const SAMPLE_ROWS: usize = 40;

/// Later ones win ties: where commas and semicolons both fit, the commas are decimal marks.
const SEPARATORS: [u8; 4] = *b",|;\t";

pub(super) fn read(text: &str) -> Content {
    let text = without_hint(text);
    let mut lines = Lines::default();
    for record in records(text, best_fit(text).separator) {
        for field in &record {
            lines.push(field);
            lines.end_cell();
        }
        lines.break_row();
        if lines.is_full() {
            break;
        }
    }
    only_text(lines.finish())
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
        .map_while(Result::ok)
}
