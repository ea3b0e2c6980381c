//! PDF: the text of each page, and pictures of the pages whose text cannot be trusted.

mod layout;
mod marks;
mod objects;
mod verdict;
mod words;

use std::time::Instant;

use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

use crate::error::Result;
use crate::limits::{MAX_PICTURES, MAX_TEXT_BYTES, TIME_LIMIT, largest_scale};
use crate::sniff::find;
use crate::{Content, Picture, ReadError, Want};
use marks::Marks;
use verdict::Verdict;

/// 200 dpi, in pixels per point.
const RENDER_SCALE: f64 = 200.0 / 72.0;

/// The longer side of a rendered cover.
const COVER_PIXELS: f64 = 1400.0;

pub(super) fn read(bytes: &[u8], want: Want) -> Result<Content> {
    // This tries the empty password, which opens files that only restrict printing or copying.
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError::Locked,
        LoadPdfError::Invalid => ReadError::Damaged,
    })?;
    let pages = pdf.pages();
    let (width, height) = pages.first().ok_or(ReadError::Damaged)?.render_dimensions();

    let mut content = Content {
        metadata: objects::metadata(&pdf),
        ..Content::default()
    };
    content.metadata.size = Some((width.round() as u32, height.round() as u32));
    content.metadata.pages = Some(pages.len() as u32);
    if want == Want::Cover {
        let pixels = render(&pages[0], COVER_PIXELS / f64::from(width.max(height)));
        content
            .pictures
            .extend(pixels.map(|pixels| Picture { page: 0, pixels }));
        return Ok(content);
    }
    let mut scales = read_pages(pages, &mut content);

    if find(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none() {
        if content.text.trim().is_empty() && scales.is_empty() {
            return Err(ReadError::Damaged);
        }
        content
            .notes
            .push("The file seems cut short; part of it may be missing.".to_owned());
    }
    content.picture_pages = scales.iter().map(|(page, _)| *page).collect();
    if want == Want::Pictures {
        if scales.len() > MAX_PICTURES {
            scales.drain(MAX_PICTURES - 1..scales.len() - 1);
        }
        for (page, scale) in scales {
            let pixels = render(&pages[page as usize], scale);
            content
                .pictures
                .extend(pixels.map(|pixels| Picture { page, pixels }));
        }
    }
    Ok(content)
}

/// Adds the pages' text, and returns each picture page with the scale that suits it.
fn read_pages<'a>(pages: &'a [Page<'a>], content: &mut Content) -> Vec<(u32, f64)> {
    let started = Instant::now();
    let cache = InterpreterCache::new();
    let mut scales = Vec::new();
    for (number, page) in (0..).zip(pages) {
        if content.text.len() > MAX_TEXT_BYTES {
            break;
        }
        // The start of a very long document is worth more than a time-out.
        if started.elapsed() > TIME_LIMIT / 2 {
            content
                .notes
                .push(format!("There was time for only the first {number} pages."));
            break;
        }
        if number > 0 {
            content.text.push('\u{c}');
        }
        let marks = Marks::of(page, &cache);
        let rows = layout::rows(&marks.glyphs);
        let text = layout::text(&rows);
        let verdict = verdict::judge(&marks, &text);
        if verdict != Verdict::Junk {
            content.text.push_str(&without_unmapped(&text));
            if number == 0 {
                content.metadata.heading = layout::heading(&rows).map(|it| without_unmapped(&it));
            }
        }
        if verdict != Verdict::Text {
            scales.push((number, render_scale(&marks)));
        }
    }
    scales
}

/// On a readable page, the few glyphs without a meaning are bullets, tabs and ornaments.
fn without_unmapped(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for part in text.split(char::REPLACEMENT_CHARACTER) {
        if kept.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric) {
            kept.push(' ');
        }
        kept.push_str(part);
    }
    kept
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
