//! Picture files. Each type gives its size cheaply, and its pixels on request.

pub(crate) mod avif;
mod fax;
pub(crate) mod heic;
pub(crate) mod jpeg_xl;
mod pixels;
pub(crate) mod raster;
pub(crate) mod raw;
pub(crate) mod svg;
mod tags;
pub(crate) mod tiff;

use image::metadata::Orientation;

use crate::error::Result;
use crate::limits::MAX_PIXELS;
use crate::{Content, ReadError};
use tags::Tags;
pub(super) use tags::camera;

/// A picture of one page, with these `tags` and this `size` as it is stored.
fn describe(tags: Tags, size: Result<(u32, u32)>) -> Result<Content> {
    let mut content = Content {
        metadata: tags.metadata,
        ..Content::default()
    };
    match size.and_then(checked) {
        Ok((width, height)) => {
            use Orientation::*;
            let is_sideways = matches!(
                tags.orientation,
                Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
            );
            content.metadata.size = Some(if is_sideways {
                (height, width)
            } else {
                (width, height)
            });
            content.picture_pages.push(0);
        }
        Err(error @ ReadError::Unsupported) => content
            .notes
            .push(format!("Only its tags were read, as {error}.")),
        Err(error) => return Err(error),
    }
    Ok(content)
}

fn checked((width, height): (u32, u32)) -> Result<(u32, u32)> {
    match u64::from(width) * u64::from(height) {
        0 => Err(ReadError::Damaged),
        1..=MAX_PIXELS => Ok((width, height)),
        _ => Err(ReadError::TooManyPixels),
    }
}

/// For `map_err`, where a decoder is young or partial enough that a failure may well be its own.
fn unsupported<E>(_: E) -> ReadError {
    ReadError::Unsupported
}
