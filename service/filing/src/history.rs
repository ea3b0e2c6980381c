//! What has been done to a folder.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use crate::{
    Effort, Inbox, Result, Stay,
    journal::{Run, State},
    whereabouts::Finder,
};

/// One run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunSummary {
    /// Names it in `dz undo --run`.
    pub run: String,
    /// When it began.
    pub at: Timestamp,
    /// Its files that have not been put back.
    pub moved: usize,
    /// Those that have.
    pub returned: usize,
    /// Those that the user sent from the quarantine to the trash.
    pub trashed: usize,
    /// Whether it, or its undo, was interrupted.
    pub interrupted: bool,
}

/// A move that has not been undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filed {
    /// Names it in [`Undo::move_id`](crate::Undo::move_id).
    pub id: i64,
    /// Its run.
    pub run: String,
    /// When that began.
    pub at: Timestamp,
    /// The file's old name.
    pub from: PathBuf,
    /// Where it went.
    pub to: PathBuf,
    /// Where it is now, or was last seen. That differs once it has been refiled or renamed.
    pub current: PathBuf,
    /// Whether it is still there.
    pub present: bool,
    /// The kind that it was filed as.
    pub category: Option<String>,
    /// The old name of the first file of the set that it moved with.
    pub set: Option<PathBuf>,
    /// Whether undoing it withdraws a correction.
    pub is_correction: bool,
    /// Whether an earlier move, which still stands, filed it first.
    pub is_refiling: bool,
}

impl Inbox<'_> {
    /// The runs, newest first.
    pub fn runs(&self) -> Result<Vec<RunSummary>> {
        let runs = self.journal.runs()?.into_iter().rev();
        runs.map(|run| self.summary(run)).collect()
    }

    /// The latest run that has files to put back.
    pub fn last_run(&self) -> Result<Option<RunSummary>> {
        self.last_run_before(i64::MAX)
    }

    pub(crate) fn last_run_before(&self, mut before: i64) -> Result<Option<RunSummary>> {
        while let Some(run) = self.journal.last_undoable(before)? {
            before = run.id;
            let summary = self.summary(run)?;
            if summary.moved > 0 {
                return Ok(Some(summary));
            }
        }
        Ok(None)
    }

    fn summary(&self, run: Run) -> Result<RunSummary> {
        let tally = self.journal.tally(&run)?;
        Ok(RunSummary {
            moved: tally.standing,
            returned: tally.returned,
            trashed: tally.trashed,
            interrupted: run.state != State::Done,
            at: run.at,
            run: run.name,
        })
    }

    /// The files that the run called `name` could not move.
    pub fn failures_of(&self, name: &str) -> Result<Vec<Stay>> {
        let failed = self
            .journal
            .run_named(name)?
            .map(|run| self.journal.failed(&run))
            .transpose()?;
        let failed = failed.into_iter().flatten();
        Ok(failed
            .map(|moved| Stay::new(&moved.source, moved.error.unwrap_or_default()))
            .collect())
    }

    /// The latest `limit` moves that have not been undone, newest first.
    pub fn recent(&self, limit: usize, effort: Effort) -> Result<Vec<Filed>> {
        let (mut finder, mut runs, mut recent) =
            (Finder::new(self, effort), HashMap::new(), Vec::new());
        for moved in self.journal.latest(limit)? {
            let run = match runs.entry(moved.run) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.journal.run(moved.run)?),
            };
            let ((found, current), item) = (finder.find(&moved)?, moved.item()?);
            recent.push(Filed {
                id: moved.id,
                run: run.name.clone(),
                at: run.at,
                present: found.is_some(),
                current,
                is_correction: item.as_ref().is_some_and(|item| item.amendment.is_some()),
                is_refiling: moved.origin != moved.id,
                set: item.as_ref().and_then(|item| item.set.clone()),
                category: item.and_then(|item| item.category),
                from: moved.source,
                to: moved.target,
            });
        }
        finder.remember()?;
        Ok(recent)
    }

    /// The name that the file at `path` had before dz first moved it, unless the user has renamed it since.
    pub fn original_name(&self, path: &Path) -> Result<PathBuf> {
        let last = self
            .last_move_of(path)?
            .filter(|last| last.target.file_name() == path.file_name());
        let first = last
            .map(|last| self.journal.standing_move(last.origin))
            .transpose()?
            .flatten();
        let name = first
            .as_ref()
            .map_or(path, |first| &first.source)
            .file_name();
        Ok(name.unwrap_or_default().into())
    }

    /// The follow-ups that are still there and have not been dismissed, oldest first.
    pub fn follow_ups(&self) -> Result<Vec<PathBuf>> {
        let files = self
            .journal
            .follow_ups()?
            .into_iter()
            .map(|follow_up| follow_up.target);
        Ok(files
            .filter(|file| matches!(self.disk.look(file), Ok(Some(_))))
            .collect())
    }

    /// Stops listing a follow-up. Its file stays.
    pub fn dismiss(&self, file: &Path) -> Result<()> {
        self.journal
            .follow_ups()?
            .iter()
            .filter(|follow_up| follow_up.target == file)
            .try_for_each(|follow_up| self.journal.dismiss(follow_up))
    }

    /// Whether it was filed before with a journal that is not this one.
    pub fn has_lost_history(&self) -> Result<bool> {
        self.journal.has_lost_history()
    }
}
