//! From the detector's map of likely text to strips.

use super::geometry::{Point, Strip};

/// A pixel this likely belongs to a blob.
const PIXEL_THRESHOLD: f32 = 0.25;
/// A blob whose pixels average this is text.
const BLOB_THRESHOLD: f32 = 0.5;
/// The detector marks only the core of a line. This is how far to grow it, in area per perimeter.
const GROWTH: f32 = 1.4;
/// A blob this many times longer than thick shows its own direction.
const ELONGATED: f32 = 3.5;
/// A blob this many times longer than thick shows its own curl.
const LONG: f32 = 12.0;
/// A blob whose ends are level within this many pixels is taken as level.
const LEAST_TILT: f32 = 1.5;

/// How likely each pixel is to be text, row by row.
pub(super) struct Map {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Map {
    /// Whether anything at all hints at text.
    pub(super) fn has_marks(&self) -> bool {
        self.values.iter().any(|&value| value > PIXEL_THRESHOLD)
    }

    /// The direction of the page's rows, which may be the wrong way round, and the strips of text.
    pub(super) fn into_strips(self) -> (Point, Vec<Strip>) {
        let blobs = self.into_blobs();
        let cores: Vec<_> = blobs.iter().map(|blob| core(blob)).collect();
        let forward = main_direction(&cores);
        let strips = blobs.iter().zip(cores).map(|(blob, core)| {
            if core.aspect() < ELONGATED {
                enclose(blob, forward)
            } else if core.forward.dot(forward) < 0.0 {
                core.turned()
            } else {
                core
            }
        });
        let strips = strips.filter(|core| core.length.min(core.height) >= 2.0);
        (forward, strips.map(grow).collect())
    }

    /// The centres of the pixels of each connected patch of text.
    fn into_blobs(self) -> Vec<Vec<Point>> {
        let Self { width, mut values } = self;
        let mut blobs = Vec::new();
        let mut pending = Vec::new();
        for start in 0..values.len() {
            let mut blob = Vec::new();
            let mut sum = 0.0;
            pending.push(start);
            while let Some(index) = pending.pop() {
                let Some(value) = values.get_mut(index).filter(|v| **v > PIXEL_THRESHOLD) else {
                    continue;
                };
                sum += std::mem::take(value);
                let (x, y) = (index % width, index / width);
                blob.push(Point::new(x as f32 + 0.5, y as f32 + 0.5));
                pending.extend((x > 0).then(|| index - 1));
                pending.extend((x + 1 < width).then(|| index + 1));
                pending.extend(index.checked_sub(width));
                pending.push(index + width);
            }
            if sum > BLOB_THRESHOLD * blob.len() as f32 {
                blobs.push(blob);
            }
        }
        blobs
    }
}

fn mean(blob: &[Point], value: impl Fn(Point) -> f32) -> f32 {
    let sum: f64 = blob.iter().map(|&point| f64::from(value(point))).sum();
    (sum / blob.len() as f64) as f32
}

fn centroid(blob: &[Point]) -> Point {
    Point::new(mean(blob, |p| p.x), mean(blob, |p| p.y))
}

/// The direction in which the blob spreads most.
fn axis(blob: &[Point]) -> Point {
    let centre = centroid(blob);
    let shear = mean(blob, |p| 2.0 * (p.x - centre.x) * (p.y - centre.y));
    let stretch = mean(blob, |p| {
        (p.x - centre.x).powi(2) - (p.y - centre.y).powi(2)
    });
    Point::at_angle(shear.atan2(stretch) / 2.0)
}

/// The strip that fits the blob best. A tilt of about a pixel is noise, which would put the far
/// ends of a wide row out of line.
fn core(blob: &[Point]) -> Strip {
    let tilted = enclose(blob, axis(blob));
    let Point { x, y } = tilted.forward;
    if x.abs().min(y.abs()) * tilted.length < LEAST_TILT && tilted.aspect() >= ELONGATED {
        return enclose(blob, Point::new(x.round(), y.round()));
    }
    tilted
}

/// The smallest strip that runs `forward` and covers the blob.
fn enclose(blob: &[Point], forward: Point) -> Strip {
    let span = |value: &dyn Fn(Point) -> f32| {
        let (low, high) = blob.iter().fold((f32::MAX, f32::MIN), |(low, high), &p| {
            (low.min(value(p)), high.max(value(p)))
        });
        ((low + high) / 2.0, high - low + 1.0)
    };
    let (middle, length) = span(&|p| p.dot(forward));
    let square = |p: Point| (p.dot(forward) - middle).powi(2);
    let below = |p: Point| p.dot(forward.down());

    let mut bend = 0.0;
    if length * length > LONG * blob.len() as f32 {
        // The least-squares parabola.
        let (mean_square, mean_below) = (mean(blob, square), mean(blob, below));
        bend = mean(blob, |p| {
            (square(p) - mean_square) * (below(p) - mean_below)
        }) / mean(blob, |p| (square(p) - mean_square).powi(2));
    }
    let (level, height) = span(&|p| below(p) - bend * square(p));
    Strip {
        centre: forward * middle + forward.down() * level,
        forward,
        length,
        height,
        bend,
    }
}

fn grow(core: Strip) -> Strip {
    let margins = GROWTH * core.length * core.height / (core.length + core.height);
    Strip {
        length: core.length + margins,
        height: core.height + margins,
        ..core
    }
}

/// The direction that most of the text follows.
fn main_direction(cores: &[Strip]) -> Point {
    // Doubling the angles makes opposite directions agree.
    let average = |include: &dyn Fn(&Strip) -> bool| {
        let mut sum = Point::RIGHT * f32::EPSILON;
        for core in cores
            .iter()
            .filter(|core| core.aspect() >= 2.0 && include(core))
        {
            let Point { x, y } = core.forward;
            sum = sum + Point::new(x * x - y * y, 2.0 * x * y) * (core.length - core.height);
        }
        Point::at_angle(sum.y.atan2(sum.x) / 2.0)
    };
    let rough = average(&|_| true);
    average(&|core| core.runs_along(rough))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_strip_follows_its_line_at_any_angle_and_curl(
            angle in -3.2..3.2_f32,
            length in 110.0..180.0_f32,
            bend in -0.001..0.001_f32,
        ) {
            let line = Strip { centre: Point::new(100.0, 100.0), forward: Point::at_angle(angle), length, height: 8.0, bend };
            let values = (0..200 * 200).map(|index| {
                let pixel = Point::new((index % 200) as f32 + 0.5, (index / 200) as f32 + 0.5);
                let Point { x, y } = (pixel - line.centre).seen_along(line.forward);
                f32::from(x.abs() < length / 2.0 && (y - bend * x * x).abs() < line.height / 2.0)
            });
            let (forward, strips) = Map { width: 200, values: values.collect() }.into_strips();
            prop_assert_eq!(strips.len(), 1);
            let found = if forward.dot(line.forward) < 0.0 { strips[0].turned() } else { strips[0] };
            for along in [-length / 2.0, 0.0, length / 2.0] {
                let miss = found.at(along, 0.0) - line.at(along, 0.0);
                prop_assert!(miss.dot(miss) < 2.0, "{found:?}");
            }
        }

        #[test]
        fn any_map_gives_strips_that_can_be_read(
            width in 1..30_usize,
            mut values in prop::collection::vec(0.0..1.0_f32, 600),
        ) {
            values.truncate(600 / width * width);
            for strip in (Map { width, values }).into_strips().1 {
                prop_assert!(strip.aspect().is_normal() && strip.at(1.0, 1.0).x.is_finite());
            }
        }
    }
}
