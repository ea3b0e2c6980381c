//! Picture files.

use std::io::Cursor;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};

use super::picture_tags;
use crate::error::Result;
use crate::limits::{MAX_PIXELS, largest_scale};
use crate::sniff::mime;
use crate::{Content, Picture, ReadError, Want};

pub(super) fn read(bytes: &[u8], media_type: &str, want: Want) -> Result<Content> {
    let (metadata, orientation) = picture_tags::read(bytes);
    let mut content = Content {
        metadata,
        ..Content::default()
    };
    let opened = match ImageFormat::from_mime_type(media_type) {
        Some(format) if format.reading_enabled() => open(bytes, format, orientation, want)?,
        _ if media_type == mime::HEIC => open_heic(bytes, want)?,
        _ => None,
    };
    let Some(Opened {
        size,
        image,
        orientation,
    }) = opened
    else {
        let note =
            format!("This picture ({media_type}) could not be decoded; only its tags were read.");
        content.notes.push(note);
        return Ok(content);
    };
    content.metadata.size = Some(size);
    content.picture_pages.push(0);
    if let Some(image) = image {
        let (pixels, transparent) = flatten(image);
        content.metadata.transparent = transparent;
        // Before scaling, which blurs the very edges that this counts.
        content.metadata.flatness = Some(flatness(&pixels));
        let mut upright = DynamicImage::from(shrink(pixels)?);
        upright.apply_orientation(orientation);
        content.pictures.push(Picture {
            page: 0,
            pixels: upright.into_rgb8(),
        });
    }
    Ok(content)
}

/// A picture's upright size, and its pixels if they were wanted.
struct Opened {
    size: (u32, u32),
    image: Option<DynamicImage>,
    /// What turns them upright. That costs less once they are shrunk.
    orientation: Orientation,
}

/// Nothing if the file uses a feature that the decoder lacks.
fn open(
    bytes: &[u8],
    format: ImageFormat,
    orientation: Orientation,
    want: Want,
) -> Result<Option<Opened>> {
    let failure = |error| match error {
        ImageError::Unsupported(_) => Ok(None),
        ImageError::Limits(_) => Err(ReadError::TooManyPixels),
        _ => Err(ReadError::Damaged),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The pixel limit below and the worker's memory limit take their place.
    reader.limits(Limits::no_limits());
    let decoder = match reader.into_decoder() {
        Ok(decoder) => decoder,
        Err(error) => return failure(error),
    };
    let (width, height) = checked(decoder.dimensions())?;
    let size = match orientation {
        Orientation::Rotate90
        | Orientation::Rotate270
        | Orientation::Rotate90FlipH
        | Orientation::Rotate270FlipH => (height, width),
        _ => (width, height),
    };
    let image = (want != Want::Text).then(|| DynamicImage::from_decoder(decoder));
    image.transpose().map_or_else(failure, |image| {
        Ok(Some(Opened {
            size,
            image,
            orientation,
        }))
    })
}

/// HEIC states its rotation outside EXIF, and the decoder applies it.
fn open_heic(bytes: &[u8], want: Want) -> Result<Option<Opened>> {
    let limits = hpvcd::ParseLimits {
        max_pixels: MAX_PIXELS,
        ..hpvcd::ParseLimits::new()
    };
    let Ok(info) = hpvcd::read_heic_info_with_limits(bytes, &limits) else {
        return Ok(None);
    };
    let size = checked((info.width, info.height))?;
    let opened = |image| Opened {
        size,
        image,
        orientation: Orientation::NoTransforms,
    };
    if want == Want::Text {
        return Ok(Some(opened(None)));
    }
    // Every thread would reserve its share of the worker's address space.
    let settings = hpvcd::HeicSettings::new()
        .with_threads(1)
        .with_limits(limits);
    Ok(hpvcd::decode_heic_rgb8_with_settings(bytes, &settings)
        .ok()
        .and_then(|decoded| RgbImage::from_raw(decoded.width, decoded.height, decoded.pixels))
        .map(|pixels| opened(Some(pixels.into()))))
}

fn checked((width, height): (u32, u32)) -> Result<(u32, u32)> {
    match u64::from(width) * u64::from(height) {
        0 => Err(ReadError::Damaged),
        1..=MAX_PIXELS => Ok((width, height)),
        _ => Err(ReadError::TooManyPixels),
    }
}

/// Lays a picture on white, and tells whether any white shows through.
fn flatten(image: DynamicImage) -> (RgbImage, bool) {
    if !image.color().has_alpha() {
        return (image.into_rgb8(), false);
    }
    let image = image.into_rgba8();
    let mut flat = RgbImage::new(image.width(), image.height());
    let mut transparent = false;
    for (to, from) in flat.pixels_mut().zip(image.pixels()) {
        let [red, green, blue, alpha] = from.0.map(u16::from);
        transparent |= alpha < 255;
        to.0 = [red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8);
    }
    (flat, transparent)
}

fn flatness(pixels: &RgbImage) -> f32 {
    let (samples, _) = pixels.as_raw().as_chunks::<3>();
    let pairs = samples
        .chunks(pixels.width() as usize)
        .flat_map(|row| row.windows(2));
    let equal = pairs.filter(|pair| pair[0] == pair[1]).count();
    equal as f32 / (samples.len() - pixels.height() as usize).max(1) as f32
}

fn shrink(pixels: RgbImage) -> Result<RgbImage> {
    let (width, height) = (f64::from(pixels.width()), f64::from(pixels.height()));
    let scale = largest_scale(width, height);
    if scale >= 1.0 {
        return Ok(pixels);
    }
    let [width, height] = [width, height].map(|side| ((side * scale) as u32).max(1));
    let mut shrunk = RgbImage::new(width, height);
    let from = TypedImageRef::<U8x3>::from_buffer(pixels.width(), pixels.height(), &pixels);
    let (Ok(from), Ok(mut to)) = (from, TypedImage::from_buffer(width, height, &mut shrunk)) else {
        return Err(ReadError::Damaged);
    };
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
    Resizer::new()
        .resize_typed(&from, &mut to, &options)
        .map_err(|_| ReadError::Damaged)?;
    Ok(shrunk)
}
