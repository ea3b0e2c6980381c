//! Documents and slides in Office Open XML and OpenDocument.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::package::Package;
use crate::error::Result;
use crate::text::Lines;
use crate::xml::{self, Step, attribute};
use crate::{Content, Metadata, ReadError};

pub(super) fn read_docx(bytes: &[u8]) -> Result<Content> {
    let mut package = Package::open(bytes)?;
    let mut flow = Flow::default();
    let mut names = package.names();
    names.sort();
    // A letter's sender and account details are often only in its header and footer.
    for prefix in [
        "word/header",
        "word/document",
        "word/footnotes",
        "word/endnotes",
        "word/footer",
    ] {
        for name in names
            .iter()
            .filter(|name| name.starts_with(prefix) && name.ends_with(".xml"))
        {
            flow.add(&package.required_part(name)?, "t")?;
        }
    }
    Ok(flow.finish(properties(&mut package)))
}

pub(super) fn read_pptx(bytes: &[u8]) -> Result<Content> {
    let mut package = Package::open(bytes)?;
    let targets = relations(&mut package, "ppt/presentation.xml")?;
    let mut slides = Vec::new();
    xml::walk(&package.required_part("ppt/presentation.xml")?, |step| {
        if let Step::Open("sldId", tag) = step {
            let ids = tag
                .attributes()
                .flatten()
                .filter(|it| it.key.prefix().is_some());
            slides.extend(ids.filter_map(|id| targets.get(&*id.value)).take(1));
        }
    })?;
    let mut flow = Flow {
        slides: slides.len() as u32,
        ..Flow::default()
    };
    for slide in slides {
        flow.add(&package.required_part(slide)?, "t")?;
        let related = relations(&mut package, slide)?;
        if let Some(notes) = related.values().find(|name| name.contains("notesSlide")) {
            flow.add(&package.part(notes)?.unwrap_or_default(), "t")?;
        }
    }
    Ok(flow.finish(properties(&mut package)))
}

pub(super) fn read_open_document(bytes: &[u8]) -> Result<Content> {
    let mut package = Package::open(bytes)?;
    check_unlocked(&mut package)?;
    let mut flow = Flow::default();
    flow.add(&package.required_part("content.xml")?, "body")?;
    Ok(flow.finish(properties(&mut package)))
}

/// A locked OpenDocument file is an ordinary zip whose manifest says how its parts are encrypted.
pub(super) fn check_unlocked(package: &mut Package) -> Result<()> {
    let manifest = package.part("META-INF/manifest.xml")?.unwrap_or_default();
    if manifest.contains(":encryption-data") {
        Err(ReadError::Locked)
    } else {
        Ok(())
    }
}

/// The title and the authoring program. Damage here does not cost the document its text.
pub(super) fn properties(package: &mut Package) -> Metadata {
    let mut metadata = Metadata::default();
    for name in ["docProps/core.xml", "docProps/app.xml", "meta.xml"] {
        let part = package.part(name).unwrap_or_default().unwrap_or_default();
        let _ = xml::leaves(&part, |path, value| match path {
            [.., "title"] => metadata.title = Some(value.to_owned()),
            [.., "Application" | "generator"] => metadata.software = Some(value.to_owned()),
            _ => {}
        });
    }
    metadata
}

/// The names of the parts that `source` refers to, by id.
fn relations(package: &mut Package, source: &str) -> Result<HashMap<String, String>> {
    let (folder, file) = source.rsplit_once('/').unwrap_or_default();
    let resolve = |target: String| match (target.strip_prefix('/'), target.strip_prefix("../")) {
        (Some(absolute), _) => absolute.to_owned(),
        (_, Some(above)) => format!("{}/{above}", folder.rsplit_once('/').unwrap_or_default().0),
        _ => format!("{folder}/{target}"),
    };
    let mut targets = HashMap::new();
    let part = package
        .part(&format!("{folder}/_rels/{file}.rels"))?
        .unwrap_or_default();
    xml::walk(&part, |step| {
        if let Step::Open("Relationship", tag) = step {
            targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target").map(resolve)));
        }
    })?;
    Ok(targets)
}

/// The text of a document's parts. The three vocabularies barely overlap, so one walk serves all.
#[derive(Default)]
struct Flow {
    lines: Lines,
    heading: Option<String>,
    /// Where the first heading began, and the element whose end closes it.
    open_heading: Option<(usize, &'static str)>,
    slides: u32,
}

/// Tab stops, deleted text, a second copy of a drawing, phonetic guides and comments.
const SKIPPED: [&str; 8] = [
    "tabs",
    "tabLst",
    "del",
    "moveFrom",
    "tracked-changes",
    "Fallback",
    "rPh",
    "annotation",
];

impl Flow {
    /// Adds a part, whose text is what stands inside the elements named `carrier`.
    fn add(&mut self, part: &str, carrier: &str) -> Result<()> {
        let (mut skipped_depth, mut is_carried) = (0, false);
        xml::walk(part, |step| match step {
            Step::Open(name, _) if skipped_depth > 0 || SKIPPED.contains(&name) => {
                skipped_depth += 1
            }
            Step::Close(_) if skipped_depth > 0 => skipped_depth -= 1,
            Step::Open(name, _) if name == carrier => is_carried = true,
            Step::Close(name) if name == carrier => is_carried = false,
            Step::Open(name, tag) => self.open(name, tag),
            Step::Close(name) => self.close(name),
            Step::Text(text) if is_carried && skipped_depth == 0 => self.lines.push(text),
            Step::Text(_) => {}
        })
    }

    fn open(&mut self, name: &str, tag: &BytesStart) {
        match name {
            "tab" | "ptab" => self.lines.gap(),
            "s" => self.lines.push(" "),
            "noBreakHyphen" => self.lines.push("-"),
            "br" | "cr" | "line-break" => self.lines.end_line(),
            "tr" | "table-row" => self.lines.break_row(),
            "page" => self.slides += 1,
            _ => {}
        }
        if self.heading.is_none() && self.open_heading.is_none() {
            self.open_heading = heading_element(name, tag).map(|end| (self.lines.mark(), end));
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "p" | "h" => self.lines.end_line(),
            "tc" | "table-cell" => self.lines.end_cell(),
            "tr" | "table-row" => self.lines.break_row(),
            _ => {}
        }
        if let Some((mark, _)) = self.open_heading.take_if(|(_, end)| *end == name) {
            self.heading = self.lines.since(mark);
        }
    }

    fn finish(self, mut metadata: Metadata) -> Content {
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
