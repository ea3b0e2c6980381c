//! Makes a corrected kind stick: to the same content always, and to files much like it.

use std::{collections::HashMap, path::Path};

use dz_classify::{Classification, Kind, Subject, VendorKey, classify_as};
use dz_filing::{Amendment, Correction};
use dz_index::Hash;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, item::Item, pipeline::Pipeline};

pub(crate) const ENGINE: &str = "correction";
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
pub(crate) struct Precedent {
    pub(crate) correction: Correction,
    likeness: Likeness,
    vendor: Option<VendorKey>,
    is_built_in: bool,
}

/// All the user's corrections.
pub(crate) struct Precedents {
    all: Vec<Precedent>,
    by_content: HashMap<Hash, usize>,
}

impl Precedent {
    fn new(correction: Correction, likeness: Likeness) -> Self {
        Self {
            vendor: likeness.vendor.as_deref().map(VendorKey::of),
            is_built_in: correction.kind.parse::<Kind>().is_ok(),
            correction,
            likeness,
        }
    }

    /// Whether its kind exists where `item` lies.
    fn applies_to(&self, item: &Item) -> bool {
        let mut kinds = item
            .guidance
            .iter()
            .flat_map(|guidance| guidance.rules.kinds());
        self.is_built_in || kinds.any(|kind| kind == self.correction.kind)
    }

    pub(crate) fn apply(&self, subject: &Subject, is_same_content: bool) -> Classification {
        let Correction { id, name, kind, .. } = &self.correction;
        let relation = if is_same_content {
            "the same content"
        } else {
            "a file much like it"
        };
        classify_as(
            subject,
            kind,
            ENGINE,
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
        let cosine = pair.map_or(SAME_VENDOR, |(a, b)| dot(a, b));
        (cosine >= needed).then_some(cosine)
    }
}

/// In lanes, which the compiler turns into vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.chunks(lanes.len()).zip(b.chunks(lanes.len())) {
        lanes
            .iter_mut()
            .zip(a.iter().zip(b))
            .for_each(|(sum, (a, b))| *sum += a * b);
    }
    lanes.iter().sum()
}

impl Precedents {
    pub(crate) fn of_same_content(&self, item: &Item) -> Option<&Precedent> {
        let precedent = &self.all[*self.by_content.get(&item.hash?)?];
        precedent.applies_to(item).then_some(precedent)
    }

    /// The corrected file that this one is most like, if it is enough like any.
    pub(crate) fn nearest(
        &self,
        item: &Item,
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
            .filter(|(_, precedent)| precedent.applies_to(item))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, precedent)| precedent)
    }
}

impl Pipeline<'_> {
    pub(crate) fn precedents(&self) -> &Precedents {
        self.precedents.get_or_init(|| {
            let corrections = self.engine.corrections().map_err(|error| {
                self.engine
                    .note(format!("Going on without your corrections: {error}."))
            });
            let model = self.index.model().ok().flatten();
            let all = corrections.unwrap_or_default().into_iter();
            let all: Vec<_> = all
                .map(|correction| self.precedent(correction, model.as_deref()))
                .collect();
            let contents = all
                .iter()
                .zip(0..)
                .filter_map(|(it, at)| Some((it.correction.content.parse().ok()?, at)));
            Precedents {
                by_content: contents.collect(),
                all,
            }
        })
    }

    /// After a change of embedder, the vectors of the corrected content come from the index.
    fn precedent(&self, correction: Correction, model: Option<&str>) -> Precedent {
        let mut likeness: Likeness = serde_json::from_str(&correction.likeness).unwrap_or_default();
        if model.is_some() && likeness.model.as_deref() != model {
            let stored = |part| {
                self.index
                    .vector(&correction.content.parse().ok()?, part)
                    .ok()?
            };
            (likeness.text, likeness.picture) = (
                stored(dz_index::Part::Passage(0)),
                stored(dz_index::Part::Picture),
            );
        }
        Precedent::new(correction, likeness)
    }

    pub(crate) fn remember(
        &self,
        item: &Item,
        kind: &str,
        name: &Path,
    ) -> Result<(Precedent, Amendment)> {
        let Some(hash) = item.hash else {
            let cause = item
                .record
                .problem
                .iter()
                .chain(&item.record.content.notes)
                .next();
            return Err(Error::Invalid(format!(
                "{} cannot be corrected: {}",
                item.path.display(),
                cause.map_or("", |cause| cause.trim_end_matches('.'))
            )));
        };
        let model = self.index.model()?;
        let likeness = self.with_subject(item, |subject, prototypes| {
            let answer = dz_classify::classify(subject, prototypes);
            let (text, picture) = (
                subject.text_vector.map(Vec::from),
                subject.picture_vector.map(Vec::from),
            );
            Likeness {
                kind: Some(answer.category),
                vendor: answer.vendor,
                model: model.filter(|_| prototypes.is_some()),
                text,
                picture,
            }
        })?;
        let mut correction = Correction::default();
        (correction.content, correction.name, correction.kind) =
            (hash.to_string(), name.into(), kind.into());
        correction.likeness = serde_json::to_string(&likeness).expect("a likeness is plain data");
        let amendment = correction.save(&self.engine.settings.home)?;
        Ok((Precedent::new(correction, likeness), amendment))
    }
}
