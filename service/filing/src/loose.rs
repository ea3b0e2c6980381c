//! A file at the top of the folder, as a scan finds it.

use std::path::{Path, PathBuf};

use dz_os::Stat;
use dz_types::{Hash, Place};
use jiff::Timestamp;

/// What can be told about a file without a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing is special about it.
    Ordinary,
    /// It is a download in progress.
    Partial,
    /// It is a download that stopped over 30 days ago.
    Abandoned,
    /// It has no bytes.
    Empty,
    /// It has the same bytes as this other file, which stays.
    Duplicate(Place),
    /// It cannot be moved now, for this reason.
    Immovable(String),
}

/// A file at the top of the folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loose {
    /// Its name.
    pub name: PathBuf,
    /// Its SHA-256, if it could be read.
    pub sha256: Option<Hash>,
    /// What it is like.
    pub condition: Condition,
    /// The first of the files that belong together with it, such as the two halves of a live photo.
    pub set: Option<PathBuf>,
    /// The file that it belongs with, if that was filed before it came.
    pub(crate) joins: Option<Place>,
    /// Whether the copy that stays is where dz would keep it.
    pub(crate) has_lasting_keeper: bool,
    pub(crate) stat: Stat,
}

impl Loose {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.stat.size.unsigned_abs()
    }

    /// When it was last modified.
    pub fn modified(&self) -> Timestamp {
        self.stat.modified_at()
    }

    /// The first file of its set, or else its own name.
    pub fn leader(&self) -> &Path {
        self.set.as_ref().unwrap_or(&self.name)
    }
}

/// Loose files that are filed together.
#[derive(Clone, Debug)]
pub struct Party {
    /// One file, or a set.
    pub names: Vec<PathBuf>,
    /// Whether another program is still at work on one of them, or on one that is to come.
    pub is_in_use: bool,
}
