//! Finds the text in a picture: a cheap first look, then closer ones if the print is small.

use std::{ops::Range, path::Path};

use fast_image_resize::FilterType;
use image::RgbImage;

use super::{
    Error,
    blobs::Map,
    geometry::{Point, Strip},
    network::{Input, Network},
};

use crate::resize::resize;

/// The sides that a tile may have.
const SIDES: [usize; 3] = [320, 480, 640];
/// The border of a tile that only gives context to its neighbour's pixels.
const BORDER: usize = 24;
/// The first look fits the picture into a tile of this size.
const FIRST_LOOK: [f32; 2] = [480.0, 640.0];
/// A till roll is not shrunk to be narrower than this.
const NARROWEST: f32 = 320.0;
/// Pixels in one look at most.
const MAX_AREA: f32 = 2_500_000.0;
/// The long side of one look at most.
const MAX_SIDE: f32 = 8000.0;
/// Small pictures are enlarged by this much at most.
const MAX_SCALE: f32 = 2.0;
/// Strips lower than this are apt to merge or be missed.
const LEAST_HEIGHT: f32 = 15.0;
/// The closer look makes small strips this high.
const GOOD_HEIGHT: f32 = 20.0;
/// Where rows have merged, a last look makes small strips this high.
const ROOMY_HEIGHT: f32 = 32.0;
/// Another look must enlarge by at least this much.
const WORTHWHILE: f32 = 1.2;
/// A tile with less contrast than this is blank, and is skipped.
const FAINTEST: f32 = 0.04;
/// What its makers trained it on, in the order of the planes. The recogniser's range is another.
const MEANS: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATIONS: [f32; 3] = [0.229, 0.224, 0.225];

pub(super) struct Detector(Network);

impl Detector {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        Network::open(folder).map(Self)
    }

    /// The direction of the page's rows, which may be the wrong way round, and the strips of text.
    pub(super) fn find(&self, picture: &RgbImage) -> Result<(Point, Vec<Strip>), Error> {
        let short = picture.width().min(picture.height()) as f32;
        let long = picture.width().max(picture.height()) as f32;
        let largest = (MAX_AREA / (short * long))
            .sqrt()
            .min(MAX_SIDE / long)
            .min(MAX_SCALE);
        if short * largest < LEAST_HEIGHT {
            return Ok((Point::RIGHT, Vec::new()));
        }

        let fitted = (FIRST_LOOK[0] / short).min(FIRST_LOOK[1] / long);
        let mut scale = fitted.max((NARROWEST / short).min(1.0)).min(largest);
        let map = self.look(picture, scale)?;
        if !map.has_marks() {
            return Ok((Point::RIGHT, Vec::new()));
        }
        let (mut forward, mut strips) = map.into_strips();

        let wanted = match small_print(&strips) {
            Some(height) if height >= LEAST_HEIGHT => scale,
            Some(height) => scale * GOOD_HEIGHT / height,
            // Mere hints are worth more of the picture's own pixels, but not an enlargement.
            None => (2.0 * scale).min(1.0),
        };
        let closer = wanted.min(largest);
        if closer > WORTHWHILE * scale {
            scale = closer;
            (forward, strips) = self.look(picture, scale)?.into_strips();
        }
        if let Some(height) = small_print(&strips) {
            // Tightly set amounts merge into one thick strip that runs down the page.
            let is_column =
                |strip: &Strip| !strip.runs_along(forward) && strip.height > 1.3 * height;
            let closest = (scale * ROOMY_HEIGHT / height).min(largest);
            if strips.iter().any(is_column) && closest > WORTHWHILE * scale {
                scale = closest;
                (forward, strips) = self.look(picture, scale)?.into_strips();
            }
        }
        let strips = strips.into_iter().map(|strip| strip.scaled(1.0 / scale));
        Ok((forward, strips.collect()))
    }

    fn look(&self, picture: &RgbImage, scale: f32) -> Result<Map, Error> {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side as f32 * scale).round() as u32);
        let scaled = resize(picture, width, height, FilterType::Bilinear);
        let (width, height) = (width as usize, height as usize);

        let mut values = vec![0.0; width * height];
        for rows in tiles(height) {
            for columns in tiles(width) {
                let mut input = Input::draw([columns.side, rows.side], |x, y| {
                    let x = (columns.start + x).min(width - 1);
                    let y = (rows.start + y).min(height - 1);
                    scaled.get_pixel(x as u32, y as u32).0.map(f32::from)
                });
                if input.contrast() < FAINTEST {
                    continue;
                }
                input.standardise(MEANS, DEVIATIONS);
                self.0
                    .run(&input, &[1, 1, rows.side, columns.side], |scores| {
                        for y in rows.kept.clone() {
                            let from = (y - rows.start) * columns.side + columns.kept.start
                                - columns.start;
                            values[y * width..][columns.kept.clone()]
                                .copy_from_slice(&scores[from..][..columns.kept.len()]);
                        }
                    })?;
            }
        }
        Ok(Map { width, values })
    }
}

/// The height that a quarter of the strips fall below.
fn small_print(strips: &[Strip]) -> Option<f32> {
    let mut heights: Vec<_> = strips.iter().map(|strip| strip.height).collect();
    heights.sort_by(f32::total_cmp);
    heights.get(heights.len() / 4).copied()
}

/// A tile's place along one axis.
struct Tile {
    start: usize,
    side: usize,
    /// The pixels whose scores come from this tile.
    kept: Range<usize>,
}

/// Covers `length` pixels with overlapping tiles, of the side that wastes least.
fn tiles(length: usize) -> impl Iterator<Item = Tile> {
    let count = |side: usize| {
        length
            .saturating_sub(2 * BORDER)
            .div_ceil(side - 2 * BORDER)
            .max(1)
    };
    let cheaper = |a, b| if a * count(a) < b * count(b) { a } else { b };
    let side = SIDES.into_iter().fold(SIDES[0], cheaper);
    let count = count(side);
    (0..count).map(move |index| {
        let start = index * (side - 2 * BORDER);
        let from = if index == 0 { 0 } else { start + BORDER };
        let to = if index + 1 == count {
            length
        } else {
            start + side - BORDER
        };
        Tile {
            start,
            side,
            kept: from..to,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_score_every_pixel_once() {
        for length in 1..=MAX_SIDE as usize {
            let mut covered = 0;
            for tile in tiles(length) {
                assert_eq!(tile.kept.start, covered);
                assert!(tile.start <= covered && covered < tile.kept.end);
                covered = tile.kept.end;
                assert!(covered <= tile.start + tile.side);
            }
            assert_eq!(covered, length);
        }
    }
}
