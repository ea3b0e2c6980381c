//! OpenDocument texts, drawings and slides, and what a workbook holds beside its cells.

use std::collections::HashSet;

use super::flow::Flow;
use super::properties;
use crate::error::Result;
use crate::formats::package::Package;
use crate::job::Job;
use crate::{Content, Metadata, ReadError};

const HEADERS: &[&str] = &["header", "header-first", "header-left"];
const FOOTERS: &[&str] = &["footer", "footer-first", "footer-left"];
/// In a page's margins, these hold a sample in place of their value.
const FIELDS: &[&str] = &[
    "date",
    "page-count",
    "page-number",
    "sheet-name",
    "time",
    "title",
];

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = open(bytes, job)?;
    let styles = package.part("styles.xml")?.unwrap_or_default();
    let mut flow = Flow::default();
    flow.lines.push_rows(&margin(&styles, HEADERS));
    flow.add(&package.required_part("content.xml")?, &["body"])?;
    flow.lines.push_rows(&margin(&styles, FOOTERS));
    package.offer_all_in(&["Pictures/"], job);
    Ok(flow.finish(properties(&mut package)))
}

/// A workbook's text boxes, comments, headers and footers. Its pictures are offered.
pub(super) fn beside_cells(package: &mut Package, job: &mut Job) -> Result<String> {
    let mut flow = Flow::default();
    flow.add(
        &package.required_part("content.xml")?,
        &["annotation", "text-box", "custom-shape"],
    )?;
    let styles = package.part("styles.xml")?.unwrap_or_default();
    flow.lines
        .push_rows(&margin(&styles, &[HEADERS, FOOTERS].concat()));
    package.offer_all_in(&["Pictures/"], job);
    Ok(flow.finish(Metadata::default()).text)
}

/// A locked file is an ordinary zip whose manifest says how its parts are encrypted.
pub(super) fn open<'a>(bytes: &'a [u8], job: &Job) -> Result<Package<'a>> {
    let mut package = Package::open(bytes, &job.budget)?;
    let manifest = package.part("META-INF/manifest.xml")?.unwrap_or_default();
    if manifest.contains(":encryption-data") {
        Err(ReadError::Locked)
    } else {
        Ok(package)
    }
}

/// The lines of these `margins`, each once, though every style of page repeats them.
fn margin(styles: &str, margins: &[&str]) -> String {
    let mut flow = Flow::default();
    flow.also_skipped = FIELDS;
    // Damaged styles do not cost the document its text.
    let _ = flow.add(styles, margins);
    let (text, mut seen) = (flow.lines.finish(), HashSet::new());
    let lines = text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric) && seen.insert(*line));
    lines.collect::<Vec<_>>().join("\n")
}
