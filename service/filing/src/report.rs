//! What a run or an undo did.

use std::{io, path::PathBuf};

use dz_types::Place;
use jiff::Timestamp;

use crate::journal::Move;

pub(crate) const EDITED: &str = "it was edited since it was filed";
pub(crate) const UNCHECKED: &str =
    "its move was imported with no hash, and it may have been edited since";
pub(crate) const IGNORED: &str = "it is now matched by .dropzoneignore";
pub(crate) const GONE: &str = "it is no longer there";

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
    /// One for this `reason`.
    pub fn new(file: impl Into<Place>, reason: impl Into<String>) -> Self {
        Self {
            file: file.into().to_path(),
            reason: reason.into(),
        }
    }

    /// Whether [`Undo::edited`](crate::Undo::edited) would take it.
    pub fn is_edited(&self) -> bool {
        [EDITED, UNCHECKED].contains(&self.reason.as_str())
    }
}

impl Report {
    /// `filed` is where the file of `moved` is, or was, while it is filed.
    pub(crate) fn add(&mut self, moved: &Move, filed: &Place, result: Result<(), String>) {
        let is_follow_up = moved.follows.is_some();
        match result {
            Ok(()) if is_follow_up => self.follow_ups.push(filed.to_path()),
            Ok(()) => self.moves.push((moved.source.to_path(), filed.to_path())),
            Err(reason) if self.is_undo || is_follow_up => {
                self.failures.push(Stay::new(filed, reason))
            }
            Err(reason) => self.failures.push(Stay::new(&moved.source, reason)),
        }
    }
}

pub(crate) fn unreadable(error: io::Error) -> String {
    format!("it cannot be read: {error}")
}
