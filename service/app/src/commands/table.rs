//! Lines up the cells of a report.

use std::io;

use comfy_table::{CellAlignment, Table, presets::NOTHING};

use crate::terminal;

/// Prints a blank line and `rows`. The first `text_columns` are set left, and the rest right.
pub(super) fn print(
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    // Cells are made harmless first, so that their widths are those that are printed.
    let rows = rows
        .into_iter()
        .map(|row| Vec::from_iter(row.iter().map(|cell| terminal::harmless(cell))));
    table.load_style(NOTHING).add_rows(rows);
    for (position, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if position < text_columns {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    terminal::line("")?;
    table
        .lines()
        .try_for_each(|line| terminal::line(line.trim_end()))
}

/// A row of cells, each from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;
