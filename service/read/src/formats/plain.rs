//! Formats that are text already.

use super::{invoice, only_text};
use crate::Content;
use crate::encoding::{decode, decode_markup};
use crate::error::Result;
use crate::job::Job;
use crate::limits::MAX_TEXT_BYTES;
use crate::probe::Probe;
use crate::text::Lines;
use crate::xml;

/// The head may end in the middle of a value.
pub(crate) fn is_json(probe: &Probe) -> bool {
    let values =
        serde_json::Deserializer::from_str(probe.text()).into_iter::<serde::de::IgnoredAny>();
    probe.text().starts_with(['{', '['])
        && values
            .filter_map(|value| value.err())
            .next()
            .is_none_or(|error| error.is_eof())
}

pub(crate) fn is_xml(probe: &Probe) -> bool {
    let (root, attributes) = probe.root();
    !root.is_empty()
        && (probe.text().starts_with("<?xml")
            || attributes.contains("xmlns")
            || probe.ending == "xml")
}

pub(crate) fn is_markdown(probe: &Probe) -> bool {
    let text = probe.text();
    text.starts_with("# ") && (text.contains("\n## ") || text.contains("\n- "))
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    Ok(verbatim(&decode(bytes, None)))
}

fn verbatim(text: &str) -> Content {
    // A little past the limit, so that the cut is noticed and reported.
    only_text(text[..text.ceil_char_boundary(MAX_TEXT_BYTES + 1)].to_owned())
}

pub(crate) fn read_markdown(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut content = read(bytes, job)?;
    let mut in_code = false;
    content.metadata.heading = content.text.lines().find_map(|line| {
        in_code ^= line.starts_with("```");
        let title = line
            .strip_prefix('#')?
            .trim_start_matches('#')
            .strip_prefix(' ')?;
        (!in_code).then(|| title.trim_end_matches([' ', '#']).to_owned())
    });
    Ok(content)
}

/// An invoice becomes `Element: value` lines. Any other XML stays as it is.
pub(crate) fn read_xml(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let text = &decode_markup(bytes);
    let Some(invoice) = invoice::parse(text) else {
        return Ok(verbatim(text));
    };
    let mut lines = Lines::default();
    // The same text has just been walked to its end.
    let _ = xml::leaves(text, |path, value| match path {
        [
            ..,
            "EmbeddedDocumentBinaryObject" | "AttachmentBinaryObject",
        ]
        | [] => {}
        [.., name, "DateTimeString"] | [.., name] => lines.push_field(name, value),
    });
    let mut content = only_text(lines.finish());
    content.metadata.invoice = Some(invoice);
    Ok(content)
}
