//! Records what a page draws, without drawing it.

use hayro::hayro_interpret::font::{self, GlyphRun, PositionedGlyph};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::{self, Dict};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Point, Rect, Vec2};

use super::objects::text_string;
use crate::formats::printed::{Glyph, is_right_to_left};

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;

#[derive(Default)]
pub(super) struct Marks {
    pub(super) glyphs: Vec<Glyph>,
    /// Glyphs that are painted, and that no page-sized picture covers.
    pub(super) visible_glyphs: usize,
    /// The share of the page under pictures. Overlaps count twice.
    pub(super) picture_share: f64,
    pub(super) path_segments: usize,
    picture_pixels: f64,
    picture_area: f64,
    page: Rect,
    /// For each open span of marked content: its first glyph, and the text that it stands for.
    spans: Vec<(usize, Option<String>)>,
}

impl Marks {
    pub(super) fn of<'a>(page: &'a Page<'a>, cache: &InterpreterCache<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let settings = InterpreterSettings::default();
        let mut context = Context::new(transform, bounds, cache, page.xref(), settings);
        let mut marks = Self {
            page: bounds,
            ..Self::default()
        };
        interpret_page(page, &mut context, &mut marks);
        marks
    }

    /// Whether there is more than a background, a frame or a few rules.
    pub(super) fn has_drawing(&self) -> bool {
        self.path_segments > 24
    }

    /// The resolution in pixels per point, if pictures make up the page.
    pub(super) fn scan_scale(&self) -> Option<f64> {
        (self.picture_share >= 0.5).then(|| (self.picture_pixels / self.picture_area).sqrt())
    }
}

fn advance(glyph: &PositionedGlyph) -> f64 {
    let width = match &**glyph {
        font::Glyph::Outline(outline) => outline.advance_width(),
        font::Glyph::Type3(drawn) => drawn.advance_width(),
    };
    width.map_or(EM / 2.0, f64::from)
}

/// A Type 3 font may use any scale, which then shows only in its glyphs' widths.
fn units_per_em(glyphs: &[PositionedGlyph]) -> f64 {
    if !glyphs
        .first()
        .is_some_and(|glyph| matches!(**glyph, font::Glyph::Type3(_)))
    {
        return EM;
    }
    let mean = glyphs.iter().map(advance).sum::<f64>() / glyphs.len() as f64;
    if mean == 0.0 || (0.15 * EM..1.5 * EM).contains(&mean) {
        EM
    } else {
        2.0 * mean
    }
}

/// Points per unit of advance. It is the run's median, because the stand-in for a missing font is
/// stretched glyph by glyph, while the advances are not.
fn width_scale(glyphs: &[PositionedGlyph], to_page: Affine) -> f64 {
    let scale = |glyph: &PositionedGlyph| {
        let [a, b, ..] = (to_page * glyph.transform()).as_coeffs();
        a.hypot(b)
    };
    let mut scales: Vec<f64> = glyphs.iter().map(scale).collect();
    scales.sort_by(f64::total_cmp);
    scales.get(scales.len() / 2).copied().unwrap_or_default()
}

impl<'a> Device<'a> for Marks {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let em = units_per_em(run.glyphs());
        let width_scale = width_scale(run.glyphs(), props.transform);
        for glyph in run.glyphs() {
            let transform: Affine = props.transform * glyph.transform();
            let [a, b, c, d, x, y] = transform.as_coeffs();
            let (along, up, origin) = (Vec2::new(a, b), Vec2::new(c, d), Point::new(x, y));
            let size = em * (transform.determinant() / along.length()).abs();
            if !size.is_normal() || !self.page.inflate(size, size).contains(origin) {
                continue;
            }
            let (angle, width) = match run.writing_mode() {
                WritingMode::Vertical => ((-up).angle(), size),
                WritingMode::Horizontal => (along.angle(), advance(glyph) * width_scale),
            };
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let shows = !matches!(mode, DrawMode::Invisible) && !text.trim().is_empty();
            self.visible_glyphs += usize::from(shows);
            self.glyphs.push(Glyph {
                text,
                origin,
                angle,
                width,
                size,
            });
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let placed = props.transform.transform_rect_bbox(pixels);
        let share = placed.intersect(self.page).area() / self.page.area();
        if share > 0.0 {
            self.picture_share += share;
            self.picture_pixels += pixels.area();
            self.picture_area += placed.area();
        }
        // Some scanners paint their recognised text first, and the scan over it.
        if share > 0.9 {
            self.visible_glyphs = 0;
        }
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.path_segments += path.elements().len();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|it| it.get::<object::String>("ActualText"));
        self.spans
            .push((self.glyphs.len(), actual.map(|text| text_string(&text))));
    }

    /// Ligatures and joined scripts often give their letters only as a span's `ActualText`.
    fn end_marked_content(&mut self) {
        let Some((first, Some(actual))) = self.spans.pop() else {
            return;
        };
        let mut glyphs = self.glyphs.split_off(first);
        // A vowel mark takes no room, and floats off the baseline.
        if actual.contains(is_right_to_left) && glyphs.iter().any(|glyph| glyph.width > 0.0) {
            glyphs.retain(|glyph| glyph.width > 0.0);
        }
        let texts = std::iter::once(actual).chain(std::iter::repeat(String::new()));
        self.glyphs.extend(
            glyphs
                .into_iter()
                .zip(texts)
                .map(|(glyph, text)| Glyph { text, ..glyph }),
        );
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
