//! The folder of downloaded models.

use std::{
    fs::{self, File},
    path::PathBuf,
    time::Duration,
};

use crate::{
    Error, Model,
    catalogue::Part,
    download::{download, matches_pin},
};

/// How long a failed download is left alone, so that every command does not wait for it again.
const REST_AFTER_REFUSAL: Duration = Duration::from_secs(15 * 60);
const REST_AFTER_PASSING_TROUBLE: Duration = Duration::from_secs(60);

/// A folder of models, and the hub that fills it.
#[derive(Clone, Debug)]
pub struct Shelf {
    root: PathBuf,
    endpoint: String,
}

impl Shelf {
    /// The shelf at `root`, filled from `endpoint`, or else from huggingface.co.
    pub fn new(root: PathBuf, endpoint: Option<&str>) -> Self {
        let endpoint = endpoint
            .unwrap_or("https://huggingface.co")
            .trim_end_matches('/')
            .into();
        Self { root, endpoint }
    }

    /// Where the files of `model` are, or will be.
    pub fn folder(&self, model: &Model) -> PathBuf {
        self.root.join(model.folder)
    }

    /// Whether all files of `model` are there, at their full size.
    pub fn has(&self, model: &Model) -> bool {
        model.parts.iter().all(|part| self.has_part(model, part))
    }

    /// Whether `model` is missing, and the last try to download it failed.
    pub fn is_out_of_reach(&self, model: &Model) -> bool {
        !self.has(model) && self.failure_note(model).exists()
    }

    /// Whether all files of `model` have their pinned hashes. Reads them whole.
    pub fn is_intact(&self, model: &Model) -> bool {
        model
            .parts
            .iter()
            .all(|part| matches_pin(&self.folder(model).join(part.name), part))
    }

    /// The folder of `model`, downloading what is missing unless that failed a short while ago.
    /// `progress` hears how many of [`Model::bytes`] are there.
    pub fn get(&self, model: &Model, progress: &mut dyn FnMut(u64)) -> Result<PathBuf, Error> {
        if !self.has(model) {
            if let Some(reason) = self.recent_failure(model) {
                return Err(Error::FailedRecently(reason));
            }
            self.fill(model, &|part| self.has_part(model, part), progress)?;
        }
        Ok(self.folder(model))
    }

    /// Downloads every file of `model` that is missing or damaged, whatever failed before.
    pub fn repair(&self, model: &Model, progress: &mut dyn FnMut(u64)) -> Result<(), Error> {
        if self.is_intact(model) {
            return Ok(());
        }
        self.fill(
            model,
            &|part| matches_pin(&self.folder(model).join(part.name), part),
            progress,
        )
    }

    fn fill(
        &self,
        model: &Model,
        is_good: &dyn Fn(&Part) -> bool,
        progress: &mut dyn FnMut(u64),
    ) -> Result<(), Error> {
        let folder = self.folder(model);
        fs::create_dir_all(&folder).map_err(Error::disk(&folder))?;
        // Two processes must not append to the same partial file.
        let lock_path = folder.join("download.lock");
        let lock = File::create(&lock_path).map_err(Error::disk(&lock_path))?;
        lock.lock().map_err(Error::disk(&lock_path))?;

        let mut done = 0;
        let outcome: Result<(), Error> = model.parts.iter().try_for_each(|part| {
            if !is_good(part) {
                let target = folder.join(part.name);
                fs::create_dir_all(target.parent().unwrap_or(&folder))
                    .map_err(Error::disk(&target))?;
                download(&self.endpoint, part, &target, &mut |bytes| {
                    progress(done + bytes)
                })?;
            }
            done += part.bytes;
            Ok(())
        });
        // The note only saves time, so failing to write or remove it changes nothing.
        let _ = match &outcome {
            Ok(()) => fs::remove_file(self.failure_note(model)),
            Err(error) => {
                let rest = error.patience().map_or(REST_AFTER_REFUSAL, |asked| {
                    asked.clamp(REST_AFTER_PASSING_TROUBLE, REST_AFTER_REFUSAL)
                });
                fs::write(
                    self.failure_note(model),
                    format!("{}\n{}\n{error}", self.endpoint, rest.as_secs()),
                )
            }
        };
        outcome
    }

    fn has_part(&self, model: &Model, part: &Part) -> bool {
        fs::metadata(self.folder(model).join(part.name)).is_ok_and(|file| file.len() == part.bytes)
    }

    fn failure_note(&self, model: &Model) -> PathBuf {
        self.folder(model).join(format!("{}.failed", model.name))
    }

    fn recent_failure(&self, model: &Model) -> Option<String> {
        let path = self.failure_note(model);
        let age = fs::metadata(&path).ok()?.modified().ok()?.elapsed().ok()?;
        let note = fs::read_to_string(path).ok()?;
        let (endpoint, note) = note.split_once('\n')?;
        let (seconds, reason) = note.split_once('\n')?;
        (age.as_secs() < seconds.parse().ok()? && endpoint == self.endpoint).then(|| reason.into())
    }
}

#[cfg(test)]
mod tests;
