//! A file and the files inside it as pages to turn.

use dz_index::Passage;
use dz_read::{Content, Format, PAGE_BREAK, Spot};

use crate::ingest::{
    Record,
    sections::{Section, sections},
};

/// A text with no pages of its own is shown so many bytes at a time.
const SHEET: usize = 6000;
const OPENING: usize = 320;

/// One page, as it is shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// Its place among all, from 1.
    pub number: usize,
    /// The number of pages, those of the members included.
    pub count: usize,
    /// The file inside that it belongs to.
    pub member: Option<String>,
    /// Whether it can be drawn.
    pub has_picture: bool,
    /// Its text.
    pub rows: Vec<Row>,
}

/// A line of a page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The byte of the file's text at which it ends. A passage's offset counts likewise.
    pub end: usize,
    /// Its words.
    pub text: String,
    /// Its left, top, right and bottom on the upright page, in widths of that page.
    pub frame: Option<[f32; 4]>,
}

struct Leaf<'a> {
    section: usize,
    /// The page of that section, from 0.
    page: u32,
    start: usize,
    text: &'a str,
}

pub(super) struct Pages<'a> {
    sections: Vec<Section<'a>>,
    /// Never none.
    leaves: Vec<Leaf<'a>>,
}

fn is_drawn(content: &Content) -> bool {
    matches!(content.format, Format::Pdf | Format::Picture)
}

fn sheets(mut text: &str) -> Vec<&str> {
    let mut sheets = Vec::new();
    while text.len() > SHEET * 3 / 2 {
        let most = &text[..text.floor_char_boundary(SHEET)];
        let (sheet, rest) = text.split_at(
            most.rfind('\n')
                .filter(|at| *at > SHEET / 2)
                .or(most.rfind(' '))
                .map_or(most.len(), |at| at + 1),
        );
        sheets.push(sheet);
        text = rest;
    }
    sheets.push(text);
    sheets
}

impl<'a> Pages<'a> {
    pub(super) fn of(record: &'a Record) -> Self {
        let (sections, mut leaves) = (sections(&record.content), Vec::new());
        for (section, Section { content, start, .. }) in sections.iter().enumerate() {
            let mut texts: Vec<_> = content.text.split(PAGE_BREAK).collect();
            // OCR may not have reached the last pages yet.
            let pictured = content
                .picture_pages
                .last()
                .map_or(0, |last| *last as usize + 1);
            texts.resize(texts.len().max(pictured), "");
            let mut start = *start;
            for (text, page) in texts.into_iter().zip(0..) {
                for text in if is_drawn(content) {
                    vec![text]
                } else {
                    sheets(text)
                } {
                    if is_drawn(content)
                        || !text.trim().is_empty()
                        || sections.len() == 1 && leaves.is_empty()
                    {
                        leaves.push(Leaf {
                            section,
                            page,
                            start,
                            text,
                        });
                    }
                    start += text.len();
                }
                start += usize::from(start < sections[section].start + content.text.len());
            }
        }
        if leaves.is_empty() {
            leaves.push(Leaf {
                section: 0,
                page: 0,
                start: 0,
                text: "",
            });
        }
        Self { sections, leaves }
    }

    pub(super) fn count(&self) -> usize {
        self.leaves.len()
    }

    /// The number of the page that holds this byte of the text.
    pub(super) fn number_at(&self, offset: usize) -> usize {
        let holder = self
            .leaves
            .iter()
            .position(|leaf| offset < leaf.start + leaf.text.len());
        holder.map_or(self.count(), |at| at + 1)
    }

    /// The member that holds this byte, and its own page there, if it has pages.
    pub(super) fn locate(&self, offset: usize) -> (Option<String>, Option<usize>) {
        let leaf = &self.leaves[self.number_at(offset) - 1];
        let Section { name, content, .. } = &self.sections[leaf.section];
        let has_pages = content.format == Format::Pdf || content.text.contains(PAGE_BREAK);
        (name.clone(), has_pages.then_some(leaf.page as usize + 1))
    }

    pub(super) fn opening_of(&self, content: &Content) -> Option<Passage> {
        let leaf = self
            .leaves
            .iter()
            .find(|leaf| std::ptr::eq(self.sections[leaf.section].content, content))?;
        let text = leaf.text[..leaf.text.floor_char_boundary(OPENING)]
            .trim()
            .into();
        Some(Passage {
            offset: leaf.start,
            text,
            marks: Vec::new(),
        })
    }

    /// Where the page of this `number` is drawn from, if it can be.
    pub(super) fn spot(&self, number: usize) -> Option<Spot> {
        let leaf = self.leaves.get(number.checked_sub(1)?)?;
        let Section {
            members, content, ..
        } = &self.sections[leaf.section];
        is_drawn(content).then(|| Spot {
            members: members.clone(),
            page: leaf.page,
        })
    }

    pub(super) fn page(&self, number: usize) -> Option<Page> {
        let leaf = self.leaves.get(number.checked_sub(1)?)?;
        let Section { name, content, .. } = &self.sections[leaf.section];
        let cells = content.layout.get(&leaf.page).filter(|_| is_drawn(content));
        let mut end = leaf.start;
        let rows = leaf
            .text
            .split_inclusive('\n')
            .zip(0..)
            .map(|(text, line)| {
                end += text.len();
                let frames = cells.into_iter().flatten().filter(|cell| cell.line == line);
                let frames =
                    frames.map(|cell| [cell.left, cell.top, cell.right, cell.top + cell.size]);
                let frame = frames.reduce(|a, b| {
                    [
                        a[0].min(b[0]),
                        a[1].min(b[1]),
                        a[2].max(b[2]),
                        a[3].max(b[3]),
                    ]
                });
                Row {
                    end,
                    text: text.trim_end().into(),
                    frame: frame.map(|it| it.map(|length| length as f32 / 10_000.0)),
                }
            });
        Some(Page {
            number,
            count: self.count(),
            member: name.clone(),
            has_picture: is_drawn(content),
            rows: rows.collect(),
        })
    }
}
