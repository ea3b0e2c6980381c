//! Splits text into search terms, the same way for files and for queries.

use std::ops::Range;

use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, Stemmer, TextAnalyzer, Token, TokenStream, Tokenizer,
};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Rises when the same text gives other terms.
pub(crate) const VERSION: &str = "2";
/// Longer runs are encoded data, not words.
const LONGEST_WORD: usize = 80;

/// Makes terms that ignore case, accents, Unicode form and English endings.
pub(crate) fn analyser() -> TextAnalyzer {
    TextAnalyzer::builder(Splitter)
        .filter(AsciiFoldingFilter)
        .filter(Stemmer::new(Language::English))
        .build()
}

/// The terms of `text`, each with where it stands.
pub(crate) fn terms(analyser: &mut TextAnalyzer, text: &str) -> Vec<(String, Range<usize>)> {
    let mut terms = Vec::new();
    analyser
        .token_stream(text)
        .process(&mut |token| terms.push((token.text.clone(), token.offset_from..token.offset_to)));
    terms
}

/// The letters and digits of `text`, folded, as one word.
pub(crate) fn squeeze(text: &str) -> String {
    text.nfkc()
        .flat_map(char::to_lowercase)
        .filter(|&c| Class::of(c) != Class::Gap && !is_optional(c))
        .collect()
}

/// The vowel marks of Hebrew and Arabic, and the stroke that stretches an Arabic word. Few type them.
fn is_optional(c: char) -> bool {
    c == '\u{640}' || matches!(c, '\u{591}'..='\u{670}') && is_combining_mark(c)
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

fn split(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut push = |word: String, range: Range<usize>| {
        if (1..=LONGEST_WORD).contains(&word.len()) {
            let position = tokens.len();
            tokens.push(Token {
                offset_from: range.start,
                offset_to: range.end,
                position,
                text: word,
                position_length: 1,
            });
        }
    };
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
            let run = &text[range.clone()];
            match class {
                Class::Unspaced => characters_and_pairs(run, range, &mut push),
                _ if run.is_ascii() => push(run.to_ascii_lowercase(), range.clone()),
                _ => push(squeeze(run), range.clone()),
            }
        }
        // `INV/2023-08` is also one word, so that it is found whole however it is punctuated.
        if let [(_, first), .., (_, last)] = group {
            push(squeeze(&text[first.start..last.end]), first.start..last.end);
        }
    }
    tokens
}

fn characters_and_pairs(
    run: &str,
    range: &Range<usize>,
    push: &mut impl FnMut(String, Range<usize>),
) {
    let characters: Vec<_> = run.nfkc().collect();
    for (at, character) in characters.iter().enumerate() {
        push(character.to_string(), range.clone());
        if let Some(pair) = characters.get(at..at + 2) {
            push(pair.iter().collect(), range.clone());
        }
    }
}

#[derive(Clone)]
struct Splitter;

struct Tokens {
    rest: std::vec::IntoIter<Token>,
    current: Token,
}

impl Tokenizer for Splitter {
    type TokenStream<'a> = Tokens;

    fn token_stream(&mut self, text: &str) -> Tokens {
        Tokens {
            rest: split(text).into_iter(),
            current: Token::default(),
        }
    }
}

impl TokenStream for Tokens {
    fn advance(&mut self) -> bool {
        self.rest.next().map(|token| self.current = token).is_some()
    }

    fn token(&self) -> &Token {
        &self.current
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.current
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn words(text: &str) -> Vec<String> {
        terms(&mut analyser(), text)
            .into_iter()
            .map(|(term, _)| term)
            .collect()
    }

    #[test]
    fn case_accents_width_and_endings_do_not_matter() {
        assert_eq!(
            words("GRÖSSEN ＡＢＣ Batteries"),
            words("größen abc battery")
        );
    }

    #[test]
    fn vowel_marks_do_not_matter() {
        assert_eq!(words("مَرْحَبًا שָׁלוֹם"), words("مرحبا שלום"));
    }

    #[test]
    fn an_identifier_is_also_one_word() {
        assert_eq!(words("No: AB/20-7."), ["no", "ab", "20", "7", "ab207"]);
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        assert_eq!(words("영수증"), ["영", "영수", "수", "수증", "증"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn decomposed_text_gives_the_same_terms(text in "[a-zäéñç가-힣がぱ0-9 ./-]{0,30}") {
            prop_assert_eq!(words(&text.nfd().collect::<String>()), words(&text));
        }

        #[test]
        fn every_term_points_into_the_text(text in "\\PC{0,60}") {
            for (_, range) in terms(&mut analyser(), &text) {
                prop_assert!(text.get(range).is_some());
            }
        }
    }
}
