//! The words of a query. They become term queries, so no text is ever query syntax.

use std::ops::Range;

use crate::words::{Analyser, is_identifier, is_unspaced, squeeze};

/// Words that say nothing about a file, in the languages that queries are most often typed in.
const FILLERS: &str = include_str!("fillers.txt");
/// Those that do not even link other words.
const IDLE: &str = "a all an any me my our please some that the these this those your";
/// Those that make a question of what follows.
const ASKING: &str = "how why";

/// With so many words that are no fillers, a query is a sentence, and is best understood whole.
const SENTENCE: usize = 7;

/// A word of a query.
pub(crate) struct Word {
    /// The terms that it is known by.
    pub(crate) forms: Vec<String>,
    /// The query's own spelling.
    pub(crate) typed: String,
    /// Whether the query ends with it, so that it may be half typed.
    pub(crate) is_last: bool,
    /// A bit for each word that is a piece of it.
    pub(crate) pieces: u128,
    range: Range<usize>,
}

impl Word {
    pub(crate) fn is_identifier(&self) -> bool {
        is_identifier(&self.forms[0]) && !self.is_only_its_pieces()
    }

    /// "Hands-free" is "hands free", but `12-03-24` is more than three numbers.
    pub(crate) fn is_only_its_pieces(&self) -> bool {
        self.pieces != 0
            && (self.typed.contains(' ') || !self.typed.contains(|c: char| c.is_ascii_digit()))
    }
}

fn lists(list: &str, word: &str) -> bool {
    let word = word
        .trim_matches(|c: char| c.is_ascii_punctuation())
        .to_lowercase();
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether `query` says nothing about a file.
pub fn has_only_fillers(query: &str) -> bool {
    query.split_whitespace().all(|word| lists(FILLERS, word))
}

/// `query` as it is embedded: without the words that add nothing to its meaning.
pub fn without_fillers(query: &str) -> String {
    let telling = query
        .split_whitespace()
        .filter(|word| !lists(FILLERS, word));
    if !(1..SENTENCE).contains(&telling.count()) {
        return query.into();
    }
    let words = query.split_whitespace().filter(|word| !lists(IDLE, word));
    let words = words.skip_while(|word| lists(FILLERS, word) && !lists(ASKING, word));
    let text = Vec::from_iter(words).join(" ");
    // The model takes capitals throughout for another word.
    if text.contains(char::is_lowercase) || !text.contains(' ') {
        text
    } else {
        text.to_lowercase()
    }
}

/// The distinct words of `query` that are worth looking up.
pub(crate) fn words_of(query: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for terms in Analyser::new()
        .terms(query)
        .chunk_by(|a, b| a.position == b.position)
    {
        let (term, range) = (&terms[0].text, terms[0].offset_from..terms[0].offset_to);
        let typed = &query[range.clone()];
        // One character of a longer run matches too much; its pairs stand for it.
        let is_fragment = term.parse().is_ok_and(is_unspaced) && squeeze(typed) != *term;
        let forms = terms.iter().map(|term| term.text.clone());
        match words.iter_mut().find(|word| word.forms[0] == *term) {
            Some(same) => same.forms.extend(forms.skip(1)),
            None if is_fragment => {}
            None => words.push(Word {
                forms: forms.collect(),
                typed: typed.into(),
                is_last: range.end == query.trim_end().len(),
                pieces: 0,
                range,
            }),
        }
    }
    let is_filler = |word: &Word| lists(FILLERS, &word.typed);
    if !words.iter().all(is_filler) {
        words.retain(|word| !is_filler(word));
    }
    words.truncate(u128::BITS as usize);
    let ranges: Vec<_> = words.iter().map(|word| word.range.clone()).collect();
    for Word { range, pieces, .. } in &mut words {
        let is_inside = |other: &Range<usize>| {
            other != range && range.start <= other.start && other.end <= range.end
        };
        *pieces = ranges
            .iter()
            .zip(0..)
            .map(|(other, at)| u128::from(is_inside(other)) << at)
            .sum();
    }
    words
}
