//! A document's text as printed rows, with the known phrases in each.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::lexicon::{self, Mark, Strength, Tag};
use super::repair::repaired;
use dz_types::Kind;

/// What a file is shows in its first pages, and these bounds keep the cost of a book that of a letter.
const MAX_ROWS: usize = 1000;
const MAX_BYTES: usize = 100_000;
pub(crate) const MAX_ROW_CHARS: usize = 600;

/// What separates two columns.
const GAP: &str = "  ";

/// A line that is not blank.
#[derive(Debug)]
pub(crate) struct Row {
    /// Its text in NFKC, with each column gap as two spaces.
    pub(crate) text: String,
    pub(crate) marks: Vec<Mark>,
}

/// The first rows of some pages. Any text may once have been through OCR, so all of it is repaired.
pub(crate) fn rows<'a>(pages: impl Iterator<Item = &'a str>) -> Vec<Row> {
    let mut bytes = 0;
    pages
        .flat_map(|page| page.split(['\n', '\r']))
        .filter(|line| line.contains(char::is_alphanumeric))
        .take(MAX_ROWS)
        .map(|line| Row::of(repaired(&tidied(line))))
        .take_while(|row| {
            bytes += row.text.len();
            bytes <= MAX_BYTES
        })
        .collect()
}

/// The start of `line` in NFKC, with each column gap as two spaces.
fn tidied(line: &str) -> String {
    let line: String = line
        .trim()
        .chars()
        .take(MAX_ROW_CHARS)
        .nfkc()
        .take(MAX_ROW_CHARS)
        .collect();
    // NFKC splits this Thai vowel, which no keyboard does.
    let line = line.replace("\u{e4d}\u{e32}", "\u{e33}");
    let line = line
        .replace(['\t', '|'], GAP)
        .replace(|c: char| c.is_control() || c == '\u{feff}', "");
    let cells = line
        .split(GAP)
        .map(str::trim)
        .filter(|cell| !cell.is_empty());
    cells.map(close_up).collect::<Vec<_>>().join(GAP)
}

impl Row {
    pub(crate) fn new(line: &str) -> Row {
        Row::of(tidied(line))
    }

    fn of(text: String) -> Row {
        Row {
            marks: lexicon::marks(&text),
            text,
        }
    }

    /// Where each column's text lies.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.text.split(GAP).map(move |cell| {
            let span = start..start + cell.len();
            start = span.end + GAP.len();
            span
        })
    }

    /// The number of the column at a byte offset.
    pub(crate) fn column_at(&self, offset: usize) -> usize {
        self.text[..offset].matches(GAP).count()
    }

    /// The cell at a byte offset.
    pub(crate) fn cell_at(&self, offset: usize) -> Range<usize> {
        self.cells()
            .find(|cell| offset < cell.end)
            .unwrap_or(0..self.text.len())
    }

    /// The cell of this row that heads the text at `offset` in the row below.
    pub(crate) fn cell_above(&self, below: &Row, offset: usize) -> Option<Range<usize>> {
        let (column, columns) = (below.column_at(offset), below.cells().count());
        let cells: Vec<_> = self.cells().collect();
        // Where the rows differ in their number of cells, only the outer ones can be paired.
        if cells.len() == columns || column == 0 {
            cells.get(column).cloned()
        } else if column + 1 == columns {
            cells.last().cloned()
        } else {
            None
        }
    }

    /// The phrases that start within `span`.
    pub(crate) fn marks_in(&self, span: Range<usize>) -> impl DoubleEndedIterator<Item = &Mark> {
        self.marks
            .iter()
            .filter(move |mark| span.contains(&mark.span.start))
    }

    pub(crate) fn has(&self, tag: Tag) -> bool {
        self.marks.iter().any(|mark| mark.tag == tag)
    }

    /// The phrases that name a kind of document, such as "invoice".
    pub(crate) fn titles(&self) -> impl Iterator<Item = (Kind, &Mark)> {
        self.marks.iter().filter_map(|mark| match mark.tag {
            Tag::Cue(Strength::Title, kind) => Some((kind, mark)),
            _ => None,
        })
    }

    /// Whether the text at `offset` is part of a sentence, not a label or heading.
    pub(crate) fn is_prose_at(&self, offset: usize) -> bool {
        word_count(&self.text[self.cell_at(offset)]) > 9
    }
}

/// The number of words, taking two CJK characters as one.
pub(crate) fn word_count(text: &str) -> usize {
    let spaced = text
        .split_whitespace()
        .filter(|word| word.contains(|c: char| c.is_alphabetic() && !lexicon::is_cjk(c)));
    spaced.count()
        + text
            .chars()
            .filter(|&c| lexicon::is_cjk(c))
            .count()
            .div_ceil(2)
}

/// Joins a heading that is set as `I N V O I C E`.
fn close_up(cell: &str) -> String {
    let single_letter =
        |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    if cell.len() > 6 && cell.split(' ').all(single_letter) {
        cell.replace(' ', "")
    } else {
        cell.to_owned()
    }
}
