//! A page to draw on, measured in points from its top left, that becomes a PDF or a picture.

use hayro::hayro_syntax::Pdf as ParsedPdf;
use hayro::vello_cpu::color::palette::css::WHITE as PAPER;
use hayro::{PixmapSettings, RenderCache};
use image::RgbImage;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};

use crate::paint::rgb;

pub(crate) const INK: u32 = 0x1d2126;
pub(crate) const GREY: u32 = 0x69717a;
pub(crate) const WHITE: u32 = 0xffffff;

/// The standard fonts, which need no embedding.
#[derive(Clone, Copy)]
pub(crate) enum Font {
    Sans,
    Bold,
    Mono,
    MonoBold,
}

impl Font {
    const ALL: [Font; 4] = [Font::Sans, Font::Bold, Font::Mono, Font::MonoBold];

    fn name(self) -> Name<'static> {
        Name(match self {
            Font::Sans => b"Helvetica",
            Font::Bold => b"Helvetica-Bold",
            Font::Mono => b"Courier",
            Font::MonoBold => b"Courier-Bold",
        })
    }

    /// In ems. Exact for Courier and for amounts, and close enough for a column's heading.
    pub(crate) fn width(self, text: &str) -> f32 {
        let advance = |c| match (self, c) {
            (Font::Mono | Font::MonoBold, _) => 0.6,
            (_, ' ' | '.' | ',' | 'i' | 'l' | 't') => 0.278,
            (_, '-' | 'r') => 0.333,
            (_, 'A'..='Z' | 'm' | 'w') => 0.74,
            _ => 0.556,
        };
        text.chars().map(advance).sum()
    }
}

pub(crate) struct Page {
    width: f32,
    height: f32,
    content: Content,
}

impl Page {
    pub(crate) fn new(width: f32, height: f32) -> Page {
        Page {
            width,
            height,
            content: Content::new(),
        }
    }

    pub(crate) fn text(
        &mut self,
        [x, y]: [f32; 2],
        font: Font,
        size: f32,
        colour: u32,
        text: &str,
    ) {
        let bytes: Vec<u8> = text.chars().map(win_ansi).collect();
        self.fill_with(colour);
        self.content.begin_text().set_font(font.name(), size);
        self.content
            .next_line(x, self.height - y)
            .show(Str(&bytes))
            .end_text();
    }

    pub(crate) fn rect(&mut self, [x, y, width, height]: [f32; 4], colour: u32) {
        self.fill_with(colour);
        self.content
            .rect(x, self.height - y - height, width, height)
            .fill_nonzero();
    }

    pub(crate) fn polygon(&mut self, corners: &[[f32; 2]], colour: u32) {
        self.fill_with(colour);
        self.content
            .move_to(corners[0][0], self.height - corners[0][1]);
        for [x, y] in &corners[1..] {
            self.content.line_to(*x, self.height - y);
        }
        self.content.fill_nonzero();
    }

    pub(crate) fn disc(&mut self, [x, y]: [f32; 2], radius: f32, colour: u32) {
        let angles = (0..120).map(|step| (step as f32 * 3.0).to_radians());
        let corners: Vec<_> = angles
            .map(|a| [x + radius * a.cos(), y + radius * a.sin()])
            .collect();
        self.polygon(&corners, colour);
    }

    /// Bars that look like a barcode and encode nothing.
    pub(crate) fn barcode(&mut self, [left, y, width, height]: [f32; 4]) {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut x = left;
        while x < left + width {
            let bar = f32::from(rng.u8(1..4)) * 0.8;
            self.rect([x, y, bar, height], INK);
            x += bar + f32::from(rng.u8(1..4)) * 0.8;
        }
    }

    /// The page at `scale` pixels to a point.
    pub(crate) fn render(self, scale: f32) -> RgbImage {
        let parsed = ParsedPdf::new(pdf([self])).expect("a PDF written here");
        let settings = PixmapSettings {
            x_scale: scale,
            y_scale: scale,
            bg_color: PAPER,
        };
        let cache = RenderCache::new();
        let pixmap = hayro::render(
            &parsed.pages()[0],
            &cache,
            &Default::default(),
            &Default::default(),
            &settings,
        );
        let bytes = pixmap
            .data()
            .iter()
            .flat_map(|pixel| [pixel.r, pixel.g, pixel.b])
            .collect();
        RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), bytes)
            .expect("three bytes a pixel")
    }

    fn fill_with(&mut self, colour: u32) {
        let [red, green, blue] = rgb(colour);
        self.content.set_fill_rgb(red, green, blue);
    }
}

fn win_ansi(c: char) -> u8 {
    if c == '€' {
        0x80
    } else {
        u8::try_from(c).expect("Latin-1 text")
    }
}

pub(crate) fn pdf(pages: impl IntoIterator<Item = Page>) -> Vec<u8> {
    let mut pdf = Pdf::new();
    let mut ids = Ref::new(1);
    let (catalog, tree) = (ids.bump(), ids.bump());
    let fonts = Font::ALL.map(|font| (font.name(), ids.bump()));
    for (name, id) in fonts {
        pdf.type1_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    let mut kids = Vec::new();
    for Page {
        width,
        height,
        content,
    } in pages
    {
        let (id, stream) = (ids.bump(), ids.bump());
        let mut page = pdf.page(id);
        page.parent(tree)
            .media_box(Rect::new(0.0, 0.0, width, height))
            .contents(stream);
        page.resources().fonts().pairs(fonts);
        page.finish();
        pdf.stream(stream, &content.finish());
        kids.push(id);
    }
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.finish()
}

/// A PDF as a scanner writes it: one JPEG at 200 dots to the inch, and no text.
pub(crate) fn scanned_pdf(jpeg: &[u8], (columns, rows): (u32, u32)) -> Vec<u8> {
    let [width, height] = [columns, rows].map(|dots| dots as f32 * 72.0 / 200.0);
    let [catalog, tree, id, stream, picture] = [1, 2, 3, 4, 5].map(Ref::new);
    let name = Name(b"Scan");
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(1).kids([id]);
    let mut page = pdf.page(id);
    page.parent(tree)
        .media_box(Rect::new(0.0, 0.0, width, height))
        .contents(stream);
    page.resources().x_objects().pair(name, picture);
    page.finish();
    let mut image = pdf.image_xobject(picture, jpeg);
    image.filter(Filter::DctDecode);
    image
        .width(columns as i32)
        .height(rows as i32)
        .bits_per_component(8);
    image.color_space().device_rgb();
    image.finish();
    let mut content = Content::new();
    content
        .transform([width, 0.0, 0.0, height, 0.0, 0.0])
        .x_object(name);
    pdf.stream(stream, &content.finish());
    pdf.finish()
}
