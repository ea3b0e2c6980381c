//! A strip cut out of the picture and straightened.

use std::ops::Range;

use image::RgbImage;

use super::geometry::{Point, Strip};

/// The height at which the recogniser reads.
pub(super) const HEIGHT: usize = 48;
/// The rows that hold the bodies of letters, clear of underlines and of other lines.
const BODY: Range<usize> = 12..36;
/// Ink that spans fewer rows is a dot, a dash or a rule.
const LOWEST_GLYPH: usize = 12;

/// Red, green and blue from 0 to 255, column by column.
pub(super) struct Crop(pub Vec<[[f32; 3]; HEIGHT]>);

impl Crop {
    pub(super) fn new(picture: &RgbImage, strip: Strip, width: usize) -> Self {
        let pixel = Point::new(strip.length / width as f32, strip.height / HEIGHT as f32);
        let column = |x: usize| {
            let along = x as f32 * pixel.x - strip.length / 2.0;
            std::array::from_fn(|y| {
                let below = y as f32 * pixel.y - strip.height / 2.0;
                average(picture, &strip, Point::new(along, below), pixel)
            })
        };
        Self((0..width).map(column).collect())
    }

    /// The shades of its paper and of its ink, either of which may be the darker.
    pub(super) fn paper_and_ink(&self) -> (f32, f32) {
        let mut shades: Vec<_> = self.0.as_flattened().iter().map(shade).collect();
        let count = shades.len();
        let [dark, paper, light] = [2, 50, 98].map(|percent| {
            *shades
                .select_nth_unstable_by(count * percent / 100, f32::total_cmp)
                .1
        });
        let ink = if paper - dark > light - paper {
            dark
        } else {
            light
        };
        (paper, ink)
    }

    /// The columns of each letter, or of each group of letters that touch.
    pub(super) fn glyphs(&self) -> Vec<Range<usize>> {
        let (paper, ink) = self.paper_and_ink();
        let is_ink = |shade: f32| (shade - ink).abs() < 1.5 * (shade - paper).abs();

        // One bit for each row of a column that has ink.
        let columns: Vec<u64> = (self.0.iter())
            .map(|column| {
                BODY.filter(|&y| is_ink(shade(&column[y])))
                    .map(|y| 1 << y)
                    .sum()
            })
            .collect();
        let mut glyphs = Vec::new();
        let mut start = 0;
        for run in columns.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
            let rows = run.iter().fold(0, |all, rows| all | rows);
            if rows.count_ones() as usize >= LOWEST_GLYPH {
                glyphs.push(start..start + run.len());
            }
            start += run.len();
        }
        glyphs
    }
}

pub(super) fn shade(colour: &[f32; 3]) -> f32 {
    colour.iter().sum()
}

/// The mean colour of the patch of `strip` with this `corner` and `size`.
fn average(picture: &RgbImage, strip: &Strip, corner: Point, size: Point) -> [f32; 3] {
    let samples = (size.y.round() as usize).clamp(1, 4);
    let offset = |index: usize| (index as f32 + 0.5) / samples as f32;
    let mut sum = [0.0; 3];
    for row in 0..samples {
        for column in 0..samples {
            let point = strip.at(
                corner.x + offset(column) * size.x,
                corner.y + offset(row) * size.y,
            );
            let colour = interpolate(picture, point);
            sum = std::array::from_fn(|channel| sum[channel] + colour[channel]);
        }
    }
    sum.map(|value| value / (samples * samples) as f32)
}

/// The colour at `point`. The picture's edges extend outwards.
fn interpolate(picture: &RgbImage, point: Point) -> [f32; 3] {
    let neighbours = |position: f32, size: u32| {
        let position = (position - 0.5).clamp(0.0, (size - 1) as f32);
        let low = position as u32;
        let share = position - low as f32;
        [(low, 1.0 - share), ((low + 1).min(size - 1), share)]
    };
    let mut colour = [0.0; 3];
    for (y, row_share) in neighbours(point.y, picture.height()) {
        for (x, column_share) in neighbours(point.x, picture.width()) {
            for (sum, value) in colour.iter_mut().zip(picture.get_pixel(x, y).0) {
                *sum += f32::from(value) * row_share * column_share;
            }
        }
    }
    colour
}
