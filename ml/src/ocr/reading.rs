//! Turns the recogniser's guesses into text, and measures how far to trust it.

use std::ops::Range;

/// The class that stands for no character.
pub(super) const BLANK: usize = 0;
/// The recogniser gives one guess for this many columns.
pub(super) const STEP: usize = 8;
/// How many columns a guess may lie beside the glyph that it names.
const SLACK: usize = 6;
/// How many columns of unbroken ink one character can explain on each side.
const REACH: usize = 32;
/// This many unexplained columns between two characters keep them apart in the text.
const SKIPPED_LETTER: usize = 16;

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
    pub text: String,
    /// The mean probability of the characters.
    pub confidence: f32,
    /// The probability of the least certain character.
    pub weakest: f32,
    /// The share of the ink that the characters explain. The recogniser passes over scripts that
    /// it does not know and stays sure of the rest, so probabilities alone do not reveal them.
    pub coverage: f32,
}

impl Reading {
    /// Reads each run of equal steps as one character. `glyphs` are the columns that hold ink.
    pub(super) fn decode(steps: &[Step], glyphs: &[Range<usize>], alphabet: &[String]) -> Self {
        let mut is_named = vec![false; steps.len() * STEP];
        for (columns, step) in is_named.chunks_mut(STEP).zip(steps) {
            columns.fill(!alphabet[step.class].trim().is_empty());
        }
        let skipped = skipped_columns(&is_named, glyphs);

        let pitch = pitch(steps, &is_named);

        let mut text = String::new();
        let mut probabilities = Vec::new();
        let (mut column, mut previous) = (0, 0);
        for run in steps.chunk_by(|a, b| a.class == b.class) {
            if is_named[column] {
                // Otherwise the digits around an unknown letter would join into a new number.
                let skips_letter = count(&skipped[previous..column]) >= SKIPPED_LETTER;
                // In condensed print the recogniser misses spaces, and runs a date into the time.
                let skips_space = text.ends_with(char::is_numeric)
                    && alphabet[run[0].class].starts_with(char::is_numeric)
                    && holds_space(previous..column + STEP, glyphs, pitch);
                if skips_letter || skips_space {
                    text.push(' ');
                }
                previous = column;
                probabilities.push(run.iter().map(|step| step.probability).fold(0.0, f32::max));
            }
            text.push_str(&alphabet[run[0].class]);
            column += run.len() * STEP;
        }
        let inked: usize = glyphs.iter().map(Range::len).sum();
        Self {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            confidence: probabilities.iter().sum::<f32>() / probabilities.len().max(1) as f32,
            weakest: probabilities.into_iter().reduce(f32::min).unwrap_or(0.0),
            coverage: 1.0 - count(&skipped) as f32 / inked.max(1) as f32,
        }
    }

    /// From 0 to 1, for choosing between readings of one strip. Upside-down text often gets a
    /// fair confidence, so only a very high one counts for much.
    pub(super) fn merit(&self) -> f32 {
        self.confidence.powi(6) * self.coverage
    }
}

/// The mean number of columns from one character to the next.
fn pitch(steps: &[Step], is_named: &[bool]) -> f32 {
    let first = is_named.iter().position(|&named| named).unwrap_or(0);
    let last = is_named.iter().rposition(|&named| named).unwrap_or(0);
    let runs = steps.chunk_by(|a, b| a.class == b.class);
    (last - first) as f32 / runs.filter(|run| run[0].class != BLANK).count().max(1) as f32
}

/// Whether the `columns` of two neighbouring characters have a character's worth of bare paper
/// in their middle.
fn holds_space(columns: Range<usize>, glyphs: &[Range<usize>], pitch: f32) -> bool {
    let middle = columns.start.midpoint(columns.end);
    let next = glyphs.partition_point(|glyph| glyph.start <= middle);
    let (Some(before), Some(after)) = (glyphs[..next].last(), glyphs.get(next)) else {
        return false;
    };
    before.end <= middle
        && (after.start - before.end) as f32 >= pitch
        && (columns.len() - STEP) as f32 >= 1.5 * pitch
}

/// Marks the columns of ink for which no character was named.
fn skipped_columns(is_named: &[bool], glyphs: &[Range<usize>]) -> Vec<bool> {
    let mut skipped = vec![false; is_named.len()];
    for glyph in glyphs {
        for column in glyph.clone() {
            let from = glyph
                .start
                .saturating_sub(SLACK)
                .max(column.saturating_sub(REACH));
            let to = (glyph.end + SLACK).min(column + REACH).min(is_named.len());
            skipped[column] = !is_named[from..to].contains(&true);
        }
    }
    skipped
}

fn count(marks: &[bool]) -> usize {
    marks.iter().filter(|&&mark| mark).count()
}
