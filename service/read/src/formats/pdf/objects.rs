//! What a PDF holds beside its pages: properties, attached files and XFA forms.

use std::collections::{HashSet, VecDeque};

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Object, Stream};

use crate::encoding::decode_markup;
use crate::error::damaged;
use crate::formats::invoice;
use crate::job::Job;
use crate::text::Lines;
use crate::{Invoice, Metadata, xml};

/// Bounds the search for attachments, since their tree may loop.
const MAX_NODES: usize = 64;

pub(super) fn metadata(pdf: &Pdf) -> Metadata {
    let info = pdf.metadata();
    let programs = [&info.creator, &info.producer].into_iter().flatten();
    let mut programs: Vec<String> = programs.map(|name| text_string(name)).collect();
    programs.retain(|name| !name.trim().is_empty());
    programs.dedup();
    Metadata {
        title: info.title.as_deref().map(text_string),
        software: Some(programs.join("; ")),
        ..Metadata::default()
    }
}

/// Unicode with a byte-order mark, or PDFDocEncoding, whose letters are those of Windows-1252.
pub(super) fn text_string(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}

/// The text under `key`, unless it is blank.
pub(super) fn text_at(owner: &Dict, key: &str) -> Option<String> {
    Some(text_string(&owner.get::<object::String>(key)?)).filter(|text| !text.trim().is_empty())
}

fn catalogue(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

pub(super) fn is_portfolio(pdf: &Pdf) -> bool {
    catalogue(pdf).contains_key("Collection")
}

/// The values of an XFA form that has no pages of its own.
pub(super) fn dynamic_form(pdf: &Pdf) -> Option<String> {
    let catalogue = catalogue(pdf);
    catalogue.get::<bool>("NeedsRendering").filter(|it| *it)?;
    let form = catalogue.get::<Dict>("AcroForm")?;
    // One stream, or an array of named ones that make a document together.
    let parts = form.get::<Array>("XFA").unwrap_or_default();
    let streams = parts
        .iter::<Object>()
        .filter_map(Object::into_stream)
        .chain(form.get::<Stream>("XFA"));
    let document: Vec<u8> = streams
        .filter_map(|it| Some(it.decoded().ok()?.into_owned()))
        .flatten()
        .collect();
    let mut lines = Lines::default();
    let _ = xml::leaves(&decode_markup(&document), |path, value| {
        if let [_, "datasets", "data", .., name] = path {
            lines.push_field(name, value);
        }
    });
    Some(lines.finish())
}

/// Offers the attached files, but for an electronic invoice: that is the PDF's own, and is returned.
pub(super) fn offer_attachments(pdf: &Pdf, job: &mut Job) -> Option<Invoice> {
    let (mut invoice, mut seen) = (None, HashSet::new());
    for file in attachments(pdf) {
        let versions = file.get::<Dict>("EF").unwrap_or_default();
        let Some(stream) = versions.get::<Stream>("F").or_else(|| versions.get("UF")) else {
            continue;
        };
        let name = text_at(&file, "UF")
            .or_else(|| text_at(&file, "F"))
            .unwrap_or_default();
        if !seen.insert(stream.obj_id()) {
            continue;
        } else if invoice.is_none() && matches!(&*dz_types::name::ending(&name), "xml" | "") {
            invoice = stream
                .decoded()
                .ok()
                .and_then(|bytes| invoice::parse(&decode_markup(&bytes)));
            if invoice.is_some() {
                continue;
            }
        }
        job.offer(&name, |budget| {
            let bytes = stream.decoded().map_err(damaged)?.into_owned();
            budget.spend(bytes.len() as u64).map(|()| bytes)
        });
    }
    invoice
}

/// The files of the document, and those that are pinned to its pages.
fn attachments(pdf: &Pdf) -> Vec<Dict<'_>> {
    let catalogue = catalogue(pdf);
    let mut files = dictionaries(&catalogue, "AF");
    let tree = catalogue
        .get::<Dict>("Names")
        .and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let mut nodes = VecDeque::from_iter(tree);
    for _ in 0..MAX_NODES {
        let Some(node) = nodes.pop_front() else { break };
        files.extend(dictionaries(&node, "Names"));
        nodes.extend(dictionaries(&node, "Kids"));
    }
    let annotations = pdf
        .pages()
        .iter()
        .flat_map(|page| dictionaries(page.raw(), "Annots"));
    files.extend(annotations.filter_map(|annotation| annotation.get::<Dict>("FS")));
    files
}

/// The dictionaries in an array, whatever else it holds.
pub(super) fn dictionaries<'a>(owner: &Dict<'a>, key: &str) -> Vec<Dict<'a>> {
    let array = owner.get::<Array>(key).unwrap_or_default();
    array
        .iter::<Object>()
        .filter_map(|it| it.into_dict())
        .collect()
}
