//! What lies on top of a page: the values of a form's fields, and comments.

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::object::{self, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Point, Rect};

use super::objects::{dictionaries, text_at, text_string};
use crate::formats::printed::{Glyph, is_right_to_left};

const HIDDEN: u32 = 1 << 1;
const PASSWORD: u32 = 1 << 13;
/// The size at which a value is taken to be set, unless its box is lower.
const TYPE_SIZE: f64 = 10.0;
const MOST_FIELDS: usize = 2000;

/// Glyphs for the values that the file leaves to the viewer to draw, and so are not among the `printed`.
pub(super) fn unprinted_values(page: &Page, printed: &[Glyph]) -> Vec<Glyph> {
    let to_page = page.initial_transform(true).to_kurbo();
    let fields = dictionaries(page.raw(), "Annots")
        .into_iter()
        .filter_map(|widget| {
            let [x0, y0, x1, y1] = widget.get::<[f64; 4]>("Rect")?;
            Some((
                value(&widget)?,
                to_page.transform_rect_bbox(Rect::new(x0, y0, x1, y1)),
            ))
        });
    let fields = fields
        .take(MOST_FIELDS)
        .filter(|(value, frame)| !is_printed(value, *frame, printed));
    fields
        .flat_map(|(value, frame)| set(&value, frame))
        .collect()
}

fn value(widget: &Dict) -> Option<String> {
    // A field's entries may stand in its parents.
    let family =
        || std::iter::successors(Some(widget.clone()), |it| it.get::<Dict>("Parent")).take(8);
    let is_text = matches!(
        &*family().find_map(|it| it.get::<Name>("FT"))?,
        b"Tx" | b"Ch"
    );
    let is_hidden = widget.get::<u32>("F").unwrap_or(0) & HIDDEN != 0
        || family().find_map(|it| it.get::<u32>("Ff")).unwrap_or(0) & PASSWORD != 0;
    let value = family().find_map(|it| it.get::<object::String>("V"))?;
    (is_text && !is_hidden).then(|| text_string(&value))
}

/// Only letters and digits are compared, since a field may be shown with separators.
fn is_printed(value: &str, frame: Rect, printed: &[Glyph]) -> bool {
    let is_telling = |c: &char| c.is_alphanumeric() && !is_right_to_left(*c);
    let frame = frame.inflate(2.0, 2.0);
    let inside = printed.iter().filter(|glyph| frame.contains(glyph.origin));
    let shown: String = inside.flat_map(|glyph| glyph.text.chars()).collect();
    let start: String = value.chars().filter(is_telling).take(4).collect();
    !shown.is_empty()
        && shown
            .chars()
            .filter(is_telling)
            .collect::<String>()
            .contains(&start)
}

/// Each line of `value` as one glyph, where a viewer would put it.
fn set(value: &str, frame: Rect) -> Vec<Glyph> {
    let size = TYPE_SIZE.min(frame.height()).max(1.0);
    let lines: Vec<_> = value
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_one_line = lines.len() == 1 && frame.height() < 3.0 * size;
    let first = if is_one_line {
        frame.center().y + 0.3 * size
    } else {
        frame.y0 + size
    };
    let glyph = |(number, line): (u32, &str)| Glyph {
        text: line.to_owned(),
        origin: Point::new(frame.x0 + 2.0, first + 1.2 * size * f64::from(number)),
        angle: 0.0,
        width: (0.5 * size * line.chars().count() as f64).min(frame.width()),
        size,
    };
    (0..).zip(lines).map(glyph).collect()
}

/// The text of notes and of remarks on highlights, which the page itself does not show.
pub(super) fn comments(page: &Page) -> impl Iterator<Item = String> {
    let is_comment = |annotation: &Dict| match annotation.get::<Name>("Subtype").as_deref() {
        Some(b"Link" | b"Widget" | b"Popup" | b"FileAttachment") | None => false,
        Some(b"FreeText") => !annotation.contains_key("AP"),
        Some(_) => true,
    };
    let annotations = dictionaries(page.raw(), "Annots")
        .into_iter()
        .filter(is_comment);
    annotations.filter_map(|annotation| text_at(&annotation, "Contents"))
}
