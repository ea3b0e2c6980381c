//! What a picture says about itself, in EXIF, XMP and PNG text. Damaged tags are passed over.

use std::io::Cursor;

use exif::{Exif, In, Tag, Value};
use image::metadata::Orientation;

use crate::Metadata;
use crate::sniff::find;
use crate::text::{label, leading_date};
use crate::xml;

pub(super) fn read(bytes: &[u8]) -> (Metadata, Orientation) {
    let mut metadata = Metadata::default();
    let mut orientation = None;
    let mut makers = Vec::new();
    if let Some(exif) = exif(bytes) {
        let text = |tag| exif_text(&exif, tag);
        // The plain `DateTime` tag is when the file was last edited.
        metadata.date = [Tag::DateTimeOriginal, Tag::DateTimeDigitized]
            .into_iter()
            .find_map(|tag| leading_date(&text(tag)?));
        metadata.camera = camera(text(Tag::Make), text(Tag::Model));
        makers.extend(
            [Tag::Software, Tag::UserComment]
                .into_iter()
                .filter_map(text),
        );
        orientation = exif
            .get_field(Tag::Orientation, In::PRIMARY)
            .and_then(|field| Orientation::from_exif(field.value.get_uint(0)?.try_into().ok()?));
    }
    let _ = xml::leaves(xmp(bytes).unwrap_or_default(), |path, value| match path {
        [.., "DateTimeOriginal" | "DateCreated"] => {
            metadata.date = metadata.date.or(leading_date(value));
        }
        [.., "UserComment" | "CreatorTool"] | [.., "UserComment", "Alt", "li"] => {
            makers.extend(label(value));
        }
        _ => {}
    });
    for (keyword, value) in png_texts(bytes) {
        match &*keyword {
            "Software" | "Comment" => makers.extend(label(&value)),
            "Title" => metadata.title = Some(value),
            "Creation Time" => metadata.date = metadata.date.or(leading_date(&value)),
            _ => {}
        }
    }
    makers.dedup();
    metadata.software = Some(makers.join("; "));
    (metadata, orientation.unwrap_or(Orientation::NoTransforms))
}

fn exif(bytes: &[u8]) -> Option<Exif> {
    exif::Reader::new()
        .continue_on_error(true)
        .read_from_container(&mut Cursor::new(bytes))
        .or_else(|error| error.distill_partial_result(|_| {}))
        .ok()
}

fn exif_text(exif: &Exif, tag: Tag) -> Option<String> {
    let bytes = match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Ascii(strings) => strings.first()?,
        Value::Undefined(comment, _) => comment.strip_prefix(b"ASCII\0\0\0")?,
        _ => return None,
    };
    label(&String::from_utf8_lossy(bytes))
}

/// Many makers repeat their name in the model's.
fn camera(make: Option<String>, model: Option<String>) -> Option<String> {
    let (Some(make), Some(model)) = (&make, &model) else {
        return make.or(model);
    };
    let brand = make.split(' ').next()?.to_lowercase();
    let repeats = model.to_lowercase().starts_with(&brand);
    Some(if repeats {
        model.clone()
    } else {
        format!("{make} {model}")
    })
}

/// XMP is designed to be found by scanning, whatever file holds it.
fn xmp(bytes: &[u8]) -> Option<&str> {
    let head = &bytes[..bytes.len().min(256 << 10)];
    let packet = &head[find(head, b"<x:xmpmeta")?..];
    str::from_utf8(&packet[..find(packet, b"</x:xmpmeta>")?]).ok()
}

/// The keywords and values of a PNG's uncompressed text chunks.
fn png_texts(bytes: &[u8]) -> Vec<(String, String)> {
    let mut texts = Vec::new();
    let mut rest = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n").unwrap_or_default();
    while let Some((length, chunk)) = rest.split_first_chunk()
        && let Some((kind, chunk)) = chunk.split_first_chunk::<4>()
        && let Some((data, after)) = chunk.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        let mut parts = data.split(|byte| *byte == 0);
        if matches!(kind, b"tEXt" | b"iTXt")
            && let Some((keyword, value)) = parts.next().zip(parts.next_back())
            && (kind == b"tEXt" || data.get(keyword.len() + 1) == Some(&0))
        {
            let decode = |bytes| crate::text::decode(bytes).into_owned();
            texts.push((decode(keyword), decode(value)));
        }
        const CHECKSUM_BYTES: usize = 4;
        rest = after.get(CHECKSUM_BYTES..).unwrap_or_default();
    }
    texts
}
