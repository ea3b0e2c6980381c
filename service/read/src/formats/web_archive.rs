//! Pages that Safari saved: a property list that holds the page, its frames and its pictures.

use std::io::Cursor;

use memchr::memmem;
use plist::{Dictionary, Value};

use super::html;
use crate::encoding::{by_label, decode, decode_markup};
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::probe::Probe;
use crate::{Content, ReadError};

pub(crate) fn is_it(probe: &Probe) -> bool {
    (probe.head.starts_with(b"bplist00") || probe.root().0 == "plist")
        && (probe.ending == "webarchive" || memmem::find(probe.head, b"WebMainResource").is_some())
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let archive = Value::from_reader(Cursor::new(bytes)).map_err(damaged)?;
    let archive = archive.as_dictionary().ok_or(ReadError::Damaged)?;
    let mut content = page(archive, job).ok_or(ReadError::Damaged)?;
    let frames = archive.get("WebSubframeArchives").and_then(Value::as_array);
    for frame in frames
        .into_iter()
        .flatten()
        .filter_map(Value::as_dictionary)
    {
        let text = page(frame, job).unwrap_or_default().text;
        if !text.is_empty() {
            content.text = content.text + "\n" + &text;
        }
    }
    Ok(content)
}

fn page(archive: &Dictionary, job: &mut Job) -> Option<Content> {
    let resource = archive.get("WebMainResource")?.as_dictionary()?;
    let bytes = resource.get("WebResourceData")?.as_data()?;
    let text = |key| {
        resource
            .get(key)
            .and_then(Value::as_string)
            .unwrap_or_default()
    };
    let media_type = text("WebResourceMIMEType");
    // Safari saves a PDF or a picture that it shows like this too.
    if media_type == "application/pdf" || media_type.starts_with("image/") {
        job.offer_bytes(text("WebResourceURL").rsplit('/').next()?, bytes);
        return Some(Content::default());
    }
    Some(html::parse(
        &match by_label(text("WebResourceTextEncodingName")) {
            None => decode_markup(bytes),
            declared => decode(bytes, declared),
        },
    ))
}
