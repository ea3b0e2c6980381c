//! What was read in a picture.

use std::collections::HashMap;

use image::RgbImage;

use super::{
    geometry::{Point, Strip},
    rows,
    scripts::runs_left,
    trust::Findings,
};

/// A strip is about this many times as high as its type.
const MARGINED: f32 = 1.25;

/// What was read in a picture.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// One printed row per line, with two spaces between the separate parts of a row.
    /// Parts that could not be read with confidence are left out.
    pub text: String,
    /// The share of the text found, by length, that is in [`text`](Self::text).
    /// It is 1 for a picture without text.
    pub legibility: f32,
    /// Whether so much is left out that it may be in a script that nothing here could read.
    pub has_unread_print: bool,
    /// Each part of the text in turn: its line; its left, right, top and type size in pixels; and
    /// the probability of its least certain character.
    pub cells: Vec<(usize, [f32; 4], f32)>,
    /// The width of the picture when its text is upright.
    pub width: f32,
    /// The quarter turns, clockwise, that make its text upright.
    pub quarter_turns: u8,
}

impl Page {
    /// `forward` is the direction in which its rows run.
    pub(super) fn lay_out(picture: &RgbImage, forward: Point, findings: Findings) -> Self {
        let (legibility, has_unread_print) = (findings.legibility(), findings.has_unread_print());
        let key = |strip: &Strip| [strip.centre.x, strip.centre.y].map(f32::to_bits);
        let certainties: HashMap<_, _> = (findings.parts.iter())
            .map(|part| (key(&part.strip.seen_along(forward)), part.certainty))
            .collect();
        let parts = findings.parts.into_iter();
        let mut rows = rows::arrange(
            parts
                .filter_map(|it| Some((it.strip.seen_along(forward), it.text?)))
                .collect(),
        );
        for row in &mut rows {
            if runs_left(row.iter().flat_map(|(_, text)| text.chars())) {
                row.reverse();
            }
        }
        let (width, height) = (picture.width() as f32, picture.height() as f32);
        let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
            .map(|(x, y)| Point::new(x, y).seen_along(forward));
        let least = |of: fn(&Point) -> f32| corners.iter().map(of).fold(f32::MAX, f32::min);
        let origin = Point::new(least(|it| it.x), least(|it| it.y));
        let place = |strip: &Strip| {
            let (centre, size) = (strip.centre - origin, strip.height / MARGINED);
            let reach = strip.length / 2.0 * strip.forward.x.abs();
            [
                centre.x - reach,
                centre.x + reach,
                centre.y - size / 2.0,
                size,
            ]
        };
        let cell = |line, strip: &Strip| (line, place(strip), certainties[&key(strip)]);
        let cells = rows.iter().enumerate();
        Self {
            cells: cells
                .flat_map(|(line, row)| row.iter().map(move |(strip, _)| cell(line, strip)))
                .collect(),
            text: rows::text(&rows),
            width: -least(|it| -it.x) - origin.x,
            quarter_turns: (-forward.y.atan2(forward.x) / std::f32::consts::FRAC_PI_2)
                .round()
                .rem_euclid(4.0) as u8,
            legibility,
            has_unread_print,
        }
    }
}
