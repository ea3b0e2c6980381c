//! The parsers, and the choice between them. All of this runs in the worker.

mod archive;
mod calendar;
mod compound;
mod html;
mod invoice;
mod mail;
mod office;
mod package;
mod pass;
mod pdf;
mod picture;
mod picture_tags;
mod plain;
mod rtf;
pub(crate) mod separated;
mod workbook;

use crate::error::Result;
use crate::limits::MAX_TEXT_BYTES;
use crate::sniff::container::{COMPOUND_SIGNATURE, ZIP_SIGNATURE};
use crate::sniff::{FileType, mime, sniff};
use crate::text::{decode, label, tidy};
use crate::{Content, Format, Want};
use package::Package;

/// Reads a file in this process.
pub(crate) fn read(bytes: &[u8], name: &str, want: Want) -> Result<Content> {
    let (format, mime) = file_type(bytes, name)?;
    let mut content = match (format, mime) {
        (Format::Pdf, _) => pdf::read(bytes, want)?,
        (_, mime::DOCX) => office::read_docx(bytes)?,
        (_, mime::PPTX) => office::read_pptx(bytes)?,
        (_, mime::ODT | mime::ODP) => office::read_open_document(bytes)?,
        (_, mime::RTF) => rtf::read(bytes),
        (Format::WordProcessor | Format::Slides, _) => {
            only_note("The text of Office 97-2003 documents and slides is not read.")
        }
        (Format::Workbook, _) => workbook::read(bytes, mime)?,
        (_, mime::SVG) => plain::read_svg(&decode(bytes))?,
        (_, mime::XML) => plain::read_xml(&decode(bytes)),
        (Format::Csv, _) => separated::read(&decode(bytes)),
        (Format::Markdown, _) => plain::read_markdown(&decode(bytes)),
        (Format::Text | Format::Data, _) => plain::read(&decode(bytes)),
        (Format::Html, _) => html::read(&decode(bytes)),
        (Format::Calendar, _) => calendar::read(&decode(bytes))?,
        (Format::Mail, _) => mail::read(bytes)?,
        (Format::Pass, _) => pass::read(bytes)?,
        (Format::Picture, _) => picture::read(bytes, mime, want)?,
        (_, mime::ZIP) => archive::list_zip(bytes)?,
        (_, mime::TAR) => archive::list_tar(bytes)?,
        (_, mime::GZIP) => archive::list_gzip(bytes)?,
        _ => Content::default(),
    };
    content.format = format;
    content.metadata.mime = Some(mime.to_owned());
    finish(&mut content);
    Ok(content)
}

fn file_type(bytes: &[u8], name: &str) -> Result<FileType> {
    if bytes.starts_with(ZIP_SIGNATURE) {
        Ok(Package::open(bytes)?.file_type())
    } else if bytes.starts_with(COMPOUND_SIGNATURE) {
        Ok(compound::file_type(bytes)?.unwrap_or_else(|| sniff(bytes, name)))
    } else {
        Ok(sniff(bytes, name))
    }
}

fn only_text(text: String) -> Content {
    Content {
        text,
        ..Content::default()
    }
}

fn only_note(note: &str) -> Content {
    Content {
        notes: vec![note.to_owned()],
        ..Content::default()
    }
}

/// Gives every format's result the same limits and the same spelling.
fn finish(content: &mut Content) {
    let text = &mut content.text;
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        content.notes.push(format!(
            "Only the first {} MB of text were read.",
            MAX_TEXT_BYTES >> 20
        ));
    }
    if content.format != Format::Pdf && text.contains(char::REPLACEMENT_CHARACTER) {
        content
            .notes
            .push("Some letters were lost, as it is not saved as UTF-8.".to_owned());
    }
    *text = tidy(text);
    let it = &mut content.metadata;
    for field in [
        &mut it.title,
        &mut it.heading,
        &mut it.sender,
        &mut it.camera,
        &mut it.software,
    ] {
        *field = field.as_deref().and_then(label);
    }
}
