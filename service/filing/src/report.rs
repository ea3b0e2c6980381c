//! What a run or an undo did.

use std::path::{Path, PathBuf};

use crate::{RunSummary, journal::Move};

pub(crate) const EDITED: &str = "it was edited since it was filed";
pub(crate) const GONE: &str = "it is no longer there";

/// What a run or an undo did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The run, unless there was nothing to do.
    pub run: Option<String>,
    /// Whether files went back rather than forth.
    pub is_undo: bool,
    /// The files that moved, each with its loose name and its filed path.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// The follow-ups that were written, or taken back.
    pub follow_ups: Vec<PathBuf>,
    /// The files that were to move, and could not.
    pub failures: Vec<Stay>,
    /// The other files of the plan, which were not to move.
    pub stayed: Vec<Stay>,
    /// Sentences about what else happened.
    pub remarks: Vec<String>,
    /// The run before, if all the files of the one to undo are gone.
    pub earlier: Option<RunSummary>,
}

/// A file that was left alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stay {
    /// Where it is, or was.
    pub file: PathBuf,
    /// Why.
    pub reason: String,
}

impl Stay {
    pub(crate) fn new(file: &Path, reason: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            reason: reason.into(),
        }
    }

    /// Whether [`Undo::edited`](crate::Undo::edited) would take it.
    pub fn is_edited(&self) -> bool {
        self.reason == EDITED
    }
}

impl Report {
    /// `filed` is where the file of `moved` is, or was, while it is filed.
    pub(crate) fn add(&mut self, moved: &Move, filed: &Path, result: Result<(), String>) {
        let is_follow_up = moved.follows.is_some();
        match result {
            Ok(()) if is_follow_up => self.follow_ups.push(filed.into()),
            Ok(()) => self.moves.push((moved.source.clone(), filed.into())),
            Err(reason) if self.is_undo || is_follow_up => {
                self.failures.push(Stay::new(filed, reason))
            }
            Err(reason) => self.failures.push(Stay::new(&moved.source, reason)),
        }
    }
}
