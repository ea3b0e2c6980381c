//! A document's text as printed rows, with the known phrases in each.

use std::{collections::BTreeMap, ops::Range};

use dz_read::Cell;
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
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Its text in NFKC, with each column gap as two spaces.
    pub(crate) text: String,
    pub(crate) marks: Vec<Mark>,
    pub(crate) page: u32,
    /// Where each of its cells stands, if its page has a fixed layout.
    places: Vec<Cell>,
}

/// The first rows of some numbered pages. Any text may once have been through OCR, so all of it is repaired.
pub(crate) fn rows<'a>(
    pages: impl Iterator<Item = (u32, &'a str)>,
    layout: &BTreeMap<u32, Vec<Cell>>,
) -> Vec<Row> {
    let mut bytes = 0;
    pages
        .flat_map(|(page, text)| {
            (0..)
                .zip(text.split(['\n', '\r']))
                .map(move |line| (page, line))
        })
        .filter(|(_, (_, line))| line.contains(char::is_alphanumeric))
        .take(MAX_ROWS)
        .map(|(page, (number, line))| {
            let cells = layout.get(&page).map_or(&[][..], Vec::as_slice);
            let own = cells.partition_point(|cell| cell.line < number)
                ..cells.partition_point(|cell| cell.line <= number);
            Row::of(repaired(&tidied(line))).placed(page, cells.get(own).unwrap_or_default())
        })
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
            page: 0,
            places: Vec::new(),
        }
    }

    /// The same on a `page`, where its line has these `cells`.
    fn placed(mut self, page: u32, cells: &[Cell]) -> Row {
        self.page = page;
        self.places = match cells {
            _ if cells.len() == self.cells().count() => cells.to_vec(),
            [] => Vec::new(),
            // Tidying has joined or parted some, so each gets its share of the line.
            [first, ..] => {
                let most = |of: fn(&Cell) -> u32| cells.iter().map(of).max().unwrap_or_default();
                let width = most(|cell| cell.right).saturating_sub(first.left) as usize;
                let edge = |at: usize| first.left + (width * at / self.text.len().max(1)) as u32;
                let (size, doubt) = (most(|cell| cell.size), most(|cell| cell.doubt));
                let share = |span: Range<usize>| Cell {
                    left: edge(span.start),
                    right: edge(span.end),
                    size,
                    doubt,
                    ..*first
                };
                self.cells().map(share).collect()
            }
        };
        self
    }

    /// Its cells that start left of `edge`.
    pub(crate) fn left_of(&self, edge: u32) -> Option<Row> {
        let count = self
            .places
            .iter()
            .take_while(|place| place.left < edge)
            .count();
        let end = self.cells().take(count).last()?.end;
        Some(Row::of(self.text[..end].into()).placed(self.page, &self.places[..count]))
    }

    pub(crate) fn places(&self) -> &[Cell] {
        &self.places
    }

    pub(crate) fn place_at(&self, offset: usize) -> Option<&Cell> {
        self.places.get(self.column_at(offset))
    }

    /// How much OCR doubts the cell at a byte offset, from 0 to 1.
    pub(crate) fn doubt_at(&self, offset: usize) -> f32 {
        self.place_at(offset)
            .map_or(0.0, |place| place.doubt as f32 / 100.0)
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

    /// The cell of this row that shares a column with the text at `offset` in `other`.
    pub(crate) fn cell_in_line_with(&self, other: &Row, offset: usize) -> Option<Range<usize>> {
        let (column, columns) = (other.column_at(offset), other.cells().count());
        let cells: Vec<_> = self.cells().collect();
        if let Some(place) = other.place_at(offset).filter(|_| !self.places.is_empty()) {
            let overlap = |its: &Cell| {
                its.right
                    .min(place.right)
                    .saturating_sub(its.left.max(place.left))
            };
            let best = self
                .places
                .iter()
                .map(overlap)
                .zip(&cells)
                .max_by_key(|(overlap, _)| *overlap)?;
            // A heading set to the left may clear its figures, which are set to the right.
            let is_table = cells.len() == columns && columns > 1;
            return if best.0 > 0 {
                Some(best.1.clone())
            } else {
                cells.get(column).filter(|_| is_table).cloned()
            };
        }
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

    /// Whether a phrase with this `tag` starts within `span`.
    pub(crate) fn has_in(&self, span: &Range<usize>, tag: Tag) -> bool {
        self.marks_in(span.clone()).any(|mark| mark.tag == tag)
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
