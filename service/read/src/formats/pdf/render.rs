//! Pictures of a PDF's pages.

use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

use super::marks::Marks;
use crate::error::Result;
use crate::limits::largest_scale;
use crate::{Detail, Picture, ReadError};

/// 200 dpi, in pixels per point.
const RENDER_SCALE: f64 = 200.0 / 72.0;

/// The longer side of a page for the screen.
const SCREEN_PIXELS: f64 = 1400.0;

pub(crate) fn draw(bytes: &[u8], page: u32, detail: Detail) -> Result<Picture> {
    let pdf = super::open(bytes)?;
    let page = pdf.pages().get(page as usize).ok_or(ReadError::Damaged)?;
    let (width, height) = page.render_dimensions();
    let scale = match detail {
        Detail::Print => render_scale(&Marks::of(page, &InterpreterCache::new())),
        Detail::Screen => SCREEN_PIXELS / f64::from(width.max(height)),
    };
    let pixels = render(page, scale).ok_or(ReadError::Unsupported)?;
    Ok(Picture {
        pixels,
        transparent: false,
        flatness: None,
    })
}

/// A bare scan keeps its own resolution. Anything with type or drawings gets 200 dpi at least.
fn render_scale(marks: &Marks) -> f64 {
    let is_bare_scan = marks.visible_glyphs == 0 && !marks.has_drawing();
    match marks.scan_scale() {
        Some(scale) if is_bare_scan => scale,
        scale => scale.unwrap_or_default().max(RENDER_SCALE),
    }
}

fn render<'a>(page: &'a Page<'a>, scale: f64) -> Option<RgbImage> {
    let (width, height) = page.render_dimensions();
    let (width, height) = (f64::from(width), f64::from(height));
    let scale = scale.min(largest_scale(width, height));
    // The renderer rounds sizes down, so each side aims a little above a whole number of pixels.
    let fit = |side: f64| (((side * scale + 1e-6).floor().max(1.0) + 0.01) / side) as f32;
    let pixmap = hayro::render(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
        &PixmapSettings {
            x_scale: fit(width),
            y_scale: fit(height),
            bg_color: WHITE,
        },
    );
    let samples = pixmap
        .data()
        .iter()
        .flat_map(|pixel| [pixel.r, pixel.g, pixel.b])
        .collect();
    RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), samples)
        .filter(|pixels| !pixels.is_empty())
}
