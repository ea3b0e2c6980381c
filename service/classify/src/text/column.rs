//! Walking up and down a column of cells, past the rows that only other columns use.

use std::ops::Range;

use super::row::Row;

/// How many rows are looked at.
const REACH: usize = 10;
/// A gap of this many times the type's size ends a block.
const BLOCK_GAP: u32 = 4;

/// One cell of a document.
#[derive(Clone)]
pub(crate) struct Cell<'a> {
    pub(crate) index: usize,
    pub(crate) row: &'a Row,
    pub(crate) span: Range<usize>,
}

impl<'a> Cell<'a> {
    pub(crate) fn at(rows: &'a [Row], index: usize, offset: usize) -> Self {
        let row = &rows[index];
        Self {
            index,
            row,
            span: row.cell_at(offset),
        }
    }

    pub(crate) fn text(&self) -> &'a str {
        &self.row.text[self.span.clone()]
    }

    pub(crate) fn place(&self) -> Option<&'a dz_read::Cell> {
        self.row.place_at(self.span.start)
    }

    /// The cells above it in its block, nearest first.
    pub(crate) fn above(&self, rows: &'a [Row]) -> impl Iterator<Item = Self> + use<'a> {
        self.walk(rows, (self.index.saturating_sub(REACH)..self.index).rev())
    }

    /// The cells below it in its block, nearest first.
    pub(crate) fn below(&self, rows: &'a [Row]) -> impl Iterator<Item = Self> + use<'a> {
        self.walk(rows, self.index + 1..rows.len().min(self.index + 1 + REACH))
    }

    fn walk<I: Iterator<Item = usize>>(
        &self,
        rows: &'a [Row],
        indices: I,
    ) -> impl Iterator<Item = Self> + use<'a, I> {
        let (row, offset, mut last) = (self.row, self.span.start, self.place());
        indices
            .take_while(move |&index| rows[index].page == row.page)
            .filter_map(move |index| {
                let span = rows[index].cell_in_line_with(row, offset)?;
                Some(Self {
                    index,
                    row: &rows[index],
                    span,
                })
            })
            .take_while(move |cell| {
                let pair = std::mem::replace(&mut last, cell.place()).zip(cell.place());
                pair.is_none_or(|(a, b)| {
                    a.top.abs_diff(b.top) <= BLOCK_GAP.saturating_mul(a.size.max(b.size))
                })
            })
    }
}
