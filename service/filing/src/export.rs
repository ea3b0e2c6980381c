//! Adds a new file to the folder.

use std::path::{Path, PathBuf};

use rustix::fs::OFlags;

use crate::{Error, Inbox, Result, names, targets::Targets};

impl Inbox<'_> {
    /// Writes `bytes` at `path` in the folder, or under the next free number. Gives the path used.
    pub fn export(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let mut targets = Targets::new(&self.disk);
        let folder = targets.folder(path.parent().unwrap_or(Path::new("")));
        let (stem, extension) = names::split(path);
        let path = targets.claim(&folder, &stem, &extension);
        self.disk
            .write(&path, bytes, OFlags::EXCL)
            .map_err(Error::disk(self.root.join(&path)))?;
        Ok(path)
    }
}
