//! XPS: pages of positioned runs of text, as Windows prints them to a file.

use hayro::kurbo::{Affine, Point, Vec2};
use quick_xml::events::BytesStart;

use super::office::properties;
use super::package::{Package, resolve};
use super::printed::{Glyph, Page, Pages};
use crate::error::Result;
use crate::job::Job;
use crate::xml::{self, Step, attribute};
use crate::{Content, ReadError};

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = Package::open(bytes, &job.budget)?;
    let mut parts = package.names_where(|name| name.ends_with(".fdseq"));
    for link in ["DocumentReference", "PageContent"] {
        parts = follow(&mut package, &parts, link)?;
    }
    if parts.is_empty() {
        return Err(ReadError::Damaged);
    }
    let mut pages = Pages::default();
    for part in &parts {
        if pages.begin(job).is_none() {
            break;
        }
        let (glyphs, width) = page(&package.required_part(part)?)?;
        pages.print(Page::compose(&glyphs), width);
    }
    let is_picture =
        |name: &str| dz_types::name::role(name.as_ref()) == dz_types::name::Role::Picture;
    for name in package.names_where(|name| name.contains("Resources/") && is_picture(name)) {
        job.offer(name.rsplit('/').next().unwrap_or_default(), |budget| {
            package.load(&name, budget)
        });
    }
    let mut content = pages.finish(properties(&mut package));
    content.metadata.pages = Some(parts.len() as u32);
    Ok(content)
}

/// The parts that the `link` elements of `sources` name.
fn follow(package: &mut Package, sources: &[String], link: &str) -> Result<Vec<String>> {
    let mut targets = Vec::new();
    for source in sources {
        xml::walk(&package.required_part(source)?, |step| match step {
            Step::Open(name, tag) if name == link => {
                targets.extend(attribute(tag, "Source").map(|target| resolve(source, &target)));
            }
            _ => {}
        })?;
    }
    Ok(targets)
}

/// A page's glyphs, and its width.
fn page(markup: &str) -> Result<(Vec<Glyph>, f64)> {
    let (mut glyphs, mut width) = (Vec::new(), 816.0);
    // For each open canvas or run: how it lies on the page.
    let mut transforms = vec![Affine::IDENTITY];
    let (mut run, mut is_transform) = (Vec::new(), false);
    xml::walk(markup, |step| match step {
        Step::Open("FixedPage", tag) => width = number(tag, "Width").unwrap_or(width),
        Step::Open(name @ ("Canvas" | "Glyphs"), tag) => {
            transforms.push(transforms[transforms.len() - 1] * matrix(tag, "RenderTransform"));
            if name == "Glyphs" {
                run = glyph_run(tag).unwrap_or_default();
            }
        }
        Step::Open("MatrixTransform", tag) if is_transform => {
            let innermost = transforms.len() - 1;
            transforms[innermost] *= matrix(tag, "Matrix");
        }
        Step::Open(name, _) => {
            is_transform = matches!(name, "Canvas.RenderTransform" | "Glyphs.RenderTransform")
        }
        Step::Close("Canvas" | "Glyphs") if transforms.len() > 1 => {
            let transform = transforms.pop().unwrap_or_default();
            glyphs.extend(run.drain(..).filter_map(|glyph| placed(glyph, transform)));
        }
        _ => {}
    })?;
    Ok((glyphs, width))
}

/// The glyphs of a run, from left to right.
fn glyph_run(tag: &BytesStart) -> Option<Vec<Glyph>> {
    let (text, indices) = (attribute(tag, "UnicodeString")?, attribute(tag, "Indices"));
    let (size, y) = (number(tag, "FontRenderingEmSize")?, number(tag, "OriginY")?);
    let runs_left = number(tag, "BidiLevel").is_some_and(|level| level % 2.0 == 1.0);
    // Each is `index,advance`, in hundredths of the size. The font's own advance is left out.
    let mut advances = (indices.as_deref().unwrap_or_default().split(';'))
        .map(|index| index.split(',').nth(1)?.parse::<f64>().ok());
    let mut x = number(tag, "OriginX")?;
    let glyph = |letter: char| {
        let advance = size
            * advances
                .next()
                .flatten()
                .map_or(usual_width(letter), |it| it / 100.0);
        let left = if runs_left { x - advance } else { x };
        x = if runs_left { left } else { left + advance };
        // A long advance is a tab, and parts two cells.
        let width = if advance > 1.5 * size {
            size * usual_width(letter)
        } else {
            advance
        };
        Glyph {
            text: letter.into(),
            origin: Point::new(left, y),
            angle: 0.0,
            width,
            size,
        }
    };
    let mut glyphs: Vec<_> = text
        .strip_prefix("{}")
        .unwrap_or(&text)
        .chars()
        .map(glyph)
        .collect();
    if runs_left {
        glyphs.reverse();
    }
    Some(glyphs)
}

/// In ems. It stands in for the font, which is not opened.
fn usual_width(letter: char) -> f64 {
    match letter {
        ' ' | '.' | ',' | ':' | ';' | '\'' | 'i' | 'j' | 'l' | 'I' => 0.25,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.34,
        'm' | 'w' | 'M' | 'W' => 0.8,
        'A'..='Z' => 0.62,
        '\u{2e80}'.. => 1.0,
        _ => 0.51,
    }
}

fn placed(glyph: Glyph, transform: Affine) -> Option<Glyph> {
    let [a, b, ..] = transform.as_coeffs();
    let (along, origin) = (Vec2::new(a, b), transform * glyph.origin);
    let (width, size) = (glyph.width * along.length(), glyph.size * along.length());
    let is_sound = size.is_normal() && size > 0.0 && width.is_finite() && origin.is_finite();
    is_sound.then(|| Glyph {
        origin,
        angle: along.angle(),
        width,
        size,
        ..glyph
    })
}

fn number(tag: &BytesStart, name: &str) -> Option<f64> {
    attribute(tag, name)?.trim().parse().ok()
}

fn matrix(tag: &BytesStart, name: &str) -> Affine {
    let text = attribute(tag, name).unwrap_or_default();
    let numbers: Vec<f64> = text
        .split(',')
        .filter_map(|it| it.trim().parse().ok())
        .collect();
    numbers.try_into().map_or(Affine::IDENTITY, Affine::new)
}
