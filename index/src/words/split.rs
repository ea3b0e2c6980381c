//! Finds the words of a text, each with the spellings that it is known by.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::numbers;

/// One word. The pieces of `INV/2023-08` are words, and so is the whole.
pub(super) struct Spelt {
    pub(super) range: Range<usize>,
    /// Folded, and never none.
    pub(super) forms: Vec<String>,
}

/// The letters and digits of `text` as one word, without case, accents or Unicode's variants.
pub(crate) fn squeeze(text: &str) -> String {
    if text.is_ascii() {
        let kept = text.chars().filter(char::is_ascii_alphanumeric);
        return kept.map(|c| c.to_ascii_lowercase()).collect();
    }
    let letters = text.nfkd().flat_map(char::to_lowercase);
    let kept = letters.filter(|&c| Class::of(c) != Class::Gap && !is_optional(c));
    kept.map(|c| if c == 'ς' { 'σ' } else { c }).nfc().collect()
}

/// Accents, the vowel marks of Hebrew and Arabic, and the stroke that stretches an Arabic word.
fn is_optional(c: char) -> bool {
    c == '\u{640}' || matches!(c, '\u{300}'..='\u{670}') && is_combining_mark(c)
}

/// As it is typed on a keyboard that lacks its letters: `Mueller` for `Müller`.
fn spelt_out(word: &str) -> String {
    const LETTERS: [(char, &str); 5] = [
        ('ä', "ae"),
        ('ö', "oe"),
        ('ü', "ue"),
        ('ø', "oe"),
        ('å', "aa"),
    ];
    let word: String = word.nfc().flat_map(char::to_lowercase).collect();
    squeeze(
        &LETTERS
            .iter()
            .fold(word, |word, (letter, pair)| word.replace(*letter, pair)),
    )
}

/// Scripts that are written without spaces, or attach particles to their words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' // Thai, Lao, Burmese, Khmer
        | '\u{1100}'..='\u{11FF}' | '\u{3130}'..='\u{318F}' | '\u{AC00}'..='\u{D7AF}' // Hangul
        | '\u{3005}' | '\u{3040}'..='\u{30FA}' | '\u{30FC}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}' // Kana
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Gap,
    Spaced,
    Unspaced,
}

impl Class {
    fn of(c: char) -> Self {
        match c {
            _ if c.is_ascii_alphanumeric() => Self::Spaced,
            _ if c.is_ascii() => Self::Gap,
            _ if is_unspaced(c) => Self::Unspaced,
            _ if c.is_alphanumeric() || is_combining_mark(c) => Self::Spaced,
            _ => Self::Gap,
        }
    }
}

/// The stretches of `text` that are all of one class, gaps left out.
fn runs(text: &str) -> Vec<(Class, Range<usize>)> {
    let mut runs: Vec<(Class, Range<usize>)> = Vec::new();
    for (at, c) in text.char_indices() {
        let (class, end) = (Class::of(c), at + c.len_utf8());
        match runs.last_mut() {
            Some((last, range)) if *last == class && range.end == at => range.end = end,
            _ if class != Class::Gap => runs.push((class, at..end)),
            _ => {}
        }
    }
    runs
}

pub(super) fn split(text: &str) -> Vec<Spelt> {
    let mut words = Vec::new();
    let runs = runs(text);
    let is_joined = |(a, left): &(Class, Range<usize>), (b, right): &(Class, Range<usize>)| {
        (*a, *b) == (Class::Spaced, Class::Spaced)
            && matches!(
                &text[left.end..right.start],
                "-" | "/" | "." | "_" | "'" | "’" | "&"
            )
    };
    for group in runs.chunk_by(is_joined) {
        for (class, range) in group {
            match class {
                Class::Unspaced => words.extend(characters_and_pairs(text, range)),
                _ => words.push(spelt(text, range.clone())),
            }
        }
        if let [(_, first), .., (_, last)] = group {
            words.push(spelt(text, first.start..last.end));
        }
    }
    words.extend(numbers::amounts(text));
    words.extend(numbers::in_groups(text).map(|range| spelt(text, range)));
    words
}

fn spelt(text: &str, range: Range<usize>) -> Spelt {
    let word = &text[range.clone()];
    let mut forms = vec![squeeze(word)];
    let others = (!word.is_ascii()).then(|| spelt_out(word));
    for form in others
        .into_iter()
        .chain(numbers::other_forms(word, &forms[0]))
    {
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    Spelt { range, forms }
}

fn characters_and_pairs(text: &str, range: &Range<usize>) -> Vec<Spelt> {
    let characters: Vec<_> = text[range.clone()].nfkc().collect();
    let pieces =
        (0..characters.len()).flat_map(|at| [characters.get(at..=at), characters.get(at..at + 2)]);
    let spelt = |piece: &[char]| Spelt {
        range: range.clone(),
        forms: vec![piece.iter().collect()],
    };
    pieces.flatten().map(spelt).collect()
}
