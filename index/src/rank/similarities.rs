//! The part of each file that is nearest to a query.

use rustc_hash::FxHashMap;

use crate::{FileId, Part};

/// A long file has more passages, and so more chances of a stray likeness.
const LATER_PASSAGE_PENALTY: f32 = 0.02;
/// The crowd's cosine is that of the file a tenth of the way down, or at most this far down.
const CROWD_RANK: usize = 50;

/// A part's cosine, less that penalty.
pub(crate) fn discounted(part: Part, cosine: f32) -> f32 {
    match part {
        Part::Passage(1..) => cosine - LATER_PASSAGE_PENALTY,
        _ => cosine,
    }
}

/// Each with its discounted cosine.
#[derive(Default)]
pub(crate) struct Similarities(pub(super) FxHashMap<FileId, (Part, f32)>);

impl Similarities {
    pub(crate) fn add(&mut self, file: FileId, part: Part, cosine: f32) {
        let cosine = discounted(part, cosine);
        let nearest = self.0.entry(file).or_insert((part, cosine));
        if cosine >= nearest.1 {
            *nearest = (part, cosine);
        }
    }

    pub(crate) fn files(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn has(&self, file: FileId) -> bool {
        self.0.contains_key(&file)
    }

    /// The cosine that one of so many `files` reaches by chance.
    pub(super) fn of_the_crowd(&self, files: usize) -> f32 {
        let mut cosines: Vec<_> = self.0.values().map(|(_, cosine)| *cosine).collect();
        match (files / 10).clamp(1, CROWD_RANK) {
            rank if rank < cosines.len() => {
                *cosines
                    .select_nth_unstable_by(rank, |a, b| b.total_cmp(a))
                    .1
            }
            _ => 0.0,
        }
    }
}
