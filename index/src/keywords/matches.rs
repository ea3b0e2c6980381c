//! Looks up which files have a query's words.

use std::{ops::Range, path::Path};

use tantivy::{
    ReloadPolicy, Searcher, Term,
    query::{EnableScoring, Query, TermQuery},
    schema::{Field, IndexRecordOption},
};

use super::{Fields, kin, query::Word, schema};
use crate::{
    FileId, Result,
    words::{Analyser, squeeze},
};

/// A word in a name says more than one in the text.
const NAME_WEIGHT: f32 = 1.5;
/// A term that is only akin to the word says less.
const KIN_WEIGHT: f32 = 0.6;
/// A query of more words is a sentence, and is not typed from half a memory.
const MOST_WORDS_WITH_KIN: usize = 12;

/// What one file has of a query.
#[derive(Clone, Copy, Default)]
pub(crate) struct Match {
    pub(crate) bm25: f32,
    /// A bit for each word that the file has anywhere, or has a term akin to.
    pub(crate) words: u128,
    /// A bit for each that it has as it is.
    pub(crate) exact: u128,
    /// A bit for each word among its labels.
    pub(crate) labels: u128,
    /// Whether the query is its name.
    pub(crate) is_named: bool,
    /// The last word and field that added to `bm25`, so that a word's many terms count once.
    scored: (usize, usize),
}

/// What a folder has of a query.
#[derive(Default)]
pub(crate) struct Matches {
    pub(crate) files: Vec<(FileId, Match)>,
    /// For each word, the terms that it was looked for by.
    pub(crate) terms: Vec<Vec<String>>,
    /// A bit for each word that is an identifier.
    pub(crate) identifiers: u128,
    /// How much each word tells: near 1 if one file or none has it, near 0 if all do.
    pub(crate) rarity: Vec<f32>,
    /// The files in the folder.
    pub(crate) searched: usize,
}

impl Matches {
    pub(crate) fn find(path: &Path, query: &str, words: &[Word]) -> Result<Self> {
        let mut matches = Self {
            rarity: vec![1.0; words.len()],
            identifiers: words
                .iter()
                .zip(0..)
                .map(|(word, at)| u128::from(word.is_identifier()) << at)
                .sum(),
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
            let mut terms = word.forms.clone();
            let holders = tally.add(&fields, number, &terms, true)?;
            if words.len() <= MOST_WORDS_WITH_KIN {
                terms.extend(kin::of(
                    &searcher,
                    &[fields.text, fields.name, fields.labels],
                    word,
                    holders == 0,
                )?);
            }
            let holders =
                holders + tally.add(&fields, number, &terms[word.forms.len()..], false)?;
            matches.rarity[number] =
                ((files + 1.0) / holders.max(1) as f32).ln() / (files + 1.0).ln();
            matches.terms.push(terms);
        }
        let name = squeeze(query);
        if !name.is_empty() {
            tally.each_holder(fields.whole_name, &name, |found, _| found.is_named = true)?;
        }
        matches.files = tally.files;
        for (word, number) in words.iter().zip(0..).filter(|(word, _)| word.pieces != 0) {
            let is_only_its_pieces = word.is_only_its_pieces();
            for bits in matches
                .files
                .iter_mut()
                .flat_map(|(_, found)| [&mut found.words, &mut found.exact])
            {
                if *bits >> number & 1 == 1
                    || is_only_its_pieces && *bits & word.pieces == word.pieces
                {
                    *bits |= word.pieces | 1 << number;
                }
            }
        }
        Ok(matches)
    }

    /// A bit for each word that `text` has, and where they stand.
    pub(crate) fn words_in(
        &self,
        analyser: &mut Analyser,
        text: &str,
    ) -> (u128, Vec<Range<usize>>) {
        let (mut words, mut places) = (0, Vec::new());
        for term in analyser.terms(text) {
            for (_, number) in self
                .terms
                .iter()
                .zip(0..)
                .filter(|(terms, _)| terms.contains(&term.text))
            {
                words |= 1 << number;
                places.push(term.offset_from..term.offset_to);
            }
        }
        (words, places)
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

    /// Notes the files that have any of the `terms` of the word of this `number`, and counts the new ones.
    fn add(
        &mut self,
        fields: &Fields,
        number: usize,
        terms: &[String],
        is_exact: bool,
    ) -> Result<u32> {
        let (bit, mut holders) = (1 << number, 0);
        let weights = [
            (fields.text, 1.0),
            (fields.name, NAME_WEIGHT),
            (fields.labels, 1.0),
        ];
        for ((field, weight), turn) in weights.into_iter().zip(1..) {
            for term in terms {
                self.each_holder(field, term, |found, score| {
                    if found.scored < (number, turn) {
                        found.bm25 += score * weight * if is_exact { 1.0 } else { KIN_WEIGHT };
                        found.scored = (number, turn);
                    }
                    holders += u32::from(found.words & bit == 0);
                    found.words |= bit;
                    found.exact |= if is_exact { bit } else { 0 };
                    found.labels |= if field == fields.labels { bit } else { 0 };
                })?;
            }
        }
        Ok(holders)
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
