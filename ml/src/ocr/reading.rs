//! Turns the recogniser's guesses into text, and decides which of it to believe.

use super::geometry::Strip;

/// The class that stands for no character.
pub(super) const BLANK: usize = 0;
/// The confidence at which a reading is believed.
const CONFIDENT: f32 = 0.8;

/// The recogniser's best guess for a few columns of a strip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub class: usize,
    pub probability: f32,
}

impl Step {
    pub(super) fn likeliest(probabilities: &[f32]) -> Self {
        let mut best = Self {
            class: BLANK,
            probability: 0.0,
        };
        for (class, &probability) in probabilities.iter().enumerate() {
            if probability > best.probability {
                best = Self { class, probability };
                // No other class can beat a majority.
                if probability > 0.5 {
                    break;
                }
            }
        }
        best
    }
}

/// The text of one strip.
#[derive(Debug)]
pub(super) struct Reading {
    text: String,
    confidence: f32,
}

impl Reading {
    /// Each run of equal steps is one character.
    pub(super) fn decode(steps: &[Step], alphabet: &[String]) -> Self {
        let mut text = String::new();
        let (mut sum, mut count) = (0.0, 0.0_f32);
        for run in steps.chunk_by(|a, b| a.class == b.class) {
            let character = &alphabet[run[0].class];
            text.push_str(character);
            if !character.trim().is_empty() {
                sum += run.iter().map(|step| step.probability).fold(0.0, f32::max);
                count += 1.0;
            }
        }
        Self {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            confidence: sum / count.max(1.0),
        }
    }

    pub(super) fn confidence(&self) -> f32 {
        self.confidence
    }
}

/// Keeps the readings to believe, and gives their share of the length of all `strips`.
/// Strips at the end may have no reading.
pub(super) fn sift(strips: &[Strip], readings: Vec<Reading>) -> (Vec<(Strip, String)>, f32) {
    let kept: Vec<_> = (strips.iter().zip(readings))
        .filter(|(_, reading)| reading.confidence >= CONFIDENT)
        .map(|(&strip, reading)| (strip, reading.text))
        .collect();
    let found: f32 = strips.iter().map(Strip::aspect).sum();
    let read = kept
        .iter()
        .fold(0.0, |sum, (strip, _)| sum + strip.aspect());
    (kept, if found > 0.0 { read / found } else { 1.0 })
}
