//! JPEG XL. It states its rotation outside EXIF, and the decoder applies that.

use std::io::Cursor;

use image::ImageDecoder;
use image::metadata::Orientation::NoTransforms;
use jxl_image_rs_integration::JxlDecoder;

use super::raster::{decode_with, failure};
use super::tags::{self, Tags};
use super::{describe, pixels};
use crate::error::Result;
use crate::job::Job;
use crate::{Content, Detail, Picture};

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let decoder = JxlDecoder::new(Cursor::new(bytes)).map_err(failure);
    // Its EXIF is a TIFF header and directory, in a box of that name, after four bytes of offset.
    let start = memchr::memmem::find(&bytes[..bytes.len().min(64 << 10)], b"Exif\0\0\0\0");
    let tags = tags::read(&bytes[start.map_or(0, |start| start + 8)..]);
    describe(
        Tags {
            orientation: NoTransforms,
            ..tags
        },
        decoder.map(|it| it.dimensions()),
    )
}

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    let decoder = JxlDecoder::new(Cursor::new(bytes)).map_err(failure)?;
    pixels::prepare(decode_with(decoder)?, NoTransforms)
}
