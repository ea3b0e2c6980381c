//! What the catalogue holds about one file.

use std::{fmt, fs, path::PathBuf};

use dz_os::Stat;
use dz_types::{AnyKind, Money};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::Row;

use crate::{Hash, catalogue::path_in};

/// Names a file in the index. It survives a rename, and is never given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(crate) i64);

impl fmt::Display for FileId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What tells, without opening a file, that it is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub(crate) size: i64,
    pub(crate) modified: i64,
    /// Catches an edit that kept the modification time, and a change of permissions.
    pub(crate) changed: i64,
    pub(crate) serial: i64,
    /// When the file came to be, or else when it last changed.
    pub(crate) born: i64,
}

impl Stamp {
    /// The stamp of a file with this metadata.
    pub fn of(metadata: &fs::Metadata) -> Self {
        let stat = Stat::of(metadata);
        let born = metadata
            .created()
            .ok()
            .and_then(|born| Timestamp::try_from(born).ok());
        let born = born.filter(|born| born.as_second() > 0);
        Self {
            size: stat.size,
            modified: stat.modified,
            changed: stat.changed,
            serial: stat.serial.short(),
            born: born.map_or(stat.changed, |born| born.as_nanosecond() as i64),
        }
    }

    /// Whether the file needs no second look. Some file systems renumber files on every mount.
    pub fn is_unchanged(&self, now: &Self) -> bool {
        (self.size, self.modified, self.changed) == (now.size, now.modified, now.changed)
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size.unsigned_abs()
    }

    /// When the file came into its folder.
    pub fn arrived(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.born.into()).unwrap_or_default()
    }

    /// The part of the stamp that a rename keeps.
    pub fn identity(&self) -> impl Eq + std::hash::Hash + use<> {
        (self.serial, self.size, self.modified)
    }

    /// The day of its modification time.
    pub fn modified_on(&self, zone: &TimeZone) -> Date {
        let moment = Timestamp::from_nanosecond(self.modified.into()).unwrap_or_default();
        zone.to_datetime(moment).date()
    }
}

/// A file in the catalogue.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Its id.
    pub id: FileId,
    /// Its path within its folder.
    pub path: PathBuf,
    /// Its stamp when it was last listed.
    pub stamp: Stamp,
    /// Its content, once it has been read.
    pub hash: Option<Hash>,
    /// The work that it still needs, as bits that the caller defines.
    pub pending: u32,
    /// Its kind.
    pub category: Option<AnyKind>,
    /// Its own date, as opposed to its modification time.
    pub date: Option<Date>,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// What it comes to.
    pub total: Option<Money>,
    /// Its document number.
    pub number: Option<String>,
    /// Whatever the caller keeps about a purchase, if it is the paper of one.
    pub paper: Option<String>,
    /// Words for what it is, which are searched beside its name and text.
    pub labels: String,
    /// The names that it had before, oldest first.
    pub former_names: Vec<String>,
}

impl File {
    /// What it shares with its copies, once it has been read. Empty files are no copies of each other.
    pub fn content(&self) -> Option<(Hash, u64)> {
        self.hash
            .zip(Some(self.stamp.size()).filter(|size| *size > 0))
    }

    pub(crate) const COLUMNS: &str = "id, path, size, modified, changed, inode, hash, pending, category, date, labels, former_names, vendor, total, currency, number, arrived, paper";

    pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: FileId(row.get(0)?),
            path: path_in(row, 1)?,
            stamp: Stamp {
                size: row.get(2)?,
                modified: row.get(3)?,
                changed: row.get(4)?,
                serial: row.get(5)?,
                born: row.get(16)?,
            },
            hash: row.get::<_, Option<_>>(6)?.map(Hash),
            pending: row.get(7)?,
            category: row.get::<_, Option<String>>(8)?.map(AnyKind::from),
            date: row
                .get::<_, Option<String>>(9)?
                .and_then(|date| date.parse().ok()),
            vendor: row.get(12)?,
            total: match row
                .get_ref(13)?
                .as_str_or_null()?
                .and_then(Money::from_decimal)
            {
                Some(amount) => Some(amount.in_currency(row.get(14)?)),
                None => None,
            },
            number: row.get(15)?,
            paper: row.get(17)?,
            labels: row.get(10)?,
            former_names: row
                .get_ref(11)?
                .as_str()?
                .split_terminator('/')
                .map(String::from)
                .collect(),
        })
    }
}

/// A difference between a folder and its list.
#[derive(Debug)]
#[non_exhaustive]
pub enum Change {
    /// A new file.
    Added(PathBuf, Stamp),
    /// A file whose stamp is new.
    Touched(FileId, Stamp),
    /// A file under a new path. Its old name stays searchable.
    Moved(FileId, PathBuf, Stamp),
    /// A file that is gone.
    Removed(FileId),
}
