//! What a picture says about itself, in EXIF, XMP and PNG text. Damaged tags are passed over.

use std::io::Cursor;

use exif::{Exif, In, Tag, Value};
use image::metadata::Orientation;
use memchr::memmem::find;

use crate::Metadata;
use crate::text::{label, leading_date};
use crate::xml::{self, Step, attribute};

pub(super) struct Tags {
    pub(super) metadata: Metadata,
    /// What turns the stored pixels upright.
    pub(super) orientation: Orientation,
}

pub(super) fn read(bytes: &[u8]) -> Tags {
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
    let xmp = xmp(bytes).unwrap_or_default();
    let property = |name| xmp_property(xmp, name);
    metadata.camera = metadata
        .camera
        .or_else(|| camera(property("Make"), property("Model")));
    // Without a camera, `CreateDate` is only when some program made the file.
    let dates = ["DateTimeOriginal", "DateCreated"]
        .into_iter()
        .chain(metadata.camera.as_ref().map(|_| "CreateDate"));
    metadata.date = metadata.date.or_else(|| {
        dates
            .filter_map(property)
            .find_map(|date| leading_date(&date))
    });
    makers.extend(
        ["UserComment", "CreatorTool"]
            .into_iter()
            .filter_map(property),
    );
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
    Tags {
        metadata,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
    }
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
pub(crate) fn camera(make: Option<String>, model: Option<String>) -> Option<String> {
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
    let packet = &bytes[find(bytes, b"<x:xmpmeta")?..];
    str::from_utf8(&packet[..find(packet, b"</x:xmpmeta>")?]).ok()
}

/// A property is an attribute, an element, or an element with a list of translations.
fn xmp_property(xmp: &str, name: &str) -> Option<String> {
    let (mut value, mut is_open) = (None, false);
    let _ = xml::walk(xmp.contains(name).then_some(xmp)?, |step| match step {
        _ if value.is_some() => {}
        Step::Open("Description", tag) => value = attribute(tag, name).as_deref().and_then(label),
        Step::Open(element, _) | Step::Close(element) if element == name => is_open = !is_open,
        Step::Text(text) if is_open => value = label(text),
        _ => {}
    });
    value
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
            let decode = |bytes| crate::encoding::decode(bytes, None).into_owned();
            texts.push((decode(keyword), decode(value)));
        }
        const CHECKSUM_BYTES: usize = 4;
        rest = after.get(CHECKSUM_BYTES..).unwrap_or_default();
    }
    texts
}

/// The capture date in a TIFF that has it where the tags of the picture belong.
pub(super) fn date_in_main_directory(tiff: &[u8]) -> Option<jiff::civil::Date> {
    let tag = Tag(exif::Context::Tiff, Tag::DateTimeOriginal.number());
    leading_date(&exif_text(&exif(tiff)?, tag)?)
}
