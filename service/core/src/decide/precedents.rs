//! Makes a corrected kind stick: to the same content always, and to files much like it.

use std::collections::HashMap;

use dz_classify::{Classification, Subject, VendorKey, classify_as};
use dz_filing::{Aspect, Correction};
use dz_index::Part;
use dz_types::{AnyKind, Decider, Hash, Kind};
use ndarray::aview1;
use serde::{Deserialize, Serialize};

use super::guidance::Guidance;
use crate::ingest::{Item, Store};

/// The cosine from which a file follows a corrected one from the same vendor.
const SAME_VENDOR: f32 = 0.7;
/// The cosine from which it follows when nothing tells who either is from.
const UNKNOWN_VENDOR: f32 = 0.91;
/// The cosine from which a vendor that reads differently is taken for a misreading.
const OTHER_VENDOR: f32 = 0.975;

/// What similar files are known by. It is stored, so it only ever gains fields.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Likeness {
    /// The kind that the built-in engine gave.
    kind: Option<Kind>,
    vendor: Option<String>,
    /// The embedder that made the vectors.
    model: Option<String>,
    text: Option<Vec<f32>>,
    picture: Option<Vec<f32>>,
}

/// A correction, ready to be compared with.
pub(super) struct Precedent {
    correction: Correction,
    kind: AnyKind,
    likeness: Likeness,
    vendor: Option<VendorKey>,
}

/// All the user's corrections of kinds.
pub(super) struct Precedents {
    all: Vec<Precedent>,
    by_content: HashMap<Hash, usize>,
}

impl Precedent {
    /// After a change of embedder, the vectors of the corrected content come from the index.
    fn new(store: &Store, correction: Correction, model: Option<&str>) -> Self {
        let mut likeness: Likeness = serde_json::from_str(&correction.likeness).unwrap_or_default();
        if model.is_some() && likeness.model.as_deref() != model {
            let stored = |part| store.index.vectors().get(&correction.content, part).ok()?;
            (likeness.text, likeness.picture) = (stored(Part::Passage(0)), stored(Part::Picture));
        }
        Self {
            vendor: likeness.vendor.as_deref().map(VendorKey::of),
            kind: correction.value.as_str().into(),
            correction,
            likeness,
        }
    }

    /// Whether its kind exists under `guidance`.
    fn applies(&self, guidance: Option<&Guidance>) -> bool {
        let (kind, mut kinds) = (
            &self.kind,
            guidance
                .into_iter()
                .flat_map(|guidance| guidance.rules.kinds()),
        );
        kind.built_in().is_some() || kinds.any(|known| known == kind)
    }

    pub(super) fn apply(&self, subject: &Subject, is_same_content: bool) -> Classification {
        let (Correction { id, name, .. }, kind) = (&self.correction, &self.kind);
        let relation = if is_same_content {
            "the same content"
        } else {
            "a file much like it"
        };
        classify_as(
            subject,
            kind,
            Decider::Correction,
            &format!(
                "correction {id}: you said that {}, {relation}, is of the kind {kind}",
                name.display()
            ),
        )
    }

    /// The cosine with a file, if that is enough for the file to follow.
    fn cosine_if_near(
        &self,
        subject: &Subject,
        answer: &Classification,
        vendor: Option<&VendorKey>,
    ) -> Option<f32> {
        let Likeness {
            kind,
            text,
            picture,
            ..
        } = &self.likeness;
        let is_same_kind = *kind == Some(answer.category);
        let needed = match vendor
            .zip(self.vendor.as_ref())
            .map(|(own, other)| own.is_like(other))
        {
            Some(true) if is_same_kind => SAME_VENDOR,
            Some(true) => UNKNOWN_VENDOR,
            None if is_same_kind => UNKNOWN_VENDOR,
            _ => OTHER_VENDOR,
        };
        let pair = match (subject.text_vector, text) {
            (None, None) => subject.picture_vector.zip(picture.as_deref()),
            (own, other) => own.zip(other.as_deref()),
        };
        // With no vectors to compare, the same sort of paper from the same vendor must do.
        let cosine = pair
            .filter(|(a, b)| a.len() == b.len())
            .map_or(SAME_VENDOR, |(a, b)| aview1(a).dot(&aview1(b)));
        (cosine >= needed).then_some(cosine)
    }
}

/// What files like `subject` are to be known by, as it is stored. `model` made its vectors.
pub(super) fn likeness(subject: &Subject, scored: Classification, model: Option<String>) -> String {
    let (text, picture) = (
        subject.text_vector.map(Vec::from),
        subject.picture_vector.map(Vec::from),
    );
    let likeness = Likeness {
        kind: Some(scored.category),
        vendor: scored.vendor,
        model,
        text,
        picture,
    };
    serde_json::to_string(&likeness).expect("a likeness is plain data")
}

impl Precedents {
    pub(super) fn among(store: &Store, corrections: &[Correction]) -> Self {
        let model = store.index.vectors().model().ok().flatten();
        let all = corrections
            .iter()
            .filter(|it| it.aspect == Aspect::Kind)
            .cloned();
        let all: Vec<_> = all
            .map(|correction| Precedent::new(store, correction, model.as_deref()))
            .collect();
        Self {
            by_content: all
                .iter()
                .map(|it| it.correction.content)
                .zip(0..)
                .collect(),
            all,
        }
    }

    pub(super) fn of_same_content(
        &self,
        item: &Item,
        guidance: Option<&Guidance>,
    ) -> Option<&Precedent> {
        let precedent = &self.all[*self.by_content.get(&item.hash?)?];
        precedent.applies(guidance).then_some(precedent)
    }

    /// The corrected file that this one is most like, if it is enough like any.
    pub(super) fn nearest(
        &self,
        guidance: Option<&Guidance>,
        subject: &Subject,
        answer: &Classification,
    ) -> Option<&Precedent> {
        let vendor = answer
            .vendor
            .as_deref()
            .filter(|_| !self.all.is_empty())
            .map(VendorKey::of);
        let near = self.all.iter().filter_map(|precedent| {
            Some((
                precedent.cosine_if_near(subject, answer, vendor.as_ref())?,
                precedent,
            ))
        });
        let nearest = near
            .filter(|(_, precedent)| precedent.applies(guidance))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, precedent)| precedent)
    }
}
