//! Notices that the watched folder has been unmounted, or replaced by another.

use std::{fs, io, os::unix::fs::MetadataExt, path::Path, time::SystemTime};

use crate::{Error, Result};

/// What tells a folder from the next one at its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    device: u64,
    inode: u64,
    born: Option<SystemTime>,
    pub(super) is_mount_point: bool,
}

impl Place {
    /// An empty mount point is an error: it must not pass for a disk whose files were all deleted.
    pub(super) fn of(root: &Path, was_mount_point: bool) -> Result<Self> {
        let folder = fs::metadata(root).map_err(Error::folder(root))?;
        let above = root.parent().and_then(|above| fs::metadata(above).ok());
        let is_mount_point = above.is_some_and(|above| above.dev() != folder.dev());
        if was_mount_point && !is_mount_point {
            return Err(Error::folder(root)(io::Error::other(
                "its disk is not mounted",
            )));
        }
        Ok(Self {
            device: folder.dev(),
            inode: folder.ino(),
            born: folder.created().ok(),
            is_mount_point,
        })
    }
}
