//! Joins glyphs into phrases: stretches of one baseline with no column gap in them.
//!
//! Distances are in ems of the type concerned.

use std::collections::BTreeMap;

use hayro::kurbo::Affine;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Glyph, is_right_to_left};
use crate::text::before_raised;

pub(super) const WORD_GAP: f64 = 0.15;
pub(super) const CELL_GAP: f64 = 0.9;
pub(super) const BASELINE_TOLERANCE: f64 = 0.5;

/// Text in a frame that is turned so that it runs from left to right.
#[derive(Clone)]
pub(super) struct Phrase {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
}

/// The phrases of each direction of writing, the commonest direction first.
pub(super) fn phrases(glyphs: &[Glyph]) -> Vec<Vec<Phrase>> {
    let mut directions: BTreeMap<i32, Vec<&Glyph>> = BTreeMap::new();
    for glyph in glyphs {
        directions
            .entry(direction(glyph.angle))
            .or_default()
            .push(glyph);
    }
    let mut directions: Vec<_> = directions.into_values().collect();
    directions.sort_by_key(|glyphs| std::cmp::Reverse(glyphs.len()));
    directions
        .iter()
        .map(|glyphs| along_one_direction(glyphs))
        .collect()
}

/// Degrees. A scan's slightly skewed lines all count as the nearest right angle.
fn direction(angle: f64) -> i32 {
    let degrees = angle.to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    let snapped = if (degrees - square).abs() < 10.0 {
        square
    } else {
        degrees.round()
    };
    (snapped as i32).rem_euclid(360)
}

/// A glyph in the turned frame.
struct Letter<'a> {
    glyph: &'a Glyph,
    left: f64,
    baseline: f64,
    follows_space: bool,
}

impl Letter<'_> {
    fn gap_to(&self, next: &Self) -> f64 {
        (next.left - self.left - self.glyph.width) / self.glyph.size.max(next.glyph.size)
    }

    fn leads_to(&self, next: &Self) -> bool {
        let size = self.glyph.size.max(next.glyph.size);
        (next.baseline - self.baseline).abs() < BASELINE_TOLERANCE * size
            && next.left > self.left - 0.3 * size
            && self.gap_to(next) < CELL_GAP
    }

    /// Whether it is set as a superscript to `base`.
    fn is_raised_from(&self, base: &Self) -> bool {
        self.glyph.size < 0.85 * base.glyph.size
            && base.baseline - self.baseline > 0.12 * base.glyph.size
    }

    /// Bold is often faked by printing twice.
    fn repeats(&self, other: &Self) -> bool {
        let near = (0.1 * self.glyph.size).min(0.5 * self.glyph.width);
        self.glyph.text == other.glyph.text
            && (self.left - other.left).abs() < near
            && (self.baseline - other.baseline).abs() < near
    }
}

/// Follows the order of drawing, so that overlapping texts are not shuffled into each other.
fn along_one_direction(glyphs: &[&Glyph]) -> Vec<Phrase> {
    let turn = Affine::rotate(-glyphs[glyphs.len() / 2].angle);
    let mut letters: Vec<Letter> = Vec::with_capacity(glyphs.len());
    let mut follows_space = false;
    for glyph in glyphs {
        let is_space = !glyph.text.is_empty() && glyph.text.trim().is_empty();
        if !is_space {
            let at = turn * glyph.origin;
            letters.push(Letter {
                glyph,
                left: at.x,
                baseline: at.y,
                follows_space,
            });
        }
        follows_space = is_space;
    }
    letters.dedup_by(|next, last| next.repeats(last));
    seat_vowel_marks(&mut letters);
    letters.chunk_by(Letter::leads_to).map(phrase).collect()
}

/// Hebrew and Arabic marks float above and below their letters, and would break the baseline.
fn seat_vowel_marks(letters: &mut [Letter]) {
    for at in (1..letters.len()).rev() {
        let is_mark = |c| is_right_to_left(c) && is_combining_mark(c);
        let (mark, base) = (&letters[at - 1], &letters[at]);
        let is_near =
            (mark.left - base.left).hypot(mark.baseline - base.baseline) < 1.5 * base.glyph.size;
        if mark.glyph.text.starts_with(is_mark) && is_near {
            (letters[at - 1].left, letters[at - 1].baseline) = (base.left, base.baseline);
        }
    }
}

fn phrase(letters: &[Letter]) -> Phrase {
    let word_gap = WORD_GAP + tracking(letters);
    let (first, last) = (&letters[0], &letters[letters.len() - 1]);
    let mut text = String::new();
    push_glyph(&mut text, &first.glyph.text);
    for (at, pair) in letters.windows(2).enumerate() {
        let gap = pair[0].gap_to(&pair[1]);
        let raised = letters[at + 1..]
            .iter()
            .take(4)
            .take_while(|it| it.is_raised_from(&pair[0]));
        let raised: String = raised.map(|it| &*it.glyph.text).collect();
        if let mark @ ("." | "," | " ") = before_raised(&text, &raised) {
            text.push_str(mark);
        } else if gap > word_gap || pair[1].follows_space && gap.abs() > 0.01 {
            text.push(' ');
        }
        push_glyph(&mut text, &pair[1].glyph.text);
    }
    // The middle letter is seldom a bullet, an initial or a footnote mark.
    let (before, after) = letters.split_at(letters.len() / 2);
    let base = before
        .iter()
        .rev()
        .take(2)
        .find(|base| after[0].is_raised_from(base));
    let typical = base.unwrap_or(&after[0]);
    Phrase {
        text,
        left: first.left,
        right: last.left + last.glyph.width,
        baseline: typical.baseline,
        size: typical.glyph.size,
    }
}

/// The room between all letters of a spaced-out heading, which does not part words.
fn tracking(letters: &[Letter]) -> f64 {
    let within_words = letters.windows(2).filter(|pair| !pair[1].follows_space);
    let mut gaps: Vec<f64> = within_words.map(|pair| pair[0].gap_to(&pair[1])).collect();
    if gaps.len() < 3 {
        return 0.0;
    }
    let quartile = gaps.len() / 4;
    gaps.select_nth_unstable_by(quartile, f64::total_cmp)
        .1
        .clamp(0.0, 0.5)
}

/// Adds a glyph's letters in the order in which they stand on the page.
fn push_glyph(text: &mut String, glyph: &str) {
    let start = text.len();
    for c in glyph.chars() {
        match c {
            // Ligatures, Arabic letter shapes, and radicals that fonts share with ideographs.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}' => {
                text.extend(c.nfkc().skip_while(|c| *c == ' '));
            }
            // Printed, a soft hyphen is a hyphen; many fonts map their only hyphen to it.
            '\u{ad}' => text.push('-'),
            _ if c.is_whitespace() => text.push(' '),
            _ if c.is_control() => text.push(char::REPLACEMENT_CHARACTER),
            _ => text.push(c),
        }
    }
    if text[start..].contains(is_right_to_left) {
        let letters = text.split_off(start);
        text.extend(letters.chars().rev());
    }
}
