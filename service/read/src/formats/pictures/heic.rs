//! HEIC. It states its rotation outside EXIF, and the decoder applies that.

use image::RgbImage;
use image::metadata::Orientation::NoTransforms;

use super::tags::{self, Tags};
use super::{describe, pixels, unsupported};
use crate::error::Result;
use crate::job::Job;
use crate::limits::MAX_PIXELS;
use crate::{Content, Detail, Picture, ReadError};

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let info = hpvcd::read_heic_info_with_limits(bytes, &limits()).map_err(unsupported);
    let tags = Tags {
        orientation: NoTransforms,
        ..tags::read(bytes)
    };
    describe(tags, info.map(|info| (info.width, info.height)))
}

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    // Every thread would reserve its share of the worker's address space.
    let settings = hpvcd::HeicSettings::new()
        .with_threads(1)
        .with_limits(limits());
    let decoded = hpvcd::decode_heic_rgb8_with_settings(bytes, &settings).map_err(unsupported)?;
    let image = RgbImage::from_raw(decoded.width, decoded.height, decoded.pixels);
    pixels::prepare(image.ok_or(ReadError::Unsupported)?, NoTransforms)
}

fn limits() -> hpvcd::ParseLimits {
    hpvcd::ParseLimits {
        max_pixels: MAX_PIXELS,
        ..hpvcd::ParseLimits::new()
    }
}
