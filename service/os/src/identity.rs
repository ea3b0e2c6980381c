//! What tells one file, or one folder, from every other. Other crates only compare and store these.

use std::{
    fmt,
    fs::{self, Metadata},
    io,
    num::ParseIntError,
    os::unix::fs::MetadataExt,
    path::Path,
    str::FromStr,
    time::SystemTime,
};

use jiff::Timestamp;

/// The number that a file system gives a file. A later file may get it again. It is stored as text,
/// since some systems need 128 bits for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Serial(i128);

impl Serial {
    pub(crate) fn from_inode(inode: u64) -> Self {
        Self(inode.cast_signed().into())
    }

    /// 64 bits of it, for where it is only a hint.
    pub fn short(self) -> i64 {
        self.0 as i64
    }
}

impl fmt::Display for Serial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Serial {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

/// A file keeps it through renames and edits, and no later file gets it. It is stored as this text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity(String);

impl Identity {
    fn new(metadata: &Metadata, born: Timestamp) -> Self {
        Self(format!(
            "{} {}",
            metadata.ino(),
            born.as_nanosecond().max(0)
        ))
    }

    /// That of a folder, whose modification time is no help.
    pub fn of_folder(metadata: &Metadata) -> Self {
        Self::new(metadata, timestamp(metadata.created()).unwrap_or_default())
    }

    /// One that no file has, to keep a record of this file's past apart from its present.
    pub fn former(&self) -> Self {
        Self(format!("{} before", self.0))
    }

    /// The text to store.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Identity {
    fn from(stored: String) -> Self {
        Self(stored)
    }
}

/// Which file it is, and since when.
#[derive(Clone, Debug)]
pub struct Birth {
    /// Which file.
    pub identity: Identity,
    /// When it was made, or last modified if the file system does not say.
    pub at: Timestamp,
}

impl Birth {
    /// That of the file with this metadata.
    pub fn of(metadata: &Metadata) -> Self {
        let at = timestamp(metadata.created())
            .or(timestamp(metadata.modified()))
            .unwrap_or_default();
        Self {
            identity: Identity::new(metadata, at),
            at,
        }
    }
}

fn timestamp(time: io::Result<SystemTime>) -> Option<Timestamp> {
    time.ok()?.try_into().ok()
}

/// A folder on its disk. It differs after a remount, so it is never stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    device: u64,
    identity: Identity,
    is_mount_point: bool,
}

impl Mount {
    /// That of the folder at `path`.
    pub fn of(path: &Path) -> io::Result<Self> {
        let folder = fs::metadata(path)?;
        let above = fs::metadata(path.join("..")).ok();
        Ok(Self {
            device: folder.dev(),
            identity: Identity::of_folder(&folder),
            is_mount_point: above.is_some_and(|above| above.dev() != folder.dev()),
        })
    }

    /// Whether the folder is the top of a disk.
    pub fn is_mount_point(&self) -> bool {
        self.is_mount_point
    }

    /// Whether both are one folder, perhaps reached by two paths.
    pub fn is_same_folder(&self, other: &Self) -> bool {
        (self.device, &self.identity) == (other.device, &other.identity)
    }
}
