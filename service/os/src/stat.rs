//! What a name stands for, without opening it.

use std::{fs::Metadata, os::unix::fs::MetadataExt, path::Path, time::Duration};

use jiff::Timestamp;
use rustix::fs as sys;

use crate::Serial;

/// macOS's `SF_DATALESS`.
const IN_THE_CLOUD: u32 = 0x4000_0000;

/// What sort of entry it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a socket or a device.
    Special,
}

impl From<sys::FileType> for FileType {
    fn from(file_type: sys::FileType) -> Self {
        match file_type {
            sys::FileType::RegularFile => Self::File,
            sys::FileType::Directory => Self::Folder,
            sys::FileType::Symlink => Self::Link,
            _ => Self::Special,
        }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stat {
    /// What sort of entry.
    pub file_type: FileType,
    /// Which one.
    pub serial: Serial,
    /// Its size in bytes.
    pub size: i64,
    /// When its content last changed, in nanoseconds since 1970.
    pub modified: i64,
    /// When anything about it last changed, likewise. No program can set this.
    pub changed: i64,
    /// Whether it may be run.
    pub is_executable: bool,
    /// Whether its content is in the cloud only, so that opening it would download it.
    pub is_placeholder: bool,
}

fn nanoseconds(seconds: i64, rest: i64) -> i64 {
    seconds.saturating_mul(1_000_000_000).saturating_add(rest)
}

fn timestamp(nanoseconds: i64) -> Timestamp {
    Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default()
}

#[allow(
    clippy::unnecessary_cast,
    reason = "the fields' types differ between systems"
)]
impl Stat {
    /// That of the file with this metadata.
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(target_os = "macos")]
        let flags = std::os::macos::fs::MetadataExt::st_flags(metadata);
        #[cfg(not(target_os = "macos"))]
        let flags = 0;
        Self {
            file_type: sys::FileType::from_raw_mode(metadata.mode() as sys::RawMode).into(),
            serial: Serial::from_inode(metadata.ino()),
            size: metadata.len().cast_signed(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
            is_executable: metadata.mode() & 0o111 != 0,
            is_placeholder: flags & IN_THE_CLOUD != 0,
        }
    }

    pub(crate) fn from_raw(stat: sys::Stat) -> Self {
        #[cfg(target_os = "macos")]
        let flags = stat.st_flags;
        #[cfg(not(target_os = "macos"))]
        let flags = 0;
        Self {
            file_type: sys::FileType::from_raw_mode(stat.st_mode).into(),
            serial: Serial::from_inode(stat.st_ino as u64),
            size: stat.st_size as i64,
            modified: nanoseconds(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanoseconds(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            is_executable: stat.st_mode & 0o111 != 0,
            is_placeholder: flags & IN_THE_CLOUD != 0,
        }
    }

    /// [`Self::modified`] as a time.
    pub fn modified_at(&self) -> Timestamp {
        timestamp(self.modified)
    }

    /// Whether it is the same file with the same content. Moving a hard link to it does not count.
    pub fn is_as(&self, earlier: &Self) -> bool {
        let essence = |stat: &Self| (stat.serial, stat.size, stat.modified, stat.is_executable);
        essence(self) == essence(earlier)
    }
}

/// How long the file at `path` has been as it is, by its own clock; no time at all if that is not known.
pub fn changed_ago(path: &Path) -> Duration {
    let since = |metadata: Metadata| {
        Timestamp::now().duration_since(timestamp(Stat::of(&metadata).changed))
    };
    path.symlink_metadata()
        .ok()
        .and_then(|metadata| since(metadata).try_into().ok())
        .unwrap_or_default()
}
