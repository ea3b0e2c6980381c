//! Records that a file is of another kind, and files it as one.

use std::path::{Path, PathBuf};

use dz_filing::{Correction, Effort, Report};

use crate::{
    Engine, Error, Result,
    guidance::{Guidance, kind_in},
    proposal::propose,
};

/// What a correction did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Corrected {
    /// What is remembered.
    pub correction: Correction,
    /// The moves of the file and its set, or why they stay.
    pub report: Report,
}

impl Engine {
    /// Remembers that the file at `path` in `folder` is a `kind`, and files it as one. Of a set, that
    /// is said of its first file.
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
        let path = &inbox.leader_of(path)?;
        let (root, original_name) = (inbox.path().to_owned(), inbox.original_name(path)?);
        // The models may take a while, and others should not wait for the folder meanwhile.
        drop(inbox);

        let (correction, amendment, proposal) = self.with_pipeline(|pipeline| {
            pipeline.list_if_free(&pipeline.folder(&root)?)?;
            let mut reader = self.reader();
            let mut item = pipeline.read_loose(&mut reader, &root.join(path))?;
            item.name = original_name.to_string_lossy().into();
            pipeline.understand(&mut reader, &mut item)?;
            pipeline.sweep()?;
            let (precedent, amendment) = pipeline.remember(&item, &kind, &original_name)?;
            let answer =
                pipeline.with_subject(&item, |subject, _| precedent.apply(subject, true))?;
            Ok((precedent.correction, amendment, propose(&answer, &item)))
        })?;

        let inbox = self.inbox_for_moving(&root)?;
        let plan = inbox.plan_refiling(path, &proposal, &guidance.rules, Some(amendment))?;
        Ok(Corrected {
            correction,
            report: inbox.run(&plan.id, |_| true)?,
        })
    }

    /// The user's corrections, oldest first.
    pub fn corrections(&self) -> Result<Vec<Correction>> {
        Ok(Correction::all(&self.settings.home)?)
    }

    /// Forgets `correction`. No file moves.
    pub fn remove_correction(&self, correction: &Correction) -> Result<()> {
        Ok(correction.remove(&self.settings.home)?)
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
            let mut filed = self
                .inbox(usual)?
                .recent(usize::MAX, Effort::Once)?
                .into_iter();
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
