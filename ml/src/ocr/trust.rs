//! Decides which readings of a page to believe.

use super::{geometry::Strip, reading::Reading};

/// The least confidence of a reading that is believed.
const CONFIDENT: f32 = 0.8;
/// The least coverage of a reading that is believed.
const COVERED: f32 = 0.7;
/// The same for a single number whose digits are all certain.
const AMOUNT_COVERED: f32 = 0.5;
/// The least coverage of a reading that shows the page's script to be known.
const WHOLE: f32 = 0.85;
/// A page is in an unknown script if less than this share of its words is read whole.
const KNOWN_SHARE: f32 = 0.4;
/// The probability at which a character counts as certain.
const CERTAIN: f32 = 0.85;
/// An unreadable strip shorter than this many line heights is more likely a shape than a word.
pub(super) const WORD: f32 = 2.0;
/// So many line heights of unread print, if they are also `UNREAD_SHARE` of all, may be another script.
const UNREAD_LENGTH: f32 = 12.0;
const UNREAD_SHARE: f32 = 0.2;
/// Latin letters that Cyrillic, Greek and Korean letters are seldom mistaken for.
const DISTINCTLY_LATIN: &str = "dfgijlqszDFGJLQSVZ";

/// A strip that holds print, and its text if that could be read.
pub(super) struct Part {
    pub strip: Strip,
    pub text: Option<String>,
    /// The probability of its least certain character.
    pub certainty: f32,
}

/// The print on a page.
pub(super) struct Findings {
    pub parts: Vec<Part>,
    /// Short strips that could not be read. In another script, they may be words.
    shapes: Vec<Strip>,
    /// The length of the strips that there was no time for, in line heights.
    untried: f32,
}

impl Findings {
    /// The share of all print, by length, that has a text.
    pub(super) fn legibility(&self) -> f32 {
        let found = self.length(true) + self.length(false) + self.untried;
        if found > 0.0 {
            self.length(true) / found
        } else {
            1.0
        }
    }

    /// Whether more is unread than a logo, a signature or a smudge explains.
    pub(super) fn has_unread_print(&self) -> bool {
        let unread = self.length(false);
        unread >= UNREAD_LENGTH && unread >= UNREAD_SHARE * (unread + self.length(true))
    }

    /// Lets `read` fill in the parts, and keeps the shapes that it gives a text.
    pub(super) fn read_again(&mut self, read: impl FnOnce(&mut [Part])) {
        let known = self.parts.len();
        self.parts.extend(self.shapes.drain(..).map(|strip| Part {
            strip,
            text: None,
            certainty: 0.0,
        }));
        read(&mut self.parts);
        let shapes = self.parts.split_off(known).into_iter();
        self.parts.extend(shapes.filter(|part| part.text.is_some()));
    }

    fn length(&self, is_read: bool) -> f32 {
        let parts = self
            .parts
            .iter()
            .filter(|part| part.text.is_some() == is_read);
        parts.fold(0.0, |sum, part| sum + part.strip.aspect())
    }
}

/// Keeps the readings to believe. Strips at the end may have no reading.
pub(super) fn sift(strips: &[Strip], readings: Vec<Reading>) -> Findings {
    let untried: f32 = strips[readings.len()..].iter().map(Strip::aspect).sum();
    let mut parts: Vec<_> = strips.iter().copied().zip(readings).collect();
    parts.retain(|(_, reading)| !is_ornament(reading));
    let shapes = parts.extract_if(.., |(strip, reading)| {
        !is_sound(reading) && strip.aspect() < WORD
    });
    let shapes = shapes.map(|(strip, _)| strip).collect();
    // A wheel or a pole in a photo makes a convincing 0 or 1.
    if parts
        .iter()
        .all(|(strip, reading)| strip.aspect() < WORD && reading.text.chars().count() < 2)
    {
        parts.clear();
    }
    let is_known = is_known_script(&parts);
    let part = |(strip, reading): (Strip, Reading)| {
        let is_believed = is_sound(&reading) && (is_known || is_unmistakable(&reading));
        Part {
            strip,
            certainty: reading.weakest,
            text: is_believed.then_some(reading.text),
        }
    };
    Findings {
        parts: parts.into_iter().map(part).collect(),
        shapes,
        untried,
    }
}

fn is_sound(reading: &Reading) -> bool {
    // A pen mark or a foreign currency sign beside an amount leaves ink unexplained.
    let is_clear_amount =
        is_number(reading) && !reading.text.contains(' ') && reading.weakest >= CERTAIN;
    let least_coverage = if is_clear_amount {
        AMOUNT_COVERED
    } else {
        COVERED
    };
    reading.confidence >= CONFIDENT && reading.coverage >= least_coverage
}

/// A rule or a row of stars. A lone sign, such as € or a minus, has a meaning.
fn is_ornament(reading: &Reading) -> bool {
    let is_sign = reading.text.chars().count() <= 2 && is_sound(reading);
    !reading.text.contains(char::is_alphanumeric) && reading.coverage >= WHOLE && !is_sign
}

fn is_number(reading: &Reading) -> bool {
    reading.text.contains(char::is_numeric) && !reading.text.contains(char::is_alphabetic)
}

/// Numbers look alike in most scripts, so they have no say.
fn is_known_script(parts: &[(Strip, Reading)]) -> bool {
    let (mut whole, mut all) = (0.0, 0.0);
    for (strip, reading) in parts {
        if is_sound(reading) && is_number(reading) {
            continue;
        }
        all += strip.aspect();
        if is_sound(reading) && reading.coverage >= WHOLE {
            whole += strip.aspect();
        }
    }
    whole >= KNOWN_SHARE * all
}

/// Unknown letters can pass for known ones with full confidence: САХАР is read as CAXAP.
fn is_unmistakable(reading: &Reading) -> bool {
    let latin = reading
        .text
        .matches(|letter| DISTINCTLY_LATIN.contains(letter));
    reading.weakest >= CERTAIN
        && (is_number(reading) || (latin.count() >= 2 && reading.coverage >= WHOLE))
}
