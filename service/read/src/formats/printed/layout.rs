//! Rebuilds a page's printed rows, so that a label stays on one line with its amount.

use super::Glyph;
use super::words::{self, BASELINE_TOLERANCE, CELL_GAP, Phrase, WORD_GAP};

/// The cells of one printed row, from left to right. Never empty.
pub(super) type Row = Vec<Phrase>;

/// The rows of each direction of writing. Stamps and margin notes come after the body.
pub(super) fn rows(glyphs: &[Glyph]) -> Vec<Vec<Row>> {
    words::phrases(glyphs)
        .into_iter()
        .map(stack)
        .map(unfold_columns)
        .collect()
}

/// The body's first cell in the largest type that holds a word.
pub(super) fn heading(body: &[Row]) -> Option<String> {
    let has_word = |cell: &&Phrase| cell.text.chars().filter(|c| c.is_alphabetic()).count() >= 2;
    let cells = body.iter().flatten().filter(has_word);
    let largest = cells.reduce(|best, cell| {
        if cell.size > best.size * 1.02 {
            cell
        } else {
            best
        }
    })?;
    Some(largest.text.clone())
}

fn stack(mut phrases: Vec<Phrase>) -> Vec<Row> {
    phrases.retain(|phrase| !phrase.text.trim().is_empty());
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row> = Vec::new();
    for phrase in phrases {
        match rows.last_mut() {
            Some(row) if is_level(&row[0], &phrase) => row.push(phrase),
            _ => rows.push(vec![phrase]),
        }
    }
    rows.into_iter().map(join_cells).collect()
}

fn is_level(upper: &Phrase, lower: &Phrase) -> bool {
    lower.baseline - upper.baseline < BASELINE_TOLERANCE * upper.size.min(lower.size)
}

/// Joins phrases that were drawn apart but stand together.
fn join_cells(mut row: Row) -> Row {
    row.sort_by(|a, b| a.left.total_cmp(&b.left));
    row.dedup_by(|next, last| next.text == last.text && next.left - last.left < 0.1 * last.size);
    row.dedup_by(|next, last| {
        let gap = (next.left - last.right) / last.size.min(next.size);
        let joins = gap.abs() < CELL_GAP;
        if joins {
            if gap.abs() > WORD_GAP {
                last.text.push(' ');
            }
            last.text.push_str(&next.text);
            last.right = last.right.max(next.right);
        }
        joins
    });
    row
}

/// Puts the left column of two-column prose before the right one. Tables keep their rows.
fn unfold_columns(rows: Vec<Row>) -> Vec<Row> {
    let left = rows
        .iter()
        .flatten()
        .map(|cell| cell.left)
        .fold(f64::MAX, f64::min);
    let right = rows
        .iter()
        .flatten()
        .map(|cell| cell.right)
        .fold(f64::MIN, f64::max);
    let middle = left.midpoint(right);
    let is_parted = |row: &Row| {
        row.iter()
            .all(|cell| cell.right < middle || cell.left > middle)
    };
    let mut ordered = Vec::with_capacity(rows.len());
    for band in rows.chunk_by(|above, below| is_parted(above) && is_parted(below)) {
        let side = |is_left: bool| -> Vec<Row> {
            let is_here = |cell: &&Phrase| (cell.left < middle) == is_left;
            let halves = band
                .iter()
                .map(|row| row.iter().filter(is_here).cloned().collect());
            halves.filter(|half: &Row| !half.is_empty()).collect()
        };
        let columns = [side(true), side(false)];
        if columns.iter().all(|column| is_prose(column, middle - left)) {
            ordered.extend(columns.into_iter().flatten());
        } else {
            ordered.extend_from_slice(band);
        }
    }
    ordered
}

/// Prose fills most of its lines, and with words.
fn is_prose(column: &[Row], width: f64) -> bool {
    let is_full = |row: &&Row| {
        let letters = row
            .iter()
            .flat_map(|cell| cell.text.chars())
            .filter(|c| c.is_alphabetic());
        let inked: f64 = row.iter().map(|cell| cell.right - cell.left).sum();
        inked > 0.7 * width && letters.count() >= 15
    };
    let full = column.iter().filter(is_full).count();
    full >= 4 && full * 2 > column.len()
}
