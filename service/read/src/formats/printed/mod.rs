//! From glyphs at fixed places to pages of text: what PDF and XPS have in common.

mod direction;
mod hyphens;
mod layout;
mod words;

use hayro::kurbo::Point;

use crate::job::Job;
use crate::limits::MAX_TEXT_BYTES;
use crate::text::COLUMN_GAP;
use crate::{Cell, Content, Metadata, PAGE_BREAK};
pub(super) use direction::is_right_to_left;
use layout::Row;

/// The layout is kept until it has this many cells, which is more than a file is judged by.
const MOST_CELLS: usize = 4000;

/// A glyph on the page as it is shown, measured from the top left corner.
pub(super) struct Glyph {
    /// In the order of reading. The replacement character if the font does not say.
    pub(super) text: String,
    pub(super) origin: Point,
    /// The direction of writing, in radians.
    pub(super) angle: f64,
    pub(super) width: f64,
    pub(super) size: f64,
}

/// One page's rows, in the order of reading.
pub(super) struct Page {
    rows: Vec<Row>,
    heading: Option<String>,
    pub(super) text: String,
}

impl Page {
    pub(super) fn compose(glyphs: &[Glyph]) -> Self {
        let mut directions = layout::rows(glyphs);
        directions
            .iter_mut()
            .flatten()
            .for_each(direction::put_in_reading_order);
        let heading = directions.first().and_then(|body| layout::heading(body));
        directions.iter_mut().for_each(hyphens::rejoin);
        let rows: Vec<Row> = directions.into_iter().flatten().collect();
        let line = |row: &Row| {
            row.iter()
                .map(|cell| &*cell.text)
                .collect::<Vec<_>>()
                .join(COLUMN_GAP)
        };
        let text = rows.iter().map(line).collect::<Vec<_>>().join("\n");
        Self {
            rows,
            heading,
            text,
        }
    }
}

/// Gathers a document's pages.
#[derive(Default)]
pub(super) struct Pages {
    content: Content,
    heading: Option<String>,
    begun: u32,
    cells: usize,
}

impl Pages {
    /// Begins the next page and gives its number, unless the text is full or time is short.
    pub(super) fn begin(&mut self, job: &Job) -> Option<u32> {
        let number = self.begun;
        if self.content.text.len() > MAX_TEXT_BYTES {
            return None;
        } else if number > 0 && job.is_over() {
            self.content
                .notes
                .push(format!("There was time for only the first {number} pages."));
            return None;
        } else if number > 0 {
            self.content.text.push(PAGE_BREAK);
        }
        self.begun += 1;
        Some(number)
    }

    /// Fills the page that was begun, which is this `width`.
    pub(super) fn print(&mut self, page: Page, width: f64) {
        self.content.text.push_str(&without_unmapped(&page.text));
        if self.begun == 1 {
            self.heading = page.heading.as_deref().map(without_unmapped);
        }
        let cells = page.rows.iter().enumerate().flat_map(|(line, row)| {
            let place = |it: &words::Phrase| [it.left, it.right, it.baseline - it.size, it.size];
            row.iter()
                .map(move |cell| Cell::new(line, place(cell), width))
        });
        let cells: Vec<_> = cells.take(MOST_CELLS - self.cells).collect();
        self.cells += cells.len();
        if !cells.is_empty() {
            self.content.layout.insert(self.begun - 1, cells);
        }
    }

    /// Adds a line that is not printed to the end of the page.
    pub(super) fn append(&mut self, line: &str) {
        let text = &mut self.content.text;
        if !text.is_empty() && !text.ends_with(PAGE_BREAK) {
            text.push('\n');
        }
        text.push_str(&line.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    pub(super) fn finish(self, metadata: Metadata) -> Content {
        Content {
            metadata: Metadata {
                heading: self.heading,
                ..metadata
            },
            ..self.content
        }
    }
}

/// On a readable page, the few glyphs without a meaning are bullets, tabs and ornaments.
fn without_unmapped(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for part in text.split(char::REPLACEMENT_CHARACTER) {
        if kept.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric) {
            kept.push(' ');
        }
        kept.push_str(part);
    }
    kept
}
