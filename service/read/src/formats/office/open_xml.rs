//! Documents and slides in Office Open XML, and what a workbook holds beside its cells.

use super::flow::Flow;
use super::properties;
use crate::Content;
use crate::error::Result;
use crate::formats::package::{Package, resolve};
use crate::job::Job;
use crate::xml::{self, Step, attribute};

/// A run's text, and the text of a comment in a deck or in a thread.
const CARRIERS: &[&str] = &["t", "text"];

pub(crate) fn read_docx(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = Package::open(bytes, &job.budget)?;
    let mut flow = Flow::default();
    for body in xml_parts(&package, "word/document") {
        for chunk in relations(&mut package, &body)?
            .into_iter()
            .filter(|it| it.kind == "aFChunk")
        {
            let text = job.inlay(&chunk.target, |budget| package.load(&chunk.target, budget));
            flow.inlays.insert(chunk.id, text);
        }
    }
    // A letter's sender and account details are often only in its header and footer.
    let parts = [
        "header",
        "document",
        "diagrams/data",
        "charts/chart",
        "footnotes",
        "endnotes",
        "footer",
        "comments",
    ];
    add_parts(&mut flow, &mut package, "word", &parts)?;
    package.offer_all_in(&["word/media/", "word/embeddings/", "media/"], job);
    Ok(flow.finish(properties(&mut package)))
}

pub(crate) fn read_pptx(bytes: &[u8], job: &mut Job) -> Result<Content> {
    const DECK: &str = "ppt/presentation.xml";
    let mut package = Package::open(bytes, &job.budget)?;
    let targets: std::collections::HashMap<_, _> = (relations(&mut package, DECK)?.into_iter())
        .map(|it| (it.id, it.target))
        .collect();
    let mut slides = Vec::new();
    xml::walk(&package.required_part(DECK)?, |step| {
        if let Step::Open("sldId", tag) = step {
            let ids = tag
                .attributes()
                .flatten()
                .filter(|it| it.key.prefix().is_some());
            slides.extend(ids.filter_map(|id| targets.get(&*id.value)).take(1));
        }
    })?;
    let mut flow = Flow::default();
    flow.slides = slides.len() as u32;
    for slide in slides {
        flow.add(&package.required_part(slide)?, CARRIERS)?;
        let related = relations(&mut package, slide)?;
        for kind in ["diagramData", "chart", "notesSlide", "comments"] {
            for part in related.iter().filter(|it| it.kind == kind) {
                flow.add(&package.part(&part.target)?.unwrap_or_default(), CARRIERS)?;
            }
        }
    }
    package.offer_all_in(&["ppt/media/", "ppt/embeddings/"], job);
    Ok(flow.finish(properties(&mut package)))
}

/// A workbook's text boxes, diagrams and comments. Its pictures are offered.
pub(super) fn beside_cells(package: &mut Package, job: &mut Job) -> Result<String> {
    let mut flow = Flow::default();
    let parts = [
        "drawings/drawing",
        "diagrams/data",
        "charts/chart",
        "comments",
    ];
    add_parts(&mut flow, package, "xl", &parts)?;
    package.offer_all_in(&["xl/media/", "xl/embeddings/"], job);
    Ok(flow.lines.finish())
}

/// Adds the parts in `folder` whose names have one of these `starts`, in that order.
fn add_parts(flow: &mut Flow, package: &mut Package, folder: &str, starts: &[&str]) -> Result<()> {
    for start in starts {
        for name in xml_parts(package, &format!("{folder}/{start}")) {
            flow.add(&package.required_part(&name)?, CARRIERS)?;
        }
    }
    Ok(())
}

fn xml_parts(package: &Package, start: &str) -> Vec<String> {
    package.names_where(|name| name.starts_with(start) && name.ends_with(".xml"))
}

/// A link from one part to another.
struct Relation {
    id: String,
    /// The last word of its type.
    kind: String,
    target: String,
}

fn relations(package: &mut Package, source: &str) -> Result<Vec<Relation>> {
    let (folder, file) = source.rsplit_once('/').unwrap_or_default();
    let part = package.part(&format!("{folder}/_rels/{file}.rels"))?;
    let mut relations = Vec::new();
    xml::walk(&part.unwrap_or_default(), |step| {
        if let Step::Open("Relationship", tag) = step {
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|it| attribute(tag, it).unwrap_or_default());
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            relations.push(Relation {
                id,
                kind,
                target: resolve(source, &target),
            });
        }
    })?;
    Ok(relations)
}
