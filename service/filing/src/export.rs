//! Adds a new file to the folder.

use std::path::{Path, PathBuf};

use rustix::fs::OFlags;

use crate::{
    Error, Inbox, Result,
    disk::{folder_of, lacks_safe_rename},
    names,
    targets::Targets,
};

impl Inbox<'_> {
    /// Writes `bytes` at `path` in the folder, or under the next free number. Gives the path used.
    /// The file is never seen there half-written.
    pub fn export(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let mut targets = Targets::new(&self.disk);
        let folder = targets.folder(folder_of(path));
        let (stem, extension) = names::split(path);
        let path = targets.claim(&folder, &stem, &extension);
        let draft = folder.join(format!(".dropzone-{:016x}", fastrand::u64(..)));
        let written = self.disk.write(&draft, bytes, OFlags::EXCL);
        let named = written.and_then(|()| match self.disk.rename(&draft, &path) {
            Err(error) if lacks_safe_rename(&error) => self.disk.link(&draft, &path),
            outcome => outcome,
        });
        // After a rename there is no draft left to remove.
        let _ = self.disk.unlink_own(&draft);
        named.map_err(Error::disk(self.root.join(&path)))?;
        Ok(path)
    }
}
