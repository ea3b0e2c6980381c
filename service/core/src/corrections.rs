//! Makes a corrected kind stick: to the same content always, and to files much like it.

use std::path::{Path, PathBuf};

use dz_classify::{Classification, Kind, Subject, classify_as};
use dz_filing::{Correction, Report};
use serde::{Deserialize, Serialize};

use crate::{
    Engine, Error, Result,
    guidance::{Guidance, kind_in},
    item::Item,
    pipeline::Pipeline,
    proposal::propose,
    stage,
};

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
    correction: Correction,
    likeness: Likeness,
}

impl Precedent {
    pub(crate) fn is_of(&self, item: &Item) -> bool {
        item.hash
            .is_some_and(|hash| hash.to_string() == self.correction.content)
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
    fn cosine_if_near(&self, subject: &Subject, answer: &Classification) -> Option<f32> {
        let Likeness {
            kind,
            vendor,
            text,
            picture,
            ..
        } = &self.likeness;
        let is_same_kind = *kind == Some(answer.category);
        let needed = match answer.has_vendor(vendor.as_deref()) {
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
        let cosine = pair.map_or(SAME_VENDOR, |(a, b)| {
            a.iter().zip(b).map(|(a, b)| a * b).sum()
        });
        (cosine >= needed).then_some(cosine)
    }
}

/// The corrected file that this one is most like, if it is enough like any.
pub(crate) fn nearest<'a>(
    precedents: &[&'a Precedent],
    subject: &Subject,
    answer: &Classification,
) -> Option<&'a Precedent> {
    let near = precedents
        .iter()
        .filter_map(|precedent| Some((precedent.cosine_if_near(subject, answer)?, *precedent)));
    near.max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, precedent)| precedent)
}

/// What a correction did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Corrected {
    /// What is remembered.
    pub correction: Correction,
    /// The file's move, if it made one.
    pub report: Report,
    /// Why it needed none, or could make none.
    pub stays: Option<String>,
}

impl Engine {
    /// Remembers that the file at `path` in `folder` is a `kind`, and files it as one.
    pub fn correct(
        &self,
        folder: &Path,
        path: &Path,
        kind: &str,
        force: bool,
    ) -> Result<Corrected> {
        let guidance = Guidance::strictly(folder)?;
        let kind = kind_in([&guidance.rules], kind)?;
        let inbox = self.inbox(folder)?;
        if !force {
            inbox.check_is_meant_for_filing()?;
        }
        let (root, original_name) = (inbox.path().to_owned(), inbox.original_name(path)?);
        // The models may take a while, and others should not wait for the folder meanwhile.
        drop(inbox);

        let (correction, proposal) = self.with_pipeline(|pipeline| {
            pipeline.list_if_free(&pipeline.folder(&root)?)?;
            let mut reader = self.reader();
            let mut item = pipeline.read_loose(&mut reader, &root.join(path))?;
            item.name = original_name.to_string_lossy().into();
            pipeline.understand(&mut reader, &mut item)?;
            let precedent = pipeline.remember(&item, &kind, &original_name)?;
            let answer =
                pipeline.with_subject(&item, |subject, _| precedent.apply(subject, true))?;
            Ok((precedent.correction, propose(&answer, &item.record)))
        })?;

        let inbox = self.inbox(&root)?;
        let plan = inbox.plan_refiling(path, &proposal, &guidance.rules)?;
        let stays = plan
            .items
            .iter()
            .find(|item| !item.is_ready())
            .map(|item| item.reason.clone());
        Ok(Corrected {
            correction,
            report: inbox.run(&plan.id, &|_| true)?,
            stays,
        })
    }

    /// The user's corrections, oldest first.
    pub fn corrections(&self) -> Result<Vec<Correction>> {
        Ok(Correction::all(&self.settings.home)?)
    }

    /// Forgets `correction`. No file moves.
    pub fn remove_correction(&self, correction: &Correction) -> Result<()> {
        correction.remove(&self.settings.home)?;
        self.with_pipeline(|pipeline| {
            Ok(pipeline.index.use_version(
                "corrections",
                &format!("without {}", correction.id),
                stage::CLASSIFY,
            )?)
        })
    }

    /// The folder that `file` is filed in, and its path within that. `file` may also be a path
    /// within `folder` or the default folder, or the old name of a file that was filed there.
    pub fn locate(&self, file: &Path, folder: Option<&Path>) -> Result<(PathBuf, PathBuf)> {
        let resolved = |file: &Path| {
            let file = std::path::absolute(file)
                .ok()
                .filter(|file| file.symlink_metadata().is_ok())?;
            Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
        };
        let named = folder
            .map(|folder| folder.canonicalize().map_err(Error::folder(folder)))
            .transpose()?;
        let usual = named
            .clone()
            .or_else(|| self.settings.inbox().ok()?.canonicalize().ok());
        let mut found = resolved(file).or_else(|| resolved(&usual.as_ref()?.join(file)));
        if let (None, Some(usual)) = (&found, &usual) {
            let mut filed = self.inbox(usual)?.recent(usize::MAX)?.into_iter();
            found = filed
                .find(|filed| filed.present && (filed.from == file || filed.to.ends_with(file)))
                .map(|filed| usual.join(filed.current));
        }
        let found =
            found.ok_or_else(|| Error::Invalid(format!("there is no file {}", file.display())))?;
        let marked = || {
            found
                .ancestors()
                .find(|above| above.join(".dropzone/id").is_file())
                .map(PathBuf::from)
        };
        let root = named
            .or_else(marked)
            .or(usual.filter(|usual| found.starts_with(usual)));
        let root = root.unwrap_or_else(|| found.parent().unwrap_or(&found).into());
        let path = found.strip_prefix(&root).map_err(|_| {
            Error::Invalid(format!("{} is not in {}", file.display(), root.display()))
        })?;
        Ok((root.clone(), path.into()))
    }
}

impl Pipeline<'_> {
    /// The corrections whose kinds exist where `item` lies.
    pub(crate) fn precedents(&self, item: &Item) -> Vec<&Precedent> {
        let all = self.precedents.get_or_init(|| {
            let corrections = self.engine.corrections().map_err(|error| {
                self.engine
                    .note(format!("Going on without your corrections: {error}."))
            });
            let model = self.index.model().ok().flatten();
            corrections
                .unwrap_or_default()
                .into_iter()
                .map(|correction| self.precedent(correction, model.as_deref()))
                .collect()
        });
        let is_custom = |kind: &str| {
            item.guidance
                .iter()
                .flat_map(|guidance| guidance.rules.kinds())
                .any(|custom| custom == kind)
        };
        all.iter()
            .filter(|Precedent { correction, .. }| {
                correction.kind.parse::<Kind>().is_ok() || is_custom(&correction.kind)
            })
            .collect()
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
        Precedent {
            correction,
            likeness,
        }
    }

    fn remember(&self, item: &Item, kind: &str, name: &Path) -> Result<Precedent> {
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
        correction.save(&self.engine.settings.home)?;
        self.index
            .use_version("corrections", &correction.id.to_string(), stage::CLASSIFY)?;
        Ok(Precedent {
            correction,
            likeness,
        })
    }
}
