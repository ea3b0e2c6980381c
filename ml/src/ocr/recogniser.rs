//! Reads one strip of text.

use std::{fs, path::Path};

use image::RgbImage;

use super::{
    Error, alphabet,
    crop::{Crop, HEIGHT},
    geometry::Strip,
    network::{Input, Network},
    reading::{BLANK, Reading, STEP, Step},
};

/// The widths that an input may have.
const WIDTHS: [usize; 11] = [64, 96, 128, 160, 192, 240, 288, 352, 416, 512, 608];
const WIDEST: usize = WIDTHS[WIDTHS.len() - 1];
/// A strip may be narrowed to this share, to fit a cheaper width.
const SQUEEZE: f32 = 0.9;
/// Spare width goes to widening a strip, up to this much: narrow letters get lost otherwise.
const STRETCH: f32 = 1.3;
/// Steps that the windows on a long strip share.
const OVERLAP: usize = 10;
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
            .guess(&Input::draw([WIDTHS[0], HEIGHT], |_, _| PADDING))
            .map_err(|error| Error(format!("{error}; check it and {}", path.display())))?;
        Ok(recogniser)
    }

    pub(super) fn read(&self, picture: &RgbImage, strip: Strip) -> Result<Reading, Error> {
        let natural = strip.aspect() * HEIGHT as f32;
        let squeezed = (natural * SQUEEZE) as usize;
        let columns = width_for(squeezed)
            .max(squeezed)
            .min((natural * STRETCH).ceil() as usize);
        let crop = Crop::new(picture, strip, columns);

        let mut steps = Vec::new();
        for start in (0..).step_by(WIDEST - OVERLAP * STEP) {
            let rest = columns - start;
            let width = width_for(rest);
            let input = Input::draw([width, HEIGHT], |x, y| {
                crop.0.get(start + x).map_or(PADDING, |column| column[y])
            });
            let mut window = self.guess(&input)?;
            window.truncate(rest.div_ceil(STEP));
            splice(&mut steps, &window);
            if rest <= width {
                break;
            }
        }
        Ok(Reading::decode(&steps, &crop.glyphs(), &self.alphabet))
    }

    fn guess(&self, input: &Input) -> Result<Vec<Step>, Error> {
        let classes = self.alphabet.len();
        self.network
            .run(input, &[1, input.width() / STEP, classes], |scores| {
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
