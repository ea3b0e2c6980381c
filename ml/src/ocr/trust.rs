//! Decides which readings of a page to believe.

use super::{geometry::Strip, reading::Reading};

/// The least confidence of a reading that is believed.
const CONFIDENT: f32 = 0.8;
/// The least coverage of a reading that is believed.
const COVERED: f32 = 0.7;
/// The least coverage of a reading that shows the page's script to be known.
const WHOLE: f32 = 0.85;
/// A page is in an unknown script if less than this share of its words is read whole.
const KNOWN_SHARE: f32 = 0.4;
/// On such a page, every character must be this likely.
const CERTAIN: f32 = 0.85;
/// Latin letters that Cyrillic, Greek and Korean letters are seldom mistaken for.
const DISTINCTLY_LATIN: &str = "dfgijlqszDFGJLQSVZ";

/// Keeps the readings to believe, and gives their share of the length of all `strips`.
/// Strips at the end may have no reading.
pub(super) fn sift(strips: &[Strip], readings: Vec<Reading>) -> (Vec<(Strip, String)>, f32) {
    let is_known = is_known_script(strips, &readings);
    let kept: Vec<_> = (strips.iter().zip(readings))
        .filter(|(_, reading)| is_sound(reading) && (is_known || is_unmistakable(reading)))
        .map(|(&strip, reading)| (strip, reading.text))
        .collect();
    let found: f32 = strips.iter().map(Strip::aspect).sum();
    let read = kept
        .iter()
        .fold(0.0, |sum, (strip, _)| sum + strip.aspect());
    (kept, if found > 0.0 { read / found } else { 1.0 })
}

fn is_sound(reading: &Reading) -> bool {
    reading.confidence >= CONFIDENT && reading.coverage >= COVERED
}

fn is_number(reading: &Reading) -> bool {
    reading.text.contains(char::is_numeric) && !reading.text.contains(char::is_alphabetic)
}

/// Numbers look alike in most scripts, so they have no say.
fn is_known_script(strips: &[Strip], readings: &[Reading]) -> bool {
    let (mut whole, mut all) = (0.0, 0.0);
    for (strip, reading) in strips.iter().zip(readings) {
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
