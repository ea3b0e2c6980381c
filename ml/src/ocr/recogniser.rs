//! Reads one strip of text.

use std::{fs, path::Path};

use image::RgbImage;

use super::{
    Error, alphabet,
    geometry::{Point, Strip},
    network::{Input, Network},
    reading::{BLANK, Reading, Step},
};

/// The height at which the network reads.
const HEIGHT: usize = 48;
/// The network gives one guess for this many columns.
const STEP: usize = 8;
/// The widths that an input may have.
const WIDTHS: [usize; 6] = [64, 128, 192, 288, 416, 608];
const WIDEST: usize = WIDTHS[WIDTHS.len() - 1];
/// A strip may be narrowed to this share, to fit a cheaper width.
const SQUEEZE: f32 = 0.8;
/// Steps that the windows on a long strip share.
const OVERLAP: usize = 12;
/// What the network was trained to find after the end of a line.
const PADDING: [f32; 3] = [127.5; 3];

pub(super) struct Recogniser {
    network: Network,
    alphabet: Vec<String>,
}

impl Recogniser {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("inference.yml");
        let settings = fs::read_to_string(&path).map_err(|error| Error::in_file(&path, error))?;
        let recogniser = Self {
            alphabet: alphabet::parse(&settings).map_err(|error| Error::in_file(&path, error))?,
            network: Network::open(folder)?,
        };
        // A list that was cut short is still valid YAML, so try it against the network.
        recogniser
            .guess(&Input::draw([WIDTHS[0], HEIGHT], |_, _| PADDING), WIDTHS[0])
            .map_err(|error| Error(format!("{error}; check it and {}", path.display())))?;
        Ok(recogniser)
    }

    pub(super) fn read(&self, picture: &RgbImage, strip: Strip) -> Result<Reading, Error> {
        let natural = strip.aspect() * HEIGHT as f32;
        let squeezed = (natural * SQUEEZE) as usize;
        let columns = width_for(squeezed)
            .max(squeezed)
            .min(natural.ceil() as usize);
        let pixel = Point::new(strip.length / columns as f32, strip.height / HEIGHT as f32);

        let mut steps = Vec::new();
        for start in (0..).step_by(WIDEST - OVERLAP * STEP) {
            let rest = columns - start;
            let width = width_for(rest);
            let input = Input::draw([width, HEIGHT], |x, y| {
                if x >= rest {
                    return PADDING;
                }
                let along = (start + x) as f32 * pixel.x - strip.length / 2.0;
                let below = y as f32 * pixel.y - strip.height / 2.0;
                average(picture, &strip, Point::new(along, below), pixel)
            });
            let mut window = self.guess(&input, width)?;
            window.truncate(rest.div_ceil(STEP));
            splice(&mut steps, &window);
            if rest <= width {
                break;
            }
        }
        Ok(Reading::decode(&steps, &self.alphabet))
    }

    fn guess(&self, input: &Input, width: usize) -> Result<Vec<Step>, Error> {
        let classes = self.alphabet.len();
        self.network
            .run(input, &[1, width / STEP, classes], |scores| {
                scores.chunks_exact(classes).map(Step::likeliest).collect()
            })
    }
}

fn width_for(columns: usize) -> usize {
    WIDTHS
        .into_iter()
        .find(|&width| width >= columns)
        .unwrap_or(WIDEST)
}

/// Appends a window that repeats the last steps, changing over where both see the same.
fn splice(steps: &mut Vec<Step>, window: &[Step]) {
    let Some(start) = steps.len().checked_sub(OVERLAP) else {
        return steps.extend(window);
    };
    let cost = |&index: &usize| {
        let (old, new) = (steps[start + index].class, window[index].class);
        // Near its edge a window sees half letters.
        index.abs_diff(OVERLAP / 2) + 4 * usize::from(old != new) + 2 * usize::from(old != BLANK)
    };
    let seam = (0..OVERLAP).min_by_key(cost).unwrap_or_default();
    steps.truncate(start + seam);
    steps.extend(&window[seam..]);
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
