//! The weights that signals have given so far.

use crate::Reason;
use dz_types::Kind;

#[derive(Default)]
pub(super) struct Tally(pub(super) Vec<Reason>);

impl Tally {
    pub(super) fn add(&mut self, kind: Kind, weight: f32, detail: impl Into<String>) {
        if weight != 0.0 {
            self.0.push(Reason {
                kind,
                weight,
                detail: detail.into(),
            });
        }
    }

    pub(super) fn add_each(&mut self, weights: &[(Kind, f32)], detail: &str) {
        for &(kind, weight) in weights {
            self.add(kind, weight, detail);
        }
    }

    pub(super) fn score(&self, kind: Kind) -> f32 {
        self.0
            .iter()
            .filter(|reason| reason.kind == kind)
            .fold(0.0, |sum, reason| sum + reason.weight)
    }
}
