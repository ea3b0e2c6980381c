//! Pages, Numbers and Keynote: their text where it can be had, and else their preview.
//!
//! Since 2013 they are zips of `.iwa` parts: protocol buffers in Snappy blocks. Apple publishes no
//! schema, so only the few messages that hold text are known here.

use prost::Message;

use super::flow::Flow;
use crate::budget::Budget;
use crate::error::{Result, damaged};
use crate::formats::package::Package;
use crate::job::Job;
use crate::probe::Probe;
use crate::{Content, Metadata, ReadError};

const PDF_PREVIEW: &str = "QuickLook/Preview.pdf";
const PICTURE_PREVIEWS: [&str; 2] = ["preview.jpg", "QuickLook/Thumbnail.jpg"];
const TEXT_TYPES: [u32; 2] = [2001, 2005];
const TABLE_TYPES: [u32; 2] = [6005, 6201];

pub(crate) fn is_it(probe: &Probe) -> bool {
    let is_named = matches!(&*probe.ending, "pages" | "numbers" | "key");
    probe.is_zip()
        && (probe.holds("Index/Document.iwa")
            || probe.holds("buildVersionHistory.plist")
            || is_named
                && (!probe.knows_directory()
                    || probe.holds_ending(&["Index.zip", "index.xml", ".iwa"])))
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = Package::open(bytes, &job.budget)?;
    // A bundle that was zipped has its own folder around everything.
    let names = package.names();
    let find = |end: &str| {
        names
            .iter()
            .find(|name| *name == end || name.ends_with(&format!("/{end}")))
    };
    if find(".iwph").or(find(".iwpv2")).is_some() {
        return Err(ReadError::Locked);
    }
    let mut texts = Texts::default();
    if let Some(name) = find("Index.zip") {
        let index = package.load(name, &job.budget)?;
        texts.add_parts(&mut Package::open(&index, &job.budget)?, &job.budget)?;
    } else if let Some(name) = find("index.xml").or(find("index.apxl")) {
        texts.flow.also_skipped = &[
            "stylesheet",
            "section-prototypes",
            "theme-list",
            "ghost-text",
        ];
        let index = package.required_part(name)?;
        texts.flow.add(&index, &["p"])?;
        // A template's sample text comes last, so that it never passes for the heading.
        texts.flow.also_skipped = &[];
        texts.flow.add(&index, &["ghost-text"])?;
        texts.has_tables = true;
    } else {
        texts.add_parts(&mut package, &job.budget)?;
    }

    let mut content = texts.flow.finish(Metadata::default());
    if content.text.is_empty() || texts.has_tables {
        if let Some(name) = find(PDF_PREVIEW) {
            job.offer("preview.pdf", |budget| package.load(name, budget));
            return Ok(content);
        } else if let Some(name) = PICTURE_PREVIEWS.into_iter().find_map(find) {
            job.offer("preview.jpg", |budget| package.load(name, budget));
        }
        content
            .notes
            .push("Figures in tables are read only where its preview shows them.".into());
    }
    Ok(content)
}

#[derive(Default)]
struct Texts {
    flow: Flow,
    /// Whether there may be cells, whose figures are kept apart from all text.
    has_tables: bool,
}

impl Texts {
    fn add_parts(&mut self, package: &mut Package, budget: &Budget) -> Result<()> {
        // Masters hold only sample text.
        let is_sample = |name: &str| {
            ["MasterSlide", "TemplateSlide"]
                .iter()
                .any(|it| name.contains(it))
        };
        for name in package.names_where(|name| name.ends_with(".iwa") && !is_sample(name)) {
            self.add_objects(&unpack(&package.load(&name, budget)?, budget)?)?;
        }
        Ok(())
    }

    /// Each object is a header, and then the messages that the header lists.
    fn add_objects(&mut self, mut rest: &[u8]) -> Result<()> {
        while !rest.is_empty() {
            for info in Header::decode_length_delimited(&mut rest)
                .map_err(damaged)?
                .messages
            {
                let message = rest
                    .split_off(..info.length as usize)
                    .ok_or(ReadError::Damaged)?;
                let mut texts = Vec::new();
                if TEXT_TYPES.contains(&info.kind) {
                    texts = Storage::decode(message).unwrap_or_default().texts;
                } else if TABLE_TYPES.contains(&info.kind) {
                    let entries = TableList::decode(message).unwrap_or_default().entries;
                    texts.extend(entries.into_iter().filter_map(|entry| entry.text));
                    self.has_tables |= !texts.is_empty();
                }
                for text in texts {
                    // This stands where a picture or a table is anchored.
                    self.flow.lines.push_rows(&text.replace('\u{fffc}', " "));
                }
            }
        }
        Ok(())
    }
}

/// Each block is a zero, a length of three bytes, and raw Snappy.
fn unpack(mut part: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    while let Some(([0, a, b, c], rest)) = part.split_first_chunk() {
        let length = u32::from_le_bytes([*a, *b, *c, 0]) as usize;
        let block;
        (block, part) = rest.split_at_checked(length).ok_or(ReadError::Damaged)?;
        budget.spend(snap::raw::decompress_len(block).map_err(damaged)? as u64)?;
        unpacked.extend(
            snap::raw::Decoder::new()
                .decompress_vec(block)
                .map_err(damaged)?,
        );
    }
    Ok(unpacked)
}

#[derive(Message)]
struct Header {
    #[prost(message, repeated, tag = "2")]
    messages: Vec<MessageInfo>,
}

#[derive(Message)]
struct MessageInfo {
    #[prost(uint32, tag = "1")]
    kind: u32,
    #[prost(uint32, tag = "3")]
    length: u32,
}

#[derive(Message)]
struct Storage {
    #[prost(string, repeated, tag = "3")]
    texts: Vec<String>,
}

#[derive(Message)]
struct TableList {
    #[prost(message, repeated, tag = "3")]
    entries: Vec<TableEntry>,
}

#[derive(Message)]
struct TableEntry {
    #[prost(string, optional, tag = "3")]
    text: Option<String>,
}
