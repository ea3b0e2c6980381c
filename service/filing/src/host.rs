//! What filing needs of the program around it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use dz_types::Result;

/// What filing tells while it works.
#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// A sentence for the user.
    Note(&'a str),
    /// So many files are done, out of so many.
    Progress(usize, usize),
}

/// What filing cannot see for itself. The paths that it gives are absolute.
pub trait Host {
    /// Hears what it tells.
    fn tell(&self, notice: Notice);
    /// Whether the file at `path` must be neither opened nor moved.
    fn is_ignored(&self, path: &Path) -> bool;
    /// Whether `folder` is one of dz's own, or lies in one.
    fn is_own(&self, folder: &Path) -> bool;
    /// The only folders that trees may lie in; `None` for any.
    fn reach(&self) -> Option<Vec<PathBuf>>;
    /// Every file below `root` that is neither hidden nor ignored, by its path from there, with its size.
    fn visible_files(&self, root: &Path) -> Result<Vec<(PathBuf, u64)>>;
    /// The names in `folder` that a program has open for writing.
    fn being_written(&self, folder: &Path) -> HashSet<PathBuf>;
}
