//! Formats that are text already.

use super::{invoice, only_text};
use crate::Content;
use crate::error::Result;
use crate::limits::MAX_TEXT_BYTES;
use crate::text::Lines;
use crate::xml::{self, Step};

pub(super) fn read(text: &str) -> Content {
    // A little past the limit, so that the cut is noticed and reported.
    only_text(text[..text.ceil_char_boundary(MAX_TEXT_BYTES + 1)].to_owned())
}

pub(super) fn read_markdown(text: &str) -> Content {
    let mut content = read(text);
    let mut in_code = false;
    content.metadata.heading = content.text.lines().find_map(|line| {
        in_code ^= line.starts_with("```");
        let title = line
            .strip_prefix('#')?
            .trim_start_matches('#')
            .strip_prefix(' ')?;
        (!in_code).then(|| title.trim_end_matches([' ', '#']).to_owned())
    });
    content
}

/// An invoice becomes `Element: value` lines. Any other XML stays as it is.
pub(super) fn read_xml(text: &str) -> Content {
    let Some(invoice) = invoice::parse(text) else {
        return read(text);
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
    content
}

/// The words in a drawing, which is not rendered.
pub(super) fn read_svg(text: &str) -> Result<Content> {
    let mut lines = Lines::default();
    let (mut depth, mut start, mut title) = (0, None, None);
    xml::walk(text, |step| match step {
        Step::Open(name, _) => {
            depth += 1;
            if start.is_none() && matches!(name, "text" | "title" | "desc" | "foreignObject") {
                start = Some((depth, lines.mark()));
            } else if name == "tspan" {
                lines.push(" ");
            }
        }
        Step::Text(words) if start.is_some() => lines.push(words),
        Step::Text(_) => {}
        Step::Close(name) => {
            if let Some((_, mark)) = start.take_if(|(opened_at, _)| *opened_at == depth) {
                // Deeper titles name the drawing's parts.
                if name == "title" && depth == 2 {
                    title = lines.since(mark);
                }
                lines.end_line();
            }
            depth -= 1;
        }
    })?;
    let mut content = only_text(lines.finish());
    content.metadata.title = title;
    Ok(content)
}
