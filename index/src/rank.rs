//! Fuses meaning and keywords into one score, and decides what is no answer at all.
//!
//! Scores are fused, not ranks: the cosine leads, and keywords add to it. Whether a file fits at
//! all is a second question, since the best of a thousand unrelated files still has a score. A file
//! fits if its cosine stands clear of the crowd's, or if it has every word, an identifier or the
//! name of the query.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    FileId, Part,
    keywords::{Match, Matches, Word},
};

/// A long file has more passages, and so more chances of a stray likeness.
const LATER_PASSAGE_PENALTY: f32 = 0.02;
/// Pictures lie a little further from any query than texts do.
const PICTURE_BONUS: f32 = 0.005;
const BM25_WEIGHT: f32 = 0.003;
/// For having all of the query's words.
const COVERAGE_BONUS: f32 = 0.03;
/// For each word that says what the file is, such as "photo".
const LABEL_BONUS: f32 = 0.015;
const IDENTIFIER_BONUS: f32 = 0.15;
const NAME_BONUS: f32 = 0.3;

/// The crowd's cosine is that of the file a tenth of the way down, or at most this far down.
const CROWD_RANK: usize = 50;
/// The crowd's share in the background, beside what is usual for the model.
const CROWD_WEIGHT: f32 = 0.6;
/// With this many files, the crowd has half of that share.
const SMALL_FOLDER: f32 = 10.0;
/// How far above the background a file must be.
const MARGIN: f32 = 0.055;
/// Added to the margin when no file has a name or an identifier that the query holds.
const UNKNOWN_NAME_MARGIN: f32 = 0.03;
const UNKNOWN_IDENTIFIER_MARGIN: f32 = 0.05;
/// Files that score this close to one that stands clear are shown with it.
const NEAR: f32 = 0.04;
/// A file with no vector fits if it has this share of the query, or this many of its words.
const LEAST_COVERAGE: f32 = 0.4;
const ENOUGH_WORDS: u32 = 3;

/// The part of each file that is nearest to a query, with its adjusted cosine.
#[derive(Default)]
pub(crate) struct Similarities(FxHashMap<FileId, (Part, f32)>);

impl Similarities {
    pub(crate) fn add(&mut self, file: FileId, part: Part, cosine: f32) {
        let cosine = match part {
            Part::Picture => cosine + PICTURE_BONUS,
            Part::Passage(1..) => cosine - LATER_PASSAGE_PENALTY,
            _ => cosine,
        };
        let nearest = self.0.entry(file).or_insert((part, cosine));
        if cosine >= nearest.1 {
            *nearest = (part, cosine);
        }
    }

    pub(crate) fn has(&self, file: FileId) -> bool {
        self.0.contains_key(&file)
    }
}

pub(crate) struct Candidate {
    pub(crate) id: FileId,
    pub(crate) score: f32,
    pub(crate) keywords: Match,
    /// The part that is nearest to the query.
    pub(crate) nearest: Option<Part>,
    stands_clear: bool,
    has_the_words: bool,
}

/// All that is known about one query in one folder.
pub(crate) struct Ranking<'a> {
    pub(crate) words: &'a [Word],
    pub(crate) matches: &'a Matches,
    pub(crate) similarities: &'a Similarities,
    /// The cosine that the model gives the nearest of a few unrelated files, if that is known.
    pub(crate) unrelated: Option<f32>,
}

impl Ranking<'_> {
    /// The files that fit and pass the filter, best first.
    pub(crate) fn fitting(&self, passes: impl Fn(FileId) -> bool) -> Vec<Candidate> {
        let (background, margin) = (self.background(), self.margin());
        let matched = self.matches.files.iter().copied();
        let is_matched: FxHashSet<_> = matched.clone().map(|(id, _)| id).collect();
        let unmatched = self
            .similarities
            .0
            .keys()
            .filter(|id| !is_matched.contains(id));
        let mut candidates: Vec<_> = matched
            .chain(unmatched.map(|&id| (id, Match::default())))
            .filter(|(id, _)| passes(*id))
            .map(|(id, keywords)| self.candidate(id, keywords, background, margin))
            .collect();
        let clear = candidates.iter().filter(|candidate| candidate.stands_clear);
        let least = clear
            .map(|candidate| candidate.score - NEAR)
            .reduce(f32::max)
            .unwrap_or(f32::MAX);
        candidates.retain(|candidate| {
            candidate.stands_clear || candidate.has_the_words || candidate.score >= least
        });
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.id.cmp(&b.id)));
        candidates
    }

    fn candidate(&self, id: FileId, keywords: Match, background: f32, margin: f32) -> Candidate {
        let held = || {
            self.rarities()
                .filter(|(bit, ..)| keywords.words & bit != 0)
        };
        let coverage = held().map(|(.., rarity)| rarity).sum::<f32>()
            / self
                .matches
                .rarity
                .iter()
                .sum::<f32>()
                .max(f32::MIN_POSITIVE);
        let identifier = held()
            .filter(|(_, word, _)| word.is_identifier())
            .fold(0.0f32, |best, (.., rarity)| best.max(rarity));

        let nearest = self.similarities.0.get(&id).copied();
        let support = COVERAGE_BONUS * coverage * coverage;
        let likeness = nearest.map_or(background + 2.0 * support, |(_, cosine)| cosine) + support;
        let count = keywords.words.count_ones();
        let is_exact = keywords.is_named
            || identifier > 0.5
            || count > 0 && count as usize == self.words.len();
        Candidate {
            id,
            score: likeness
                + BM25_WEIGHT * keywords.bm25
                + LABEL_BONUS * keywords.labels.count_ones() as f32
                + IDENTIFIER_BONUS * identifier
                + NAME_BONUS * f32::from(keywords.is_named),
            keywords,
            nearest: nearest.map(|(part, _)| part),
            stands_clear: nearest.is_some() && likeness - background >= margin,
            has_the_words: is_exact
                || nearest.is_none() && (coverage >= LEAST_COVERAGE || count >= ENOUGH_WORDS),
        }
    }

    /// The cosine that a file reaches by chance.
    fn background(&self) -> f32 {
        let mut cosines: Vec<_> = self
            .similarities
            .0
            .values()
            .map(|(_, cosine)| *cosine)
            .collect();
        let rank = (self.matches.searched / 10).clamp(1, CROWD_RANK);
        if rank < cosines.len() {
            cosines.select_nth_unstable_by(rank, |a, b| b.total_cmp(a));
        }
        let files = cosines.len() as f32;
        match (cosines.get(rank), self.unrelated) {
            (Some(crowd), Some(usual)) => {
                usual + (crowd - usual) * CROWD_WEIGHT * files / (files + SMALL_FOLDER)
            }
            (crowd, usual) => usual.or(crowd.copied()).unwrap_or(0.0),
        }
    }

    /// "Acme receipt" is much like every receipt, so an unknown name must raise the bar.
    fn margin(&self) -> f32 {
        let doubts = self
            .rarities()
            .filter(|(bit, ..)| self.matches.known & bit == 0)
            .map(|(_, word, _)| match word {
                _ if word.is_identifier() => UNKNOWN_IDENTIFIER_MARGIN,
                _ if word.typed.starts_with(char::is_uppercase) => UNKNOWN_NAME_MARGIN,
                _ => 0.0,
            });
        MARGIN + doubts.fold(0.0, f32::max)
    }

    /// Each word with its bit and its rarity.
    fn rarities(&self) -> impl Iterator<Item = (u128, &Word, f32)> {
        let words = self.words.iter().zip(&self.matches.rarity).enumerate();
        words.map(|(number, (word, &rarity))| (1 << number, word, rarity))
    }
}
