//! What a PDF holds beside its pages: properties and an embedded invoice.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Stream};

use crate::formats::invoice;
use crate::text::decode;
use crate::{Invoice, Metadata};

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
        invoice: embedded_invoice(pdf),
        ..Metadata::default()
    }
}

/// Unicode with a byte-order mark, or PDFDocEncoding, whose letters are those of Windows-1252.
pub(super) fn text_string(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}

fn embedded_invoice(pdf: &Pdf) -> Option<Invoice> {
    let catalogue: Dict = pdf.xref().get(pdf.xref().root_id())?;
    let mut files = dictionaries(&catalogue, "AF");
    let tree = catalogue
        .get::<Dict>("Names")
        .and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let mut nodes = Vec::from_iter(tree);
    for _ in 0..MAX_NODES {
        let Some(node) = nodes.pop() else { break };
        files.extend(dictionaries(&node, "Names"));
        nodes.extend(dictionaries(&node, "Kids"));
    }
    files.iter().take(MAX_NODES).find_map(|file| {
        let versions: Dict = file.get("EF")?;
        let stream: Stream = versions.get("F").or_else(|| versions.get("UF"))?;
        invoice::parse(&decode(&stream.decoded().ok()?))
    })
}

/// The dictionaries in an array, whatever else it holds.
fn dictionaries<'a>(owner: &Dict<'a>, key: &str) -> Vec<Dict<'a>> {
    let array = owner.get::<Array>(key).unwrap_or_default();
    array
        .iter::<hayro::hayro_syntax::object::Object>()
        .filter_map(|it| it.into_dict())
        .collect()
}
