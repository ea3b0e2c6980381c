//! TIFF, with all its pages, as scanners and fax machines write it.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};
use tiff::ColorType;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::Tag;

use super::pixels::{self, BT_601, from_luma_and_chroma};
use super::{checked, describe, fax, raster, tags};
use crate::error::Result;
use crate::job::Job;
use crate::limits::MAX_PIXELS;
use crate::probe::Probe;
use crate::{Content, Detail, Picture, ReadError};

pub(super) type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

const MOST_PAGES: usize = 10_000;

/// An uncompressed one may start with nothing but white, which passes for text.
pub(crate) fn is_it(probe: &Probe) -> bool {
    let signatures = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];
    signatures
        .iter()
        .any(|signature| probe.head.starts_with(*signature))
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let size = open(bytes).and_then(|mut decoder| decoder.dimensions().map_err(failure));
    let mut content = describe(tags::read(bytes), size)?;
    if !content.picture_pages.is_empty() {
        let (pages, is_whole) = pages(&mut open(bytes)?);
        content.picture_pages = (0..pages.len() as u32).collect();
        content.metadata.pages = Some(pages.len() as u32).filter(|pages| *pages > 1);
        if !is_whole {
            content
                .notes
                .push(format!("Nothing after page {} could be read.", pages.len()));
        }
    }
    Ok(content)
}

pub(crate) fn draw(bytes: &[u8], page: u32, _: Detail) -> Result<Picture> {
    let mut decoder = open(bytes)?;
    let position = *pages(&mut decoder)
        .0
        .get(page as usize)
        .ok_or(ReadError::Damaged)?;
    decoder.seek_to_image(position).map_err(failure)?;
    let (width, height) = checked(decoder.dimensions().map_err(failure)?)?;
    let mut image = if let Some(fax) = fax::decode(&mut decoder, bytes) {
        fax?.into()
    } else if matches!(decoder.colortype(), Ok(ColorType::YCbCr(8))) {
        decode_luma_and_chroma(&mut decoder)?
    } else {
        raster::decode(&starting_here(&mut decoder, bytes).ok_or(ReadError::Damaged)?)?
    };
    // A fax in standard resolution has half as many rows to the inch as columns.
    if let Some(stretch) = stretch(&mut decoder).filter(|it| (1.3..4.0).contains(it)) {
        let (width, height) = checked((width, (f64::from(height) * stretch) as u32))?;
        image = image.resize_exact(width, height, FilterType::Triangle);
    }
    pixels::prepare(image, tags::read(bytes).orientation)
}

fn open(bytes: &[u8]) -> Result<Decoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 4 * MAX_PIXELS as usize;
    let decoder = Decoder::new(Cursor::new(bytes)).map_err(failure)?;
    Ok(decoder.with_limits(limits))
}

/// The positions of the images that are pages, not thumbnails or masks; and whether that is all of them.
fn pages(decoder: &mut Decoder) -> (Vec<usize>, bool) {
    const SMALL_COPY_OR_MASK: u32 = 0b101;
    let mut pages = vec![0];
    for position in 1..MOST_PAGES {
        if !decoder.more_images() {
            return (pages, true);
        } else if decoder.next_image().is_err() {
            break;
        } else if decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or(0) & SMALL_COPY_OR_MASK == 0 {
            pages.push(position);
        }
    }
    (pages, false)
}

/// A copy of the file whose header points at the present image, since `image` decodes only the first.
fn starting_here(decoder: &mut Decoder, bytes: &[u8]) -> Option<Vec<u8>> {
    let length = if bytes.get(2..4)?.contains(&b'+') {
        8
    } else {
        4
    };
    let mut offset = decoder.ifd_pointer()?.0.to_le_bytes()[..length].to_vec();
    if bytes.starts_with(b"MM") {
        offset.reverse();
    }
    Some([bytes.get(..length)?, &offset, bytes.get(2 * length..)?].concat())
}

/// Colour scanners store JPEG like this, and `image` does not convert it.
fn decode_luma_and_chroma(decoder: &mut Decoder) -> Result<DynamicImage> {
    let (width, height) = decoder.dimensions().map_err(failure)?;
    let DecodingResult::U8(samples) = decoder.read_image().map_err(failure)? else {
        return Err(ReadError::Unsupported);
    };
    let mut image = RgbImage::from_raw(width, height, samples).ok_or(ReadError::Unsupported)?;
    for pixel in image.pixels_mut() {
        let [luma, blue, red] = pixel.0.map(f32::from);
        pixel.0 = from_luma_and_chroma(
            [luma, blue - 128.0, red - 128.0].map(|it| it / 255.0),
            BT_601,
        );
    }
    Ok(image.into())
}

/// How much higher than wide a pixel is.
fn stretch(decoder: &mut Decoder) -> Option<f64> {
    let mut resolution = |tag| match decoder.get_tag(tag).ok()? {
        tiff::decoder::ifd::Value::Rational(dots, inches) => {
            Some(f64::from(dots) / f64::from(inches))
        }
        _ => None,
    };
    Some(resolution(Tag::XResolution)? / resolution(Tag::YResolution)?)
}

fn failure(error: tiff::TiffError) -> ReadError {
    match error {
        tiff::TiffError::UnsupportedError(_) => ReadError::Unsupported,
        _ => ReadError::Damaged,
    }
}
