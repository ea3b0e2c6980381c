//! Looks up a query's words. They become term queries, so no text is ever query syntax.

use std::path::Path;

use tantivy::{
    ReloadPolicy, Searcher, Term,
    query::{EnableScoring, Query, TermQuery},
    schema::{Field, IndexRecordOption},
};

use super::schema;
use crate::{
    FileId, Result,
    words::{analyser, is_unspaced, squeeze, terms},
};

/// Words that say nothing about a file, in the languages that queries are most often typed in.
const FILLERS: &str = include_str!("fillers.txt");
/// A word in a name says more than one in the text.
const NAME_WEIGHT: f32 = 1.5;

/// A term of a query.
pub(crate) struct Word {
    pub(crate) term: String,
    /// The query's own spelling.
    pub(crate) typed: String,
}

impl Word {
    /// Whether it looks like an order number or a code, rather than a year or a quantity.
    pub(crate) fn is_identifier(&self) -> bool {
        self.term.len() >= 5 && self.term.bytes().any(|byte| byte.is_ascii_digit())
    }
}

/// The distinct terms of `query` that are worth looking up.
pub(crate) fn words_of(query: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for (term, range) in terms(&mut analyser(), query) {
        let typed = &query[range];
        // One character of a longer run matches too much; its pairs stand for it.
        let is_fragment = term.parse().is_ok_and(is_unspaced) && squeeze(typed) != term;
        if !is_fragment && words.iter().all(|word| word.term != term) {
            words.push(Word {
                term,
                typed: typed.into(),
            });
        }
    }
    let is_filler = |word: &Word| {
        FILLERS
            .split_whitespace()
            .any(|filler| filler == word.typed.to_lowercase())
    };
    if !words.iter().all(is_filler) {
        words.retain(|word| !is_filler(word));
    }
    words.truncate(u128::BITS as usize);
    words
}

/// What one file has of a query.
#[derive(Clone, Copy, Default)]
pub(crate) struct Match {
    pub(crate) bm25: f32,
    /// A bit for each word that the file has anywhere.
    pub(crate) words: u128,
    /// A bit for each word among its labels.
    pub(crate) labels: u128,
    /// Whether the query is its name.
    pub(crate) is_named: bool,
}

/// What a folder has of a query.
#[derive(Default)]
pub(crate) struct Matches {
    pub(crate) files: Vec<(FileId, Match)>,
    /// A bit for each word that any file has.
    pub(crate) known: u128,
    /// How much each word tells: near 1 if one file or none has it, near 0 if all do.
    pub(crate) rarity: Vec<f32>,
    /// The files in the folder.
    pub(crate) searched: usize,
}

impl Matches {
    pub(crate) fn find(path: &Path, query: &str, words: &[Word]) -> Result<Self> {
        let mut matches = Self {
            rarity: vec![1.0; words.len()],
            ..Self::default()
        };
        // Another process may be creating the keywords just now.
        let Ok(index) = tantivy::Index::open_in_dir(path) else {
            return Ok(matches);
        };
        let searcher = index
            .reader_builder()
            .reload_policy(ReloadPolicy::Manual)
            .try_into()?
            .searcher();
        let fields = schema().1;
        matches.searched = searcher.num_docs() as usize;
        // A small folder cannot show that a word is common.
        let files = matches.searched.max(20) as f32;

        let mut tally = Tally::new(&searcher);
        for (number, word) in words.iter().enumerate() {
            let (bit, mut holders) = (1 << number, 0u32);
            for (field, weight) in [
                (fields.text, 1.0),
                (fields.name, NAME_WEIGHT),
                (fields.labels, 1.0),
            ] {
                tally.each_holder(field, &word.term, |found, score| {
                    holders += u32::from(found.words & bit == 0);
                    found.bm25 += weight * score;
                    found.words |= bit;
                    found.labels |= if field == fields.labels { bit } else { 0 };
                })?;
            }
            matches.known |= if holders > 0 { bit } else { 0 };
            matches.rarity[number] =
                ((files + 1.0) / holders.max(1) as f32).ln() / (files + 1.0).ln();
        }
        let name = squeeze(query);
        if !name.is_empty() {
            tally.each_holder(fields.whole_name, &name, |found, _| found.is_named = true)?;
        }
        matches.files = tally.files;
        Ok(matches)
    }
}

/// Collects matches without hashing, since a common word is in most of a large folder.
struct Tally<'a> {
    searcher: &'a Searcher,
    /// For each segment and document, its place in `files` counted from 1, or 0.
    places: Vec<Vec<u32>>,
    files: Vec<(FileId, Match)>,
}

impl<'a> Tally<'a> {
    fn new(searcher: &'a Searcher) -> Self {
        let segments = searcher.segment_readers().iter();
        Self {
            searcher,
            places: segments
                .map(|segment| vec![0; segment.max_doc() as usize])
                .collect(),
            files: Vec::new(),
        }
    }

    fn each_holder(
        &mut self,
        field: Field,
        term: &str,
        mut visit: impl FnMut(&mut Match, f32),
    ) -> Result<()> {
        let query = TermQuery::new(
            Term::from_field_text(field, term),
            IndexRecordOption::WithFreqs,
        );
        let weight = query.weight(EnableScoring::enabled_from_searcher(self.searcher))?;
        for (segment, places) in self.searcher.segment_readers().iter().zip(&mut self.places) {
            let ids = segment.fast_fields().i64("id")?;
            weight.for_each(segment, &mut |document, score| {
                let Some(place) = places.get_mut(document as usize) else {
                    return;
                };
                if *place == 0
                    && !segment.is_deleted(document)
                    && let Some(id) = ids.first(document)
                {
                    self.files.push((FileId(id), Match::default()));
                    *place = self.files.len() as u32;
                }
                if let Some(at) = place.checked_sub(1) {
                    visit(&mut self.files[at as usize].1, score);
                }
            })?;
        }
        Ok(())
    }
}
