//! The built-in choice of kind. Each signal adds weights to kinds; the sums are read as log-odds.
//!
//! The weights are set by hand: about 1 for a hint, 4 for a heading, and 8 or more for a format
//! that settles the matter.

mod custom;
mod embedding;
mod format;
mod layout;
mod scene;
mod tally;
mod verdict;
mod wording;

pub use embedding::Prototypes;
pub(crate) use embedding::dot;
use tally::Tally;
use verdict::ceiling;
pub(crate) use verdict::{Verdict, is_settled, is_unread};

use crate::reading::Reading;
use dz_types::Kind;

/// Signals overlap, so their sum overstates the odds; this scales it back.
const TEMPERATURE: f32 = 1.15;

/// How many of the leading kinds keep their reasons.
const EXPLAINED: usize = 3;

/// Weighs every signal, and then the user's own kinds.
pub(crate) fn weigh_with_custom(reading: &Reading, prototypes: Option<&Prototypes>) -> Verdict {
    let mut verdict = weigh(reading, prototypes);
    custom::weigh(reading, prototypes, &mut verdict);
    verdict
}

/// Weighs every signal for the built-in kinds.
pub(crate) fn weigh(reading: &Reading, prototypes: Option<&Prototypes>) -> Verdict {
    let mut tally = Tally::default();
    format::weigh(reading, &mut tally);
    let mut printed = Tally::default();
    wording::weigh(reading, &mut printed);
    layout::weigh(reading, &mut printed);
    let saw_picture = prototypes.is_some_and(|prototypes| prototypes.weigh(reading, &mut tally));
    scene::weigh(reading, &printed, &mut tally);
    tally.0.append(&mut printed.0);

    let mut scores = Kind::ALL.map(|kind| (kind, tally.score(kind)));
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (kind, best) = scores[0];
    let odds: f32 = scores
        .iter()
        .map(|(_, score)| ((score - best) / TEMPERATURE).exp())
        .sum();
    let has_other_grounds = saw_picture || format::settles(reading, kind);
    let confidence = (1.0 / odds).min(ceiling(reading, kind, has_other_grounds));

    let mut reasons = tally.0;
    reasons.retain(|reason| {
        scores[..EXPLAINED]
            .iter()
            .any(|(kind, _)| *kind == reason.kind)
    });
    reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    Verdict {
        kind,
        custom: None,
        confidence,
        reasons,
    }
}
