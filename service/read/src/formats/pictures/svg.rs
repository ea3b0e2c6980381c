//! SVG drawings: their words, and a picture of them.

use std::sync::LazyLock;

use image::RgbaImage;
use image::metadata::Orientation;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, ImageHrefResolver, Options, Resolvers, Tree};

use super::{pixels, unsupported};
use crate::encoding::decode_markup;
use crate::error::Result;
use crate::formats::only_text;
use crate::job::Job;
use crate::text::Lines;
use crate::xml::{self, Step};
use crate::{Content, Detail, Picture, ReadError};

/// The longer side of its picture, whatever size it states.
const SIDE: f32 = 1024.0;

pub(crate) fn draw(bytes: &[u8], _: u32, _: Detail) -> Result<Picture> {
    static FONTS: LazyLock<FontdbResolver> = LazyLock::new(FontdbResolver::system);
    let resolvers = Resolvers {
        font: &*FONTS,
        image_href: ImageHrefResolver {
            // A link could name any file of the user's.
            resolve_string: Box::new(|_, _, _| None),
            ..ImageHrefResolver::default()
        },
    };
    let tree = Tree::from_str(&decode_markup(bytes), &Options::default(), &resolvers)
        .map_err(unsupported)?;
    let scale = SIDE / tree.size().width().max(tree.size().height());
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * scale).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or(ReadError::Unsupported)?;
    resvg::render(
        &tree,
        Transform::from_scale(scale, scale),
        &mut pixmap.as_mut(),
    );
    let image = RgbaImage::from_raw(width, height, pixmap.take_demultiplied());
    pixels::prepare(
        image.ok_or(ReadError::Unsupported)?,
        Orientation::NoTransforms,
    )
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let mut lines = Lines::default();
    let (mut depth, mut start, mut title) = (0, None, None);
    xml::walk(&decode_markup(bytes), |step| match step {
        Step::Open(name, _) => {
            depth += 1;
            if start.is_none() && matches!(name, "text" | "title" | "desc" | "foreignObject") {
                start = Some((depth, lines.mark()));
            } else if name == "tspan" {
                lines.push(" ");
            }
        }
        Step::Text(words) if start.is_some() => lines.push(words),
        Step::Text(_) => {}
        Step::Close(name) => {
            if let Some((_, mark)) = start.take_if(|(opened_at, _)| *opened_at == depth) {
                // Deeper titles name the drawing's parts.
                if name == "title" && depth == 2 {
                    title = lines.since(mark);
                }
                lines.end_line();
            }
            depth -= 1;
        }
    })?;
    let mut content = only_text(lines.finish());
    content.metadata.title = title;
    content.picture_pages.push(0);
    Ok(content)
}
