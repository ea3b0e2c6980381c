//! Camera raw files. The sensor's data is left alone: each holds a JPEG that its camera made.

use memchr::memmem;

use super::tags::{self, Tags};
use super::{describe, pixels, raster, tiff};
use crate::error::Result;
use crate::job::Job;
use crate::probe::{Probe, lists};
use crate::{Content, Detail, Picture, ReadError};

pub(crate) const ENDINGS: &str = "arw cr2 cr3 dng nef nrw orf pef raf rw2 srw";
/// Enough for the header of a JPEG.
const HEADER_BYTES: usize = 256 << 10;
/// Sensor data looks like the start of a JPEG by chance, but not often.
const MOST_CANDIDATES: usize = 64;

/// Most makers use plain TIFF, and then only the ending tells.
pub(crate) fn is_it(probe: &Probe) -> bool {
    let openings: [&[u8]; 5] = [b"FUJIFILMCCD-RAW", b"IIRO", b"IIRS", b"MMOR", b"IIU\0"];
    openings.iter().any(|opening| probe.has(0, opening))
        || probe.has(4, b"ftypcrx ")
        || tiff::is_it(probe) && (probe.has(8, b"CR\x02") || lists(ENDINGS, &probe.ending))
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let preview = preview(bytes);
    let size = preview.map_or_else(|| raster::size(bytes).ok(), |(size, _)| Some(size));
    describe(
        all_tags(bytes, preview.map(|(_, jpeg)| jpeg)),
        size.ok_or(ReadError::Unsupported),
    )
}

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    let jpeg = preview(bytes).map(|(_, jpeg)| jpeg);
    // Without a JPEG, the first page of the TIFF is a small copy.
    let image = raster::decode(jpeg.unwrap_or(bytes)).map_err(super::unsupported)?;
    pixels::prepare(image, all_tags(bytes, jpeg).orientation)
}

/// The size of the largest JPEG that can be decoded, and the file from there on.
fn preview(bytes: &[u8]) -> Option<((u32, u32), &[u8])> {
    let starts = memmem::find_iter(bytes, b"\xFF\xD8\xFF").take(MOST_CANDIDATES);
    let jpegs = starts.map(|start| &bytes[start..]).filter_map(|jpeg| {
        let size = raster::size(&jpeg[..jpeg.len().min(HEADER_BYTES)]);
        Some((size.and_then(super::checked).ok()?, jpeg))
    });
    jpegs.max_by_key(|((width, height), _)| width * height)
}

/// They are in the file's own directory, in its JPEG, or in the boxes of a CR3.
fn all_tags(bytes: &[u8], jpeg: Option<&[u8]>) -> Tags {
    let head = &bytes[..bytes.len().min(HEADER_BYTES)];
    // Olympus and Panasonic write TIFF under numbers of their own.
    let renumbered = [
        if head.starts_with(b"MM") {
            b"MM\0*"
        } else {
            b"II*\0"
        },
        head.get(4..).unwrap_or_default(),
    ]
    .concat();
    let first_box = memmem::find(head, b"CMT1").map(|start| &head[start + 4..]);
    let sources = [Some(bytes), jpeg, Some(&renumbered), first_box]
        .into_iter()
        .flatten();
    let mut found = sources
        .map(tags::read)
        .find(|tags| tags.metadata.camera.is_some())
        .unwrap_or_else(|| tags::read(bytes));
    // A CR3 keeps its EXIF directory in a second box, as if it were the main one.
    let second_box = memmem::find(head, b"CMT2").map(|start| &head[start + 4..]);
    found.metadata.date = found
        .metadata
        .date
        .or_else(|| tags::date_in_main_directory(second_box?));
    found
}
