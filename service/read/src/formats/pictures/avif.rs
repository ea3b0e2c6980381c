//! AVIF: one AV1 frame for the colours, and perhaps one for the transparency.

use avif_parse::AvifData;
use image::{Rgba, RgbaImage};
use re_rav1d::pixel::{MatrixCoefficients, YUVRange};
use re_rav1d::{Decoder, PixelLayout, PlanarImageComponent, Settings};

use super::pixels::{self, BT_601, from_luma_and_chroma};
use super::{describe, tags, unsupported};
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::limits::MAX_PIXELS;
use crate::{Content, Detail, Picture, ReadError};

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let frame = parse(bytes).and_then(|file| file.primary_item_metadata().map_err(damaged));
    describe(
        tags::read(bytes),
        frame.map(|it| (it.max_frame_width.get(), it.max_frame_height.get())),
    )
}

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    let file = parse(bytes)?;
    let frame = decode(&file.primary_item)?;
    let (width, height) = (frame.width(), frame.height());
    let alpha = file.alpha_item.as_deref().map(decode).transpose()?;
    let alpha = alpha.map(|alpha| Plane::of(&alpha, PlanarImageComponent::Y));
    let luma = Plane::of(&frame, PlanarImageComponent::Y);
    let chromas = (frame.pixel_layout() != PixelLayout::I400).then(|| {
        [PlanarImageComponent::U, PlanarImageComponent::V].map(|it| Plane::of(&frame, it))
    });
    let weights = match frame.matrix_coefficients() {
        MatrixCoefficients::Identity => None,
        MatrixCoefficients::BT709 => Some([0.2126, 0.0722]),
        MatrixCoefficients::BT2020NonConstantLuminance => Some([0.2627, 0.0593]),
        _ => Some(BT_601),
    };
    let pixel = |x, y| {
        let green = luma.at(x, y);
        let [blue, red] = chromas
            .as_ref()
            .map_or([0.5; 2], |planes| planes.each_ref().map(|it| it.at(x, y)));
        let [red, green, blue] = match weights {
            None if chromas.is_some() => [red, green, blue].map(|value| (255.0 * value) as u8),
            _ => from_luma_and_chroma([green, blue - 0.5, red - 0.5], weights.unwrap_or(BT_601)),
        };
        let alpha = alpha.as_ref().map_or(1.0, |alpha| alpha.at(x, y));
        Rgba([red, green, blue, (255.0 * alpha + 0.5) as u8])
    };
    pixels::prepare(
        RgbaImage::from_fn(width, height, pixel),
        tags::read(bytes).orientation,
    )
}

fn parse(mut bytes: &[u8]) -> Result<AvifData> {
    avif_parse::read_avif(&mut bytes).map_err(|error| match error {
        avif_parse::Error::UnexpectedEOF => ReadError::Damaged,
        _ => ReadError::Unsupported,
    })
}

fn decode(frame: &[u8]) -> Result<re_rav1d::Picture> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_frame_size_limit(MAX_PIXELS as u32);
    let mut decoder = Decoder::with_settings(&settings).map_err(unsupported)?;
    match decoder.send_data(frame.to_vec(), None, None, None) {
        Err(error) if !error.is_again() => Err(ReadError::Damaged),
        _ => decoder.get_picture().map_err(damaged),
    }
}

/// One component of a frame.
struct Plane {
    samples: re_rav1d::Plane,
    stride: usize,
    is_deep: bool,
    /// Whether a sample covers two columns, and two rows.
    halved: [bool; 2],
    /// The lowest value of a sample, and how far the highest is above it.
    range: [f32; 2],
}

impl Plane {
    fn of(frame: &re_rav1d::Picture, component: PlanarImageComponent) -> Self {
        let bits = frame.bits_per_component().map_or(8, |bits| bits.0);
        let (is_chroma, unit) = (
            component != PlanarImageComponent::Y,
            f32::from(1u16 << (bits - 8)),
        );
        Self {
            samples: frame.plane(component),
            stride: frame.stride(component) as usize,
            is_deep: bits > 8,
            halved: match frame.pixel_layout() {
                PixelLayout::I420 => [is_chroma; 2],
                PixelLayout::I422 => [is_chroma, false],
                _ => [false; 2],
            },
            range: match frame.color_range() {
                YUVRange::Full => [0.0, 256.0 * unit - f32::from(!is_chroma)],
                YUVRange::Limited => [16.0 * unit, if is_chroma { 224.0 } else { 219.0 } * unit],
            },
        }
    }

    /// From 0 to 1.
    fn at(&self, x: u32, y: u32) -> f32 {
        let (x, y) = (
            x as usize >> u8::from(self.halved[0]),
            y as usize >> u8::from(self.halved[1]),
        );
        let byte = |at: usize| {
            self.samples
                .get(y * self.stride + at)
                .copied()
                .unwrap_or_default()
        };
        let value = if self.is_deep {
            u16::from_ne_bytes([byte(2 * x), byte(2 * x + 1)])
        } else {
            byte(x).into()
        };
        (f32::from(value) - self.range[0]) / self.range[1]
    }
}
