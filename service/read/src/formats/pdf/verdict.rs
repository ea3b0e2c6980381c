//! Judges whether a page's text tells what the page shows.

use super::marks::Marks;

/// A watermark, a stamp or a scanner app's footer has fewer glyphs than this.
const WATERMARK_GLYPHS: usize = 200;
/// A caption or a page number has fewer glyphs than this.
const CAPTION_GLYPHS: usize = 60;
/// A few lines of type, turned into outlines, have more segments than this.
const OUTLINED_TEXT_SEGMENTS: usize = 3000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The text is all there is to read, even if there is none.
    Text,
    /// The text is worth keeping, but a picture tells more.
    Picture,
    /// The text is nonsense, and only a picture tells anything.
    Junk,
}

pub(super) fn judge(marks: &Marks, text: &str) -> Verdict {
    let printed = || text.chars().filter(|c| !c.is_whitespace() && !is_rule(*c));
    let count = printed().count();
    let unmapped = printed().filter(|c| is_unmapped(*c)).count();
    let alphanumeric = printed().filter(|c| c.is_alphanumeric()).count();
    if unmapped * 3 > count || count >= 20 && alphanumeric * 5 < count * 2 || lacks_vowels(text) {
        return Verdict::Junk;
    }
    let shows_more = match marks.visible_glyphs {
        0 => marks.picture_share > 0.0 || marks.has_drawing(),
        1..CAPTION_GLYPHS => {
            marks.picture_share >= 0.15 || marks.path_segments > OUTLINED_TEXT_SEGMENTS
        }
        visible => {
            marks.picture_share >= 0.5 && (visible < WATERMARK_GLYPHS || visible * 2 < count)
        }
    };
    if shows_more || unmapped * 10 > count {
        Verdict::Picture
    } else {
        Verdict::Text
    }
}

/// Characters that draw rules and leaders, and so say nothing about a font's map.
fn is_rule(c: char) -> bool {
    matches!(
        c,
        '.' | '-' | '_' | '=' | '*' | '|' | '~' | '·' | '…' | '–' | '—' | '─'..='▟'
    )
}

fn is_unmapped(c: char) -> bool {
    matches!(c, char::REPLACEMENT_CHARACTER | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// A wrong map often yields letters, but not words. Tills abbreviate too, though in capitals.
fn lacks_vowels(text: &str) -> bool {
    let is_word = |word: &&str| {
        word.len() >= 4 && word.is_ascii() && word.contains(|c: char| c.is_ascii_lowercase())
    };
    let words = text.split(|c: char| !c.is_alphabetic()).filter(is_word);
    let (all, voiced) = words.fold((0, 0), |(all, voiced), word| {
        (
            all + 1,
            voiced + usize::from(word.contains(|c| "aeiouyAEIOUY".contains(c))),
        )
    });
    all >= 12 && voiced * 3 < all * 2
}
