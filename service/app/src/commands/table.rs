//! Lines up the cells of a report.

use std::io;

use crate::terminal;

/// Prints a blank line and `rows`. The first `text_columns` are set left, and the rest right.
pub(super) fn print(
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| width(cell))
            .max()
    };
    let widths: Vec<_> = (0..columns).filter_map(widest).collect();
    terminal::line("")?;
    for row in &rows {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(column, (cell, widest))| {
                let gap = " ".repeat(widest - width(cell));
                if column < text_columns {
                    format!("{cell}{gap}")
                } else {
                    format!("{gap}{cell}")
                }
            });
        terminal::line(cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// A row of cells, each from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

fn width(cell: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(cell)
}
