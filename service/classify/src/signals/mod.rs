//! The built-in choice of kind. Each signal notes features, and the scorer weighs them.

mod custom;
mod embedding;
mod format;
mod layout;
mod observations;
mod scene;
mod verdict;
mod wording;

use dz_types::Kind;

use crate::{Ballot, Reason, reading::Reading};
pub use embedding::Prototypes;
pub(crate) use embedding::dot;
use observations::Observations;
use verdict::ceiling;
pub(crate) use verdict::{Verdict, is_settled, is_unread};

/// How many of the leading kinds keep their reasons.
const EXPLAINED: usize = 3;
/// The weight that is shown for a format that leaves no choice.
const DECISIVE: f32 = 40.0;
/// A picture with more words is one of text.
const WORDY: usize = 25;
/// A kind that is this likely by its text alone needs no look.
const PLAIN: f32 = 0.97;

/// Weighs every signal, and then the user's own kinds.
pub(crate) fn weigh_with_custom(reading: &Reading, prototypes: Option<&Prototypes>) -> Verdict {
    let mut verdict = weigh(reading, prototypes);
    custom::weigh(reading, prototypes, &mut verdict);
    verdict
}

/// Weighs every signal for the built-in kinds.
pub(crate) fn weigh(reading: &Reading, prototypes: Option<&Prototypes>) -> Verdict {
    if let Some((kind, detail)) = format::decided(reading) {
        let reasons = vec![Reason {
            kind,
            weight: DECISIVE,
            detail: detail.into(),
        }];
        return Verdict {
            kind,
            custom: None,
            confidence: ceiling(reading, kind, true),
            reasons,
        };
    }
    let picture = reading
        .subject
        .picture_vector
        .filter(|_| !is_plain_paper(reading, prototypes));
    let (ballot, saw_picture) = observe(reading, prototypes, picture);
    let weights = reading.subject.weights;
    let standings = ballot.standings(weights);
    let kind_of = |scope: &str| scope.parse::<Kind>().expect("each entry is a kind");
    let mut reasons = Vec::new();
    for entry in standings
        .iter()
        .take(EXPLAINED)
        .map(|standing| standing.entry)
    {
        let kind = kind_of(entry.scope);
        reasons.extend(
            ballot
                .reasons(entry, weights)
                .into_iter()
                .map(|(weight, detail)| Reason {
                    kind,
                    weight,
                    detail: detail.into(),
                }),
        );
    }
    reasons.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    let kind = kind_of(standings[0].entry.scope);
    let has_other_grounds = saw_picture || format::settles(reading, kind);
    let confidence = standings[0]
        .probability
        .min(ceiling(reading, kind, has_other_grounds));
    Verdict {
        kind,
        custom: None,
        confidence,
        reasons,
    }
}

/// The ballot on the kind, unless the format leaves no choice.
pub(crate) fn ballot(reading: &Reading, prototypes: Option<&Prototypes>) -> Option<Ballot> {
    format::decided(reading)
        .is_none()
        .then(|| observe(reading, prototypes, reading.subject.picture_vector).0)
}

/// Whether the text leaves so little doubt that the picture is left out, even if it has a vector.
pub(crate) fn is_plain_paper(reading: &Reading, prototypes: Option<&Prototypes>) -> bool {
    if reading.words <= WORDY || reading.is_illegible || reading.subject.text_vector.is_none() {
        return false;
    }
    let ballot = observe(reading, prototypes, None).0;
    let best = &ballot.standings(reading.subject.weights)[0];
    best.probability >= PLAIN
        && best
            .entry
            .scope
            .parse()
            .is_ok_and(|kind| !matches!(kind, Kind::Photo | Kind::Image))
}

/// The ballot, and whether a picture's embedding went into it.
fn observe(
    reading: &Reading,
    prototypes: Option<&Prototypes>,
    picture: Option<&[f32]>,
) -> (Ballot, bool) {
    let mut seen = Observations::default();
    format::observe(reading, &mut seen);
    wording::observe(reading, &mut seen);
    layout::observe(reading, &mut seen.general);
    let looks_like =
        prototypes.and_then(|prototypes| prototypes.observe(reading, picture, &mut seen));
    scene::observe(reading, looks_like, &mut seen);
    (seen.into_ballot(), looks_like.is_some())
}
