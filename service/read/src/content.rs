//! What reading a file yields.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Metadata, Parsers};

/// What ends each page of a text but the last.
pub const PAGE_BREAK: char = '\u{c}';

/// A document with fewer words of its own is only a frame for what it holds.
const FRAME_WORDS: usize = 30;
const MOST_WRAPPED_DOCUMENTS: usize = 6;
const MOST_WRAPPED_PICTURES: usize = 3;

/// What a file's bytes are, whatever its extension says.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Format {
    /// A PDF, with or without a text layer.
    Pdf,
    /// Pages as they were sent to a printer: XPS.
    Printout,
    /// An electronic book.
    Book,
    /// A word processor's file: docx, doc, odt, rtf, Pages.
    WordProcessor,
    /// A workbook: xlsx, xls, ods, Numbers.
    Workbook,
    /// Slides: pptx, ppt, odp, Keynote.
    Slides,
    /// Separated values.
    Csv,
    /// A bank's export for programs: OFX, QIF, MT940, CAMT.
    Statement,
    /// Plain text.
    Text,
    /// Markdown.
    Markdown,
    /// Text meant for programs: JSON, XML, settings, source code.
    Data,
    /// A saved web page.
    Html,
    /// A mail message.
    Mail,
    /// An iCalendar file.
    Calendar,
    /// A wallet pass.
    Pass,
    /// A picture; [`Metadata::mime`] says of which type.
    Picture,
    /// An archive; its text is its listing.
    Archive,
    /// An installer, package, disk image or executable.
    Program,
    /// Sound.
    Audio,
    /// Film.
    Video,
    /// No bytes at all.
    Empty,
    /// Anything else.
    #[default]
    Unknown,
}

impl Format {
    /// Its name, such as `WordProcessor`. Prompts and the journal hold it, so a renamed variant must keep it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Where one cell of a printed row stands. Lengths are in ten-thousandths of the page's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u32; 6]", into = "[u32; 6]")]
pub struct Cell {
    /// The line of its page's text that holds it, from 0.
    pub line: u32,
    /// Its left edge.
    pub left: u32,
    /// Its right edge.
    pub right: u32,
    /// Its top edge.
    pub top: u32,
    /// The size of its type.
    pub size: u32,
    /// How much OCR doubts its least certain character, in percent. It is 0 for typed text.
    pub doubt: u32,
}

impl Cell {
    /// A cell from its left, right, top and size, in the unit of `page_width`.
    pub fn new(line: usize, lengths: [f64; 4], page_width: f64) -> Self {
        let [left, right, top, size] =
            lengths.map(|length| (10_000.0 * length / page_width).round() as u32);
        [line as u32, left, right, top, size, 0].into()
    }
}

impl From<[u32; 6]> for Cell {
    fn from([line, left, right, top, size, doubt]: [u32; 6]) -> Self {
        Self {
            line,
            left,
            right,
            top,
            size,
            doubt,
        }
    }
}

impl From<Cell> for [u32; 6] {
    fn from(cell: Cell) -> Self {
        [
            cell.line, cell.left, cell.right, cell.top, cell.size, cell.doubt,
        ]
    }
}

/// A file inside another: an attachment, an archive's entry or a pasted picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Member {
    /// What its holder calls it. This is text to show, never a path.
    pub name: String,
    /// Its number among all that its holder has, for a [`Spot`](crate::Spot).
    pub number: u32,
    /// What was read from it.
    pub content: Content,
}

/// Everything that was read from one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Content {
    /// What the bytes are.
    pub format: Format,
    /// Its own text in NFC, a printed row to a line, with a [`PAGE_BREAK`] between pages.
    pub text: String,
    /// What the file says about itself.
    pub metadata: Metadata,
    /// Pages, from 0, that only a picture can tell: scans, pages with a junk text layer, and
    /// the pages of a picture file.
    pub picture_pages: Vec<u32>,
    /// Those that OCR reads before the file is classified: the first three and the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub first_pages: Vec<u32>,
    /// Those that OCR reads afterwards, for search.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub later_pages: Vec<u32>,
    /// The cells of each page that has a fixed layout, in the order of the text.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub layout: BTreeMap<u32, Vec<Cell>>,
    /// The files inside it that gave anything.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
    /// What could not be read, in it or in its members, as sentences for the user.
    pub notes: Vec<String>,
    /// The parsers that it and its members went through. A member has none of its own.
    #[serde(skip_serializing_if = "Parsers::is_empty")]
    pub parsers: Parsers,
}

impl Content {
    /// The text without the [`later_pages`](Self::later_pages), so that it stays the same while they are read.
    pub fn first_text(&self) -> Cow<'_, str> {
        if self.later_pages.is_empty() {
            return Cow::Borrowed(&self.text);
        }
        let pages = self.text.split(PAGE_BREAK).zip(0..).map(|(page, number)| {
            let is_later = self.later_pages.binary_search(&number).is_ok();
            if is_later { "" } else { page }
        });
        Cow::Owned(pages.collect::<Vec<_>>().join("\u{c}"))
    }

    /// The members of which it may be no more than the wrapping.
    pub fn maybe_wrapped(&self) -> Vec<&Member> {
        let is_frame = || {
            self.picture_pages.is_empty() && self.text.split_whitespace().nth(FRAME_WORDS).is_none()
        };
        if self.members.is_empty()
            || !(matches!(self.format, Format::Mail | Format::Archive) || is_frame())
        {
            return Vec::new();
        }
        // Many pictures are an album or a newsletter, and many documents a collection.
        let (pictures, documents): (Vec<_>, Vec<_>) = self
            .members
            .iter()
            .partition(|it| it.content.format == Format::Picture);
        let few = [
            (documents, MOST_WRAPPED_DOCUMENTS),
            (pictures, MOST_WRAPPED_PICTURES),
        ]
        .into_iter();
        few.filter(|(members, most)| members.len() <= *most)
            .flat_map(|(members, _)| members)
            .collect()
    }

    /// The member with these numbers, outermost first. With none, this content itself.
    pub fn member_mut(&mut self, numbers: &[u32]) -> Option<&mut Self> {
        numbers.iter().try_fold(self, |holder, number| {
            let member = holder.members.iter_mut().find(|it| it.number == *number)?;
            Some(&mut member.content)
        })
    }
}
