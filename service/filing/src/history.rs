//! What has been done to a folder.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use jiff::Timestamp;

use crate::{Error, Inbox, QUARANTINE, Result, journal::State};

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
    /// Whether it, or its undo, was interrupted.
    pub interrupted: bool,
}

/// A move that has not been undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filed {
    /// Its run.
    pub run: String,
    /// When that began.
    pub at: Timestamp,
    /// The file's old name.
    pub from: PathBuf,
    /// Where it went.
    pub to: PathBuf,
    /// Where it is now, which differs once it has been refiled.
    pub current: PathBuf,
    /// Whether something is still there.
    pub present: bool,
    /// The kind that it was filed as.
    pub category: Option<String>,
}

impl Inbox<'_> {
    /// The runs, newest first.
    pub fn runs(&self) -> Result<Vec<RunSummary>> {
        let counts = self.journal.standing_counts()?;
        let runs = self
            .journal
            .runs()?
            .into_iter()
            .rev()
            .map(|run| RunSummary {
                moved: counts.get(&run.id).copied().unwrap_or(0),
                interrupted: run.state != State::Done,
                at: run.at,
                run: run.name,
            });
        Ok(runs.collect())
    }

    /// The latest `limit` moves that have not been undone, newest first.
    pub fn recent(&self, limit: usize) -> Result<Vec<Filed>> {
        let runs: HashMap<_, _> = self
            .journal
            .runs()?
            .into_iter()
            .map(|run| (run.id, run))
            .collect();
        let moves = self.journal.latest(limit)?.into_iter();
        let refilings = self.journal.refilings()?;
        moves
            .map(|moved| {
                let onward = refilings.iter().filter(|later| later.id > moved.id);
                let current = onward
                    .fold(&moved.target, |place, later| {
                        if later.source == *place {
                            &later.target
                        } else {
                            place
                        }
                    })
                    .clone();
                Ok(Filed {
                    run: runs[&moved.run].name.clone(),
                    at: runs[&moved.run].at,
                    present: matches!(self.disk.look(&current), Ok(Some(_))),
                    current,
                    category: moved.item()?.and_then(|item| item.category),
                    from: moved.source,
                    to: moved.target,
                })
            })
            .collect()
    }

    /// The name that the file at `path` had before dz first moved it.
    pub fn original_name(&self, path: &Path) -> Result<PathBuf> {
        let moves = self.journal.moved(None)?;
        let first = moves.iter().rev().fold(path, |place, moved| {
            if moved.target == place {
                &moved.source
            } else {
                place
            }
        });
        Ok(first.file_name().unwrap_or_default().into())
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

    /// The number of files in quarantine.
    pub fn quarantined(&self) -> Result<usize> {
        Ok(self
            .disk
            .list(QUARANTINE.as_ref())
            .map_err(Error::disk(self.root.join(QUARANTINE)))?
            .len())
    }

    /// Whether it was filed before with a journal that is not this one.
    pub fn has_lost_history(&self) -> Result<bool> {
        self.journal.has_lost_history()
    }
}
