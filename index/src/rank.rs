//! Fuses meaning and keywords into one score, and decides what is no answer at all.

use crate::{
    FileId, Part,
    keywords::{Match, Matches, Word},
    vectors::Similarities,
};

pub(crate) struct Candidate {
    pub(crate) id: FileId,
    pub(crate) score: f32,
    pub(crate) keywords: Match,
    /// The part that is nearest to the query.
    pub(crate) nearest: Option<Part>,
}

pub(crate) fn rank(
    words: &[Word],
    matches: &Matches,
    similarities: &Similarities,
    passes: impl Fn(FileId) -> bool,
) -> Vec<Candidate> {
    let mut ids: Vec<_> = similarities
        .keys()
        .chain(matches.files.keys())
        .copied()
        .filter(|&id| passes(id))
        .collect();
    ids.sort();
    ids.dedup();
    if std::env::var_os("DZ_DUMP").is_some() {
        eprintln!(
            "DUMP W {:?}",
            words
                .iter()
                .zip(&matches.rarity)
                .map(|(w, r)| (&w.term, r, w.is_identifier() as u8))
                .collect::<Vec<_>>()
        );
    }
    let mut all: Vec<_> = ids
        .into_iter()
        .map(|id| {
            let keywords = matches.files.get(&id).copied().unwrap_or_default();
            let parts = similarities.get(&id).cloned().unwrap_or_default();
            if std::env::var_os("DZ_DUMP").is_some() {
                eprintln!(
                    "DUMP F ({id},{},{},{},{},{:?})",
                    keywords.bm25,
                    keywords.words,
                    keywords.labels,
                    keywords.is_named as u8,
                    parts
                        .iter()
                        .map(|(p, c)| (format!("{p:?}"), c))
                        .collect::<Vec<_>>()
                );
            }
            let best = parts.iter().max_by(|a, b| a.1.total_cmp(&b.1));
            Candidate {
                id,
                score: best.map_or(0.5, |b| b.1) + 0.004 * keywords.bm25,
                keywords,
                nearest: best.map(|b| b.0),
            }
        })
        .collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    all
}
