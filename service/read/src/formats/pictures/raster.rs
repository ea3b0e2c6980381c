//! The types that the `image` crate decodes by itself: JPEG, PNG, WebP, GIF and BMP.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};

use super::{checked, describe, pixels, tags};
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::{Content, Detail, Picture, ReadError};

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    describe(tags::read(bytes), size(bytes))
}

/// For a type that nothing here decodes.
pub(crate) fn read_tags(bytes: &[u8], _: &mut Job) -> Result<Content> {
    describe(tags::read(bytes), Err(ReadError::Unsupported))
}

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    pixels::prepare(decode(bytes)?, tags::read(bytes).orientation)
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    Ok(decoder(bytes)?.dimensions())
}

pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    decode_with(decoder(bytes)?)
}

pub(super) fn decode_with(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    checked(decoder.dimensions())?;
    DynamicImage::from_decoder(decoder).map_err(failure)
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(damaged)?;
    // The pixel limit and the worker's memory limit take their place.
    reader.limits(Limits::no_limits());
    reader.into_decoder().map_err(failure)
}

pub(super) fn failure(error: ImageError) -> ReadError {
    match error {
        ImageError::Unsupported(_) => ReadError::Unsupported,
        ImageError::Limits(_) => ReadError::TooManyPixels,
        _ => ReadError::Damaged,
    }
}
