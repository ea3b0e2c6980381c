//! The terms of a folder that a query's word may stand for, though they are not the same.

use std::{cmp::Reverse, sync::LazyLock};

use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};
use rustc_hash::FxHashMap;
use tantivy::{Searcher, schema::Field, termdict::TermStreamer};
use tantivy_fst::Automaton;

use super::query::Word;
use crate::{
    Result,
    words::{Analyser, backwards, forwards, is_unspaced, squeeze},
};

/// So many terms are looked at for each way of being akin, and so many of the commonest are kept.
const MOST_SEEN: usize = 400;
const MOST_KEPT: usize = 16;
/// The fewest characters of a part of a compound, and of the rest of that compound.
const LEAST_PART: usize = 5;
const LEAST_REST: usize = 3;
/// The fewest characters of a word that is half typed.
const LEAST_PREFIX: usize = 3;
/// A shorter word is one letter away from too many others, so only swapped letters count in it.
const LEAST_FOR_A_TYPO: usize = 6;
/// The most characters of an ending that inflects a word.
const LONGEST_ENDING: usize = 2;

/// The compounds that `word` starts or ends. If it `is_unknown`, also what it is the start, another
/// inflection or a misspelling of.
pub(super) fn of(
    searcher: &Searcher,
    fields: &[Field],
    word: &Word,
    is_unknown: bool,
) -> Result<Vec<String>> {
    let (mut found, mut analyser) = (FxHashMap::default(), Analyser::new());
    for form in word.forms.iter().filter(|form| !form.contains(is_unspaced)) {
        let length = form.chars().count();
        let is_number = form.contains(|c: char| c.is_ascii_digit());
        let is_guessed = is_unknown && !is_number;
        let is_compound = |term: &str| term.chars().count() >= length + LEAST_REST;
        // 500 is not the start of 5000.
        let may_be_half =
            word.is_last && length >= LEAST_PREFIX && form.contains(char::is_alphabetic);
        let is_part = length >= LEAST_PART + usize::from(is_number);
        let stem: String = form
            .chars()
            .take(length.saturating_sub(LONGEST_ENDING).max(LEAST_PART))
            .collect();
        // A misspelt ending is stemmed otherwise than the right one, or should not have been.
        let mut spellings = vec![form.clone(), squeeze(&word.typed)];
        spellings.dedup();
        spellings.retain(|it| is_guessed && it.chars().count() >= LEAST_PART - 1);
        let typos: Vec<_> = spellings.iter().map(|it| (it, Typos::of(it))).collect();
        for (segment, field) in searcher
            .segment_readers()
            .iter()
            .flat_map(|it| fields.iter().map(move |field| (it, field)))
        {
            let inverted = segment.inverted_index(*field)?;
            let terms = inverted.terms();
            let starting = |start: &str| {
                terms
                    .range()
                    .ge(start)
                    .lt([start.as_bytes(), &[u8::MAX]].concat())
                    .into_stream()
            };
            if is_part || is_unknown && may_be_half {
                gather(
                    starting(form)?,
                    |term| is_unknown || is_compound(term),
                    &mut found,
                );
            }
            if is_part {
                gather(
                    starting(&backwards(form))?,
                    |term| is_number || is_compound(term),
                    &mut found,
                );
            }
            if is_part && !is_number {
                let (typed, mut spelt) = (squeeze(&word.typed), FxHashMap::default());
                gather(starting(&backwards(&typed))?, is_compound, &mut spelt);
                for (spelling, files) in spelt {
                    let stem = analyser.terms(&spelling).into_iter().next();
                    found.extend(stem.map(|stem| (stem.text, files)));
                }
            }
            // The stemmer knows English endings only.
            if is_guessed && length >= LEAST_PART {
                let is_inflected =
                    |term: &str| form.starts_with(term) || !form.is_ascii() && !is_compound(term);
                gather(starting(&stem)?, is_inflected, &mut found);
            }
            for (spelling, typos) in &typos {
                let is_typo =
                    |term: &str| length >= LEAST_FOR_A_TYPO || sorted(term) == sorted(spelling);
                gather(terms.search(typos).into_stream()?, is_typo, &mut found);
            }
        }
    }
    let mut found: Vec<_> = found
        .into_iter()
        .filter(|(term, _)| !word.forms.contains(term))
        .collect();
    found.sort_unstable_by(|(a, many), (b, more)| (Reverse(many), a).cmp(&(Reverse(more), b)));
    Ok(found
        .into_iter()
        .take(MOST_KEPT)
        .map(|(term, _)| term)
        .collect())
}

/// Counts the files of each term that `fits`.
fn gather<A: Automaton<State: Clone>>(
    mut terms: TermStreamer<A>,
    fits: impl Fn(&str) -> bool,
    found: &mut FxHashMap<String, u32>,
) {
    for _ in 0..MOST_SEEN {
        let Some((term, info)) = terms.next() else {
            return;
        };
        let term = forwards(&String::from_utf8_lossy(term));
        if fits(&term) {
            *found.entry(term).or_default() += info.doc_freq;
        }
    }
}

fn sorted(term: &str) -> Vec<char> {
    let mut characters: Vec<_> = term.chars().collect();
    characters.sort_unstable();
    characters
}

/// Accepts a term with one letter added, dropped, changed or swapped.
struct Typos(DFA);

impl Typos {
    fn of(term: &str) -> Self {
        static BUILDER: LazyLock<LevenshteinAutomatonBuilder> =
            LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true));
        Self(BUILDER.build_dfa(term))
    }
}

impl Automaton for Typos {
    type State = u32;

    fn start(&self) -> u32 {
        self.0.initial_state()
    }

    fn is_match(&self, state: &u32) -> bool {
        matches!(self.0.distance(*state), Distance::Exact(_))
    }

    fn can_match(&self, state: &u32) -> bool {
        *state != SINK_STATE
    }

    fn accept(&self, state: &u32, byte: u8) -> u32 {
        self.0.transition(*state, byte)
    }
}
