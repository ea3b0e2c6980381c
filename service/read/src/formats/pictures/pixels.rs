//! Makes a decoded picture ready for the models: flat, small enough and upright.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage};

use crate::error::Result;
use crate::limits::largest_scale;
use crate::{Picture, ReadError};

pub(super) fn prepare(image: impl Into<DynamicImage>, orientation: Orientation) -> Result<Picture> {
    let (pixels, transparent) = flatten(image.into());
    // Before scaling, which blurs the very edges that this counts.
    let flatness = Some(flatness(&pixels));
    // Turning costs less once it is shrunk.
    let mut upright = DynamicImage::from(shrink(pixels)?);
    upright.apply_orientation(orientation);
    Ok(Picture {
        pixels: upright.into_rgb8(),
        transparent,
        flatness,
    })
}

/// The red, green and blue of a `luma` from 0 to 1 and two chromas from -0.5 to 0.5, given the
/// weights of red and blue in the luma.
pub(super) fn from_luma_and_chroma(
    [luma, blue, red]: [f32; 3],
    [red_weight, blue_weight]: [f32; 2],
) -> [u8; 3] {
    let red = luma + 2.0 * (1.0 - red_weight) * red;
    let blue = luma + 2.0 * (1.0 - blue_weight) * blue;
    let green = (luma - red_weight * red - blue_weight * blue) / (1.0 - red_weight - blue_weight);
    [red, green, blue].map(|value| (255.0 * value + 0.5) as u8)
}

/// The weights of JPEG and of standard-definition video.
pub(super) const BT_601: [f32; 2] = [0.299, 0.114];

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
