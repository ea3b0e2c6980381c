//! The built-in choice of kind. Each signal adds weights to kinds; the sums are read as log-odds.
//!
//! The weights are set by hand: about 1 for a hint, 4 for a heading, and 8 or more for a format
//! that settles the matter.

mod custom;
mod embedding;
mod format;
mod layout;
mod scene;
mod wording;

pub use embedding::Prototypes;
pub(crate) use embedding::dot;

use crate::reading::Reading;
use crate::{DOUBTFUL, Kind, Reason};

/// Signals overlap, so their sum overstates the odds; this scales it back.
const TEMPERATURE: f32 = 1.15;

/// How many of the leading kinds keep their reasons.
const EXPLAINED: usize = 3;

/// Fewer rows of scraps than this can come from a sign or a pattern.
const STRAY_ROWS: usize = 3;

/// The kind that won.
pub(crate) struct Verdict {
    pub(crate) kind: Kind,
    /// The user's own kind, if one fits better.
    pub(crate) custom: Option<String>,
    pub(crate) confidence: f32,
    pub(crate) reasons: Vec<Reason>,
}

#[derive(Default)]
struct Tally(Vec<Reason>);

impl Tally {
    fn add(&mut self, kind: Kind, weight: f32, detail: impl Into<String>) {
        if weight != 0.0 {
            self.0.push(Reason {
                kind,
                weight,
                detail: detail.into(),
            });
        }
    }

    fn add_each(&mut self, weights: &[(Kind, f32)], detail: &str) {
        for &(kind, weight) in weights {
            self.add(kind, weight, detail);
        }
    }

    fn score(&self, kind: Kind) -> f32 {
        self.0
            .iter()
            .filter(|reason| reason.kind == kind)
            .fold(0.0, |sum, reason| sum + reason.weight)
    }
}

/// Weighs every signal, and then the user's own kinds.
pub(crate) fn weigh_with_custom(reading: &Reading, prototypes: Option<&Prototypes>) -> Verdict {
    let mut verdict = weigh(reading, prototypes);
    custom::weigh(reading, prototypes, &mut verdict);
    verdict
}

/// The highest confidence that what could be read allows.
fn ceiling(reading: &Reading, kind: Kind, has_other_grounds: bool) -> f32 {
    if (reading.has_text() || has_other_grounds) && !is_unread(reading, kind) {
        0.99
    } else {
        DOUBTFUL
    }
}

/// Whether print that could not be read leaves a `kind` in doubt. OCR takes leaves and brickwork
/// for print too, so a picture's kind stands unless figures were found between the unread words.
pub(crate) fn is_unread(reading: &Reading, kind: Kind) -> bool {
    let stands = match kind {
        Kind::Screenshot if format::settles(reading, kind) => true,
        Kind::Photo | Kind::Screenshot | Kind::Image => reading.scraps < STRAY_ROWS,
        _ => format::settles(reading, kind),
    };
    reading.is_illegible && !stands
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

/// Whether the file's format alone makes it a `kind`, whatever a model thinks.
pub(crate) fn is_settled(reading: &Reading, kind: Kind) -> bool {
    !kind.is_picture() && format::settles(reading, kind)
}
