//! Turns text into search terms, the same way for files and for queries.

mod numbers;
mod split;

pub(crate) use numbers::is_identifier;
pub(crate) use split::{is_unspaced, squeeze};

use rustc_hash::FxHashSet;
use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, Stemmer, TextAnalyzer, Token, TokenStream, Tokenizer,
};

/// Rises when the same text gives other terms.
pub(crate) const VERSION: &str = "4";
/// Longer runs are encoded data, not words.
const LONGEST_WORD: usize = 80;
/// A shorter word is not looked at as a compound.
const LEAST_COMPOUND: usize = 7;
/// Starts a term that is another one backwards. No word holds it.
const BACKWARDS: char = '\u{1}';

/// Makes terms that ignore case, accents, Unicode form and English endings.
#[derive(Clone)]
pub(crate) struct Analyser(TextAnalyzer);

impl Analyser {
    pub(crate) fn new() -> Self {
        let builder = TextAnalyzer::builder(Splitter).filter(AsciiFoldingFilter);
        Self(builder.filter(Stemmer::new(Language::English)).build())
    }

    /// The forms of one word follow each other, and share their `position`.
    pub(crate) fn terms(&mut self, text: &str) -> Vec<Token> {
        let mut terms = Vec::new();
        self.0
            .token_stream(text)
            .process(&mut |token| terms.push(token.clone()));
        terms
    }
}

/// For the index, it adds each long term backwards, so that the end of a compound is quickly found.
impl Tokenizer for Analyser {
    type TokenStream<'a> = Tokens;

    fn token_stream(&mut self, text: &str) -> Tokens {
        let mut terms = self.terms(text);
        // The stemmer takes more off a long word than off the same letters alone, so the spelling counts too.
        let spellings = terms.iter().flat_map(|term| {
            let spelling = &text[term.offset_from..term.offset_to];
            let is_plain = spelling.len() >= LEAST_COMPOUND
                && spelling.len() <= LONGEST_WORD
                && spelling
                    .chars()
                    .all(|c| c.is_alphabetic() && !is_unspaced(c));
            [Some(term.text.clone()), is_plain.then(|| squeeze(spelling))]
        });
        let tails: FxHashSet<_> = spellings
            .flatten()
            .filter(|term| term.chars().count() >= LEAST_COMPOUND)
            .map(|term| backwards(&term))
            .collect();
        terms.extend(tails.into_iter().map(|text| Token {
            text,
            position: 0,
            ..Token::default()
        }));
        terms.into()
    }
}

pub(crate) fn backwards(term: &str) -> String {
    std::iter::once(BACKWARDS)
        .chain(term.chars().rev())
        .collect()
}

/// The reverse of [`backwards`]. Any other term stays as it is.
pub(crate) fn forwards(term: &str) -> String {
    term.strip_prefix(BACKWARDS)
        .map_or_else(|| term.into(), |term| term.chars().rev().collect())
}

#[derive(Clone)]
struct Splitter;

impl Tokenizer for Splitter {
    type TokenStream<'a> = Tokens;

    fn token_stream(&mut self, text: &str) -> Tokens {
        let tokens = split::split(text)
            .into_iter()
            .enumerate()
            .flat_map(|(position, word)| {
                let forms = word
                    .forms
                    .into_iter()
                    .filter(|form| (1..=LONGEST_WORD).contains(&form.len()));
                forms.map(move |text| Token {
                    offset_from: word.range.start,
                    offset_to: word.range.end,
                    position,
                    text,
                    position_length: 1,
                })
            });
        Vec::from_iter(tokens).into()
    }
}

pub(crate) struct Tokens {
    rest: std::vec::IntoIter<Token>,
    current: Token,
}

impl From<Vec<Token>> for Tokens {
    fn from(tokens: Vec<Token>) -> Self {
        Self {
            rest: tokens.into_iter(),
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

    use unicode_normalization::UnicodeNormalization;

    use super::*;

    fn words(text: &str) -> Vec<String> {
        Analyser::new()
            .terms(text)
            .into_iter()
            .map(|term| term.text)
            .collect()
    }

    #[test]
    fn case_accents_width_and_endings_do_not_matter() {
        assert_eq!(
            words("GRÖSSEN ＡＢＣ Batteries İSTANBUL ΟΔΟΣ"),
            words("größen abc battery istanbul οδός")
        );
    }

    #[test]
    fn vowel_marks_do_not_matter() {
        assert_eq!(words("مَرْحَبًا שָׁלוֹם"), words("مرحبا שלום"));
    }

    #[test]
    fn an_identifier_is_also_one_word() {
        assert_eq!(
            words("No: AB/20-7."),
            ["no", "ab", "20", "7", "ab207", "a8207"]
        );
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
        fn every_term_points_into_the_text(text in "(\\PC|[0-9., ’]{4}){0,60}") {
            for term in Analyser::new().terms(&text) {
                prop_assert!(text.get(term.offset_from..term.offset_to).is_some());
            }
        }
    }
}
