//! Word and PowerPoint 97-2003, the text boxes of an old workbook, and files embedded as OLE objects.

use std::io::Cursor;

use office_oxide::cfb::{BlipImage, CfbReader, SummaryProperties};
use office_oxide::doc::{DocDocument, DocError};
use office_oxide::ppt::{PptDocument, PptError, TextType};
use office_oxide::xls::comment::txo_text;

use crate::encoding::decode;
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::text::Lines;
use crate::{Content, ReadError};

/// Where an object keeps a PDF, a modern Office file, and any other file.
pub(crate) const OBJECT_STREAMS: &[&str] = &["CONTENTS", "Package", NATIVE_STREAM];
const NATIVE_STREAM: &str = "\u{1}Ole10Native";

pub(crate) fn read_doc(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let document = DocDocument::from_reader(Cursor::new(bytes)).map_err(|error| match error {
        DocError::Encrypted => ReadError::Locked,
        DocError::UnsupportedVersion(_) => ReadError::Unsupported,
        _ => ReadError::Damaged,
    })?;
    offer_pictures(document.images(), job);
    Ok(content(
        &document.plain_text(),
        document.text_complete(),
        document.summary_properties(),
    ))
}

pub(crate) fn read_ppt(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let deck = PptDocument::from_reader(Cursor::new(bytes)).map_err(|error| match error {
        PptError::Encrypted => ReadError::Locked,
        _ => ReadError::Damaged,
    })?;
    offer_pictures(deck.images(), job);
    let mut content = content(
        &deck.plain_text(),
        deck.text_complete(),
        deck.summary_properties(),
    );
    let mut runs = deck.slides.iter().flat_map(|slide| &slide.text_runs);
    let title = runs.find(|run| matches!(run.text_type, TextType::Title | TextType::CenterTitle));
    content.metadata.heading = title.map(|run| run.text.clone());
    content.metadata.pages = Some(deck.slides.len() as u32);
    Ok(content)
}

fn content(text: &str, is_whole: bool, summary: Option<&SummaryProperties>) -> Content {
    let mut lines = Lines::default();
    lines.push_rows(text);
    let mut content = crate::formats::only_text(lines.finish());
    content.metadata.title = summary.and_then(|summary| summary.title.clone());
    if !is_whole {
        content
            .notes
            .push("Part of its text could not be read.".into());
    }
    content
}

fn offer_pictures(pictures: &[BlipImage], job: &mut Job) {
    for (number, picture) in (1..).zip(pictures) {
        job.offer_bytes(
            &format!("image{number}.{}", picture.format.extension()),
            &picture.data,
        );
    }
}

/// The text boxes and comments of an xls: each a `TxO` record, with its text in the `Continue` records after it.
pub(super) fn beside_cells(bytes: &[u8]) -> Option<String> {
    const TEXT_OBJECT: [u8; 2] = [0xB6, 0x01];
    const CONTINUE: [u8; 2] = [0x3C, 0x00];
    let stream = CfbReader::new(Cursor::new(bytes))
        .ok()?
        .open_stream("Workbook")
        .ok()?;
    let (mut rest, mut objects, mut is_open) = (&stream[..], Vec::<Vec<u8>>::new(), false);
    while let Some(([a, b, low, high], after)) = rest.split_first_chunk()
        && let Some((data, after)) =
            after.split_at_checked(u16::from_le_bytes([*low, *high]).into())
    {
        match ([*a, *b], objects.last_mut()) {
            (TEXT_OBJECT, _) => objects.push(data.to_vec()),
            (CONTINUE, Some(object)) if is_open => object.extend(data),
            _ => {}
        }
        is_open = [*a, *b] == TEXT_OBJECT || is_open && [*a, *b] == CONTINUE;
        rest = after;
    }
    let texts: Vec<_> = objects
        .iter()
        .filter_map(|object| txo_text(object))
        .collect();
    Some(texts.join("\n"))
}

/// An object is only the wrapping of the file that was dropped into a document.
pub(crate) fn read_object(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut file = CfbReader::new(Cursor::new(bytes)).map_err(damaged)?;
    for stream in OBJECT_STREAMS {
        let Ok(data) = file.open_stream(stream) else {
            continue;
        };
        if *stream == NATIVE_STREAM {
            let (name, data) = native_file(&data).ok_or(ReadError::Unsupported)?;
            job.offer_bytes(&decode(name, None), data);
        } else {
            job.offer_bytes("contents", &data);
        }
    }
    Ok(Content::default())
}

/// After a size and a type come a name, a path, four bytes, a second path and the file itself.
fn native_file(stream: &[u8]) -> Option<(&[u8], &[u8])> {
    fn counted(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    }
    let mut parts = stream.get(6..)?.splitn(3, |byte| *byte == 0);
    let (name, rest) = (parts.next()?, parts.nth(1)?);
    let (_, rest) = counted(rest.get(4..)?)?;
    Some((name, counted(rest)?.0))
}
