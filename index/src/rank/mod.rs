//! Orders the files for a query, and decides which of them are an answer at all.
//!
//! Those are two questions, since the best of a thousand unrelated files still has a score. Whether a
//! file fits rests on the query and that file alone, so it stays the same as the folder grows.

mod features;
mod similarities;

pub use features::{Feature, Features};
pub(crate) use similarities::{Similarities, discounted};

use rustc_hash::FxHashSet;

use self::features::tenths;
use crate::{
    File, FileId, Index, Part, Result,
    keywords::{Match, Matches, Word},
    words::Analyser,
};

/// So many files are looked at closely, beyond the hits that were asked for.
const SHORTLIST: usize = 60;
const NAME_BONUS: f32 = 0.3;
/// Files that score this close to the best one that fits are shown with it.
const CLOSE: f32 = 0.04;
/// With a model that the weights were not fitted for, a file must be this far above the crowd.
const MARGIN: f32 = 0.055;
/// A file with no vector fits if it has this share of the query's words, or this many.
const ENOUGH_SHARE: f32 = 0.6;
const ENOUGH_WORDS: u32 = 3;
/// In bytes: a text that is slight, its start, and one so long that it has most words somewhere.
const SLIGHT: usize = 200;
const START: usize = 400;
const LONG: usize = 8000;
/// Queries with a higher cosine tend to mean the same.
const SYNONYM: f32 = 0.83;
/// A book is e to this power times as long.
const BOOK: f32 = 3.0;

/// What a query means, beside what it would if it named only a sort of file.
///
/// "Spotify invoice" is near every invoice. A file fits only if it is nearer than its sort explains.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// The vector of the sort that is nearest to the query, such as "invoice".
    pub sort: Vec<f32>,
    /// The share of the query's vector that all sorts together explain.
    pub generic: Vec<f32>,
    /// The vector of an empty query.
    pub blank: Vec<f32>,
}

pub(crate) struct Candidate {
    pub(crate) file: File,
    pub(crate) score: f32,
    pub(crate) fits: bool,
    pub(crate) features: Features,
    pub(crate) keywords: Match,
    /// The part that is nearest to the query.
    pub(crate) nearest: Option<Part>,
}

/// All that is known about one query in one folder.
pub(crate) struct Ranking<'a> {
    pub(crate) index: &'a Index,
    pub(crate) words: &'a [Word],
    pub(crate) matches: &'a Matches,
    pub(crate) similarities: &'a Similarities,
    pub(crate) meaning: Option<(&'a [f32], &'a Meaning)>,
}

impl Ranking<'_> {
    /// The likeliest files that pass the filter, best first.
    pub(crate) fn shortlist(
        &self,
        hits: usize,
        passes: impl Fn(FileId) -> bool,
    ) -> Result<Vec<Candidate>> {
        let crowd = self.similarities.of_the_crowd(self.matches.searched);
        let matched = self.matches.files.iter().copied();
        let is_matched: FxHashSet<_> = matched.clone().map(|(id, _)| id).collect();
        let unmatched = self
            .similarities
            .0
            .keys()
            .filter(|id| !is_matched.contains(id));
        let mut rough: Vec<_> = matched
            .chain(unmatched.map(|&id| (id, Match::default())))
            .filter(|(id, _)| passes(*id))
            .map(|(id, keywords)| (self.rough_score(id, &keywords, crowd), id, keywords))
            .collect();
        let length = hits.saturating_add(SHORTLIST);
        if rough.len() > length {
            rough.select_nth_unstable_by(length, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            rough.truncate(length);
        }
        let (mut candidates, mut analyser) = (Vec::new(), Analyser::new());
        for (_, id, keywords) in rough {
            // Keywords can be a moment behind the catalogue.
            if let Some(file) = self.index.files().get(id)? {
                candidates.push(self.candidate(file, keywords, crowd, &mut analyser)?);
            }
        }
        self.put_the_only_holder_first(&mut candidates);
        let fitting = candidates
            .iter()
            .filter(|it| it.fits && it.nearest.is_some());
        let least = fitting.map(|it| it.score - CLOSE).reduce(f32::max);
        for candidate in &mut candidates {
            candidate.fits |= least.is_some_and(|least| candidate.score >= least);
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.file.id.cmp(&b.file.id)));
        Ok(candidates)
    }

    /// One that needs nothing from the catalogue.
    fn rough_score(&self, id: FileId, keywords: &Match, crowd: f32) -> f32 {
        self.by_keywords(id, keywords, crowd).rank() + NAME_BONUS * f32::from(keywords.is_named)
    }

    fn by_keywords(&self, id: FileId, keywords: &Match, crowd: f32) -> Features {
        let mut features = Features::default();
        let (mut held, mut whole) = (0.0, f32::MIN_POSITIVE);
        for (number, rarity) in self.matches.rarity.iter().enumerate() {
            whole += rarity;
            held += rarity * (keywords.words >> number & 1) as f32;
        }
        let coverage = (held / whole).powi(2);
        let cosine = self.similarities.0.get(&id).map(|(_, cosine)| *cosine);
        features[Feature::Cosine] = tenths(cosine.unwrap_or(crowd + MARGIN * coverage));
        features[Feature::Coverage] = coverage;
        features[Feature::Bm25] = keywords.bm25 / 5.0;
        features[Feature::Labels] = keywords.labels.count_ones() as f32;
        features[Feature::AllWords] = f32::from(self.has_all(keywords.words));
        features[Feature::Identifier] = f32::from(keywords.words & self.matches.identifiers != 0);
        features
    }

    fn candidate(
        &self,
        file: File,
        keywords: Match,
        crowd: f32,
        analyser: &mut Analyser,
    ) -> Result<Candidate> {
        let nearest = self.similarities.0.get(&file.id).copied();
        let (start, length) = file.hash.map_or(Ok(Default::default()), |hash| {
            self.index.contents().start_and_length(&hash, START)
        })?;
        let mut features = self.by_keywords(file.id, &keywords, crowd);
        let own = (self.words.len() as u32 - keywords.labels.count_ones()).max(1) as f32;
        let at_start = if keywords.words & !keywords.labels == 0 {
            0
        } else {
            self.matches.words_in(analyser, &start).0
        };
        features[Feature::Base] = 1.0;
        features[Feature::NoWords] = f32::from(keywords.words == 0);
        features[Feature::OnlyItsKind] = f32::from(
            keywords.labels != 0
                && keywords.words == keywords.labels
                && !self.has_all(keywords.words),
        );
        features[Feature::OwnWords] = (keywords.words & !keywords.labels).count_ones() as f32 / own;
        let bulk = ((length as f32 / LONG as f32).ln_1p() / BOOK).min(1.0);
        features[Feature::ScatteredWords] = features[Feature::OwnWords] * bulk;
        features[Feature::WordsAtStart] = (at_start & !keywords.labels).count_ones() as f32 / own;
        features[Feature::MissingIdentifier] =
            f32::from(self.matches.identifiers & !keywords.words != 0);
        if let Some((part, _)) = nearest {
            let is_listing = part == Part::Passage(0) && is_listing(&file);
            features[Feature::Picture] = f32::from(part == Part::Picture);
            features[Feature::LaterPassage] = f32::from(matches!(part, Part::Passage(1..)));
            features[Feature::AmongMany] = features[Feature::LaterPassage] * bulk;
            features[Feature::Slight] = match part {
                _ if is_listing => 1.0,
                Part::Passage(_) => 1.0 - length.min(SLIGHT) as f32 / SLIGHT as f32,
                _ => 0.0,
            };
        }
        self.weigh_meaning(&file, nearest.map(|(part, _)| part), &mut features)?;

        let count = keywords.words.count_ones();
        let is_the_same_words =
            self.has_all(keywords.words) && (length <= LONG || self.is_one_word());
        let fits = keywords.is_named
            || is_the_same_words
            || keywords.words & self.matches.identifiers != 0
            || match (nearest, self.meaning) {
                (None, _) => {
                    count >= ENOUGH_WORDS
                        || count > 0 && features[Feature::OwnWords] >= ENOUGH_SHARE
                }
                (Some((_, cosine)), None) => cosine - crowd >= MARGIN,
                (Some(_), Some(_)) => features.fit() >= 0.0,
            };
        Ok(Candidate {
            score: features.rank() + NAME_BONUS * f32::from(keywords.is_named),
            nearest: nearest.map(|(part, _)| part),
            file,
            fits,
            features,
            keywords,
        })
    }

    fn weigh_meaning(
        &self,
        file: &File,
        part: Option<Part>,
        features: &mut Features,
    ) -> Result<()> {
        let (Some((query, meaning)), Some((hash, part))) = (self.meaning, file.hash.zip(part))
        else {
            return Ok(());
        };
        let part = self.index.vectors().get(&hash, part)?.unwrap_or_default();
        let dot =
            |left: &[f32], right: &[f32]| tenths(left.iter().zip(right).map(|(a, b)| a * b).sum());
        for (vector, with_query, with_part) in [
            (&meaning.sort, Feature::QueryAndSort, Feature::PartAndSort),
            (
                &meaning.generic,
                Feature::QueryAndGeneric,
                Feature::PartAndGeneric,
            ),
            (
                &meaning.blank,
                Feature::QueryAndBlank,
                Feature::PartAndBlank,
            ),
        ] {
            (features[with_query], features[with_part]) = (dot(vector, query), dot(vector, &part));
        }
        features[Feature::IsTheSort] = (features[Feature::QueryAndSort] - tenths(SYNONYM)).max(0.0)
            * features[Feature::PartAndSort];
        Ok(())
    }

    /// The one content that has the query's very words goes before all that have none of them.
    fn put_the_only_holder_first(&self, candidates: &mut [Candidate]) {
        let wordless = candidates.iter().filter(|it| it.keywords.words == 0);
        let best = wordless.map(|it| it.score).fold(f32::MIN, f32::max);
        let mut holders: Vec<_> = candidates
            .iter_mut()
            .filter(|it| it.fits && self.has_all(it.keywords.exact))
            .collect();
        if holders
            .iter()
            .all(|it| it.file.hash == holders[0].file.hash)
        {
            for holder in &mut holders {
                holder.score = holder.score.max(best + CLOSE / 10.0);
            }
        }
    }

    fn has_all(&self, words: u128) -> bool {
        words != 0 && words.count_ones() as usize == self.words.len()
    }

    fn is_one_word(&self) -> bool {
        self.words
            .iter()
            .any(|word| word.pieces.count_ones() as usize + 1 == self.words.len())
    }
}

/// The first passage of such a file is the names of what it holds, unless it wraps one paper.
fn is_listing(file: &File) -> bool {
    file.labels
        .split(' ')
        .any(|label| matches!(label, "archive" | "installer"))
        && file.total.is_none()
}
