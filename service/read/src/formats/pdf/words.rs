//! Joins glyphs into phrases: stretches of one baseline with no column gap in them.
//!
//! Distances are in ems of the type concerned.

use std::collections::BTreeMap;

use hayro::kurbo::Affine;
use unicode_normalization::UnicodeNormalization;

use super::marks::Glyph;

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
    letters.chunk_by(Letter::leads_to).map(phrase).collect()
}

fn phrase(letters: &[Letter]) -> Phrase {
    let word_gap = WORD_GAP + tracking(letters);
    let (first, last) = (&letters[0], &letters[letters.len() - 1]);
    let mut text = String::new();
    push_glyph(&mut text, &first.glyph.text);
    for pair in letters.windows(2) {
        let gap = pair[0].gap_to(&pair[1]);
        if gap > word_gap || pair[1].follows_space && gap.abs() > 0.01 {
            text.push(' ');
        }
        push_glyph(&mut text, &pair[1].glyph.text);
    }
    // The middle letter is seldom a bullet, an initial or a footnote mark.
    let typical = &letters[letters.len() / 2];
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

fn push_glyph(text: &mut String, glyph: &str) {
    for c in glyph.chars() {
        match c {
            // Ligatures, Arabic letter shapes, and radicals that fonts share with ideographs.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}' => {
                let letters: Vec<char> = c.nfkc().collect();
                if is_right_to_left(c) {
                    text.extend(letters.iter().rev());
                } else {
                    text.extend(letters);
                }
            }
            // Printed, a soft hyphen is a hyphen; many fonts map their only hyphen to it.
            '\u{ad}' => text.push('-'),
            _ if c.is_whitespace() => text.push(' '),
            _ if c.is_control() => text.push(char::REPLACEMENT_CHARACTER),
            _ => text.push(c),
        }
    }
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !c.is_numeric()
}

/// Turns Hebrew and Arabic from the order on the page into the order of reading.
pub(super) fn in_reading_order(text: &str) -> String {
    // A stray letter, as a scanner's text has many, must not turn a line's numbers round.
    let turned = text.chars().filter(|c| is_right_to_left(*c)).count();
    if turned < 3 || turned * 2 < text.chars().filter(|c| c.is_alphabetic()).count() {
        return text.to_owned();
    }
    let words: Vec<&str> = text.split(' ').collect();
    let is_turned = |word: &str| word.contains(is_right_to_left);
    let stretches = words.chunk_by(|a, b| !is_turned(a) && !is_turned(b)).rev();
    let spell = |stretch: &[&str]| match stretch {
        [word] if is_turned(word) => word.chars().rev().collect(),
        _ => stretch.join(" "),
    };
    stretches.map(spell).collect::<Vec<String>>().join(" ")
}
