//! The text of a document's XML parts. The vocabularies barely overlap, so one walk serves all.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use crate::error::Result;
use crate::text::Lines;
use crate::xml::{self, Step, attribute};
use crate::{Content, Metadata};

/// Tab stops, deleted text, a second copy of a drawing, phonetic guides, pictures as base64, and
/// who made a comment when.
const SKIPPED: [&str; 10] = [
    "tabs",
    "tabLst",
    "del",
    "moveFrom",
    "tracked-changes",
    "Fallback",
    "rPh",
    "binary-data",
    "creator",
    "creator-initials",
];

#[derive(Default)]
pub(super) struct Flow {
    pub(super) lines: Lines,
    pub(super) slides: u32,
    /// The text that stands in for each `altChunk`, by its id.
    pub(super) inlays: HashMap<String, String>,
    /// More elements to leave out.
    pub(super) also_skipped: &'static [&'static str],
    /// An OpenDocument comment stands in the middle of a sentence, so comments are gathered apart.
    /// While one is open, this and `lines` change places.
    comments: Lines,
    in_comment: bool,
    is_raised: bool,
    heading: Option<String>,
    /// Where the first heading began, and the element whose end closes it.
    open_heading: Option<(usize, &'static str)>,
}

impl Flow {
    /// Adds a part, whose text is what stands inside the elements named as `carriers`.
    pub(super) fn add(&mut self, part: &str, carriers: &[&str]) -> Result<()> {
        let (mut skipped_depth, mut carried_depth) = (0, 0);
        let outcome = xml::walk(part, |step| match step {
            Step::Open(name, _) if skipped_depth > 0 || self.skips(name) => skipped_depth += 1,
            Step::Close(_) if skipped_depth > 0 => skipped_depth -= 1,
            Step::Open(name, tag) => {
                carried_depth += i32::from(carriers.contains(&name));
                self.open(name, tag);
            }
            Step::Close(name) => {
                carried_depth -= i32::from(carriers.contains(&name));
                self.close(name);
            }
            Step::Text(_) if carried_depth <= 0 || skipped_depth > 0 => {}
            Step::Text(text) if self.is_raised => self.lines.push_raised(text),
            Step::Text(text) => self.lines.push(text),
        });
        self.set_in_comment(false);
        self.lines.break_row();
        outcome
    }

    fn skips(&self, name: &str) -> bool {
        SKIPPED.contains(&name)
            || self.also_skipped.contains(&name)
            || self.in_comment && matches!(name, "date" | "date-string")
    }

    fn set_in_comment(&mut self, in_comment: bool) {
        if std::mem::replace(&mut self.in_comment, in_comment) != in_comment {
            std::mem::swap(&mut self.lines, &mut self.comments);
        }
    }

    fn open(&mut self, name: &str, tag: &BytesStart) {
        match name {
            "tab" | "ptab" => self.lines.gap(),
            "s" => self.lines.push(" "),
            "noBreakHyphen" => self.lines.push("-"),
            "br" | "cr" | "line-break" | "txbxContent" | "text-box" | "region-center"
            | "region-right" => self.lines.end_line(),
            "tr" | "table-row" => self.lines.break_row(),
            "page" => self.slides += 1,
            "annotation" => self.set_in_comment(true),
            "vertAlign" => self.is_raised = attribute(tag, "val").as_deref() == Some("superscript"),
            "altChunk" => {
                let text = attribute(tag, "id").and_then(|id| self.inlays.remove(&id));
                self.lines.push_rows(&text.unwrap_or_default());
            }
            _ => {}
        }
        if self.heading.is_none() && self.open_heading.is_none() && !self.in_comment {
            self.open_heading = heading_element(name, tag).map(|end| (self.lines.mark(), end));
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "p" | "h" | "comment" | "cm" | "threadedComment" => self.lines.end_line(),
            "tc" | "table-cell" => self.lines.end_cell(),
            "tr" | "table-row" => self.lines.break_row(),
            "annotation" => self.set_in_comment(false),
            "r" => self.is_raised = false,
            _ => {}
        }
        let in_comment = self.in_comment;
        if let Some((mark, _)) = self
            .open_heading
            .take_if(|(_, end)| *end == name && !in_comment)
        {
            self.heading = self.lines.since(mark);
        }
    }

    pub(super) fn finish(mut self, mut metadata: Metadata) -> Content {
        self.lines.push_rows(&self.comments.finish());
        metadata.heading = self.heading;
        metadata.pages = Some(self.slides).filter(|slides| *slides > 0);
        Content {
            text: self.lines.finish(),
            metadata,
            ..Content::default()
        }
    }
}

/// The element that holds a heading, if this tag marks one.
fn heading_element(name: &str, tag: &BytesStart) -> Option<&'static str> {
    let (key, element) = match name {
        "h" => return Some("h"),
        "pStyle" => ("val", "p"),
        "p" => ("style-name", "p"),
        "ph" => ("type", "sp"),
        "frame" => ("class", "frame"),
        _ => return None,
    };
    let style = attribute(tag, key)?.to_ascii_lowercase();
    (matches!(&*style, "title" | "ctrtitle") || style.starts_with("heading")).then_some(element)
}
