//! The catalogue's list of each folder's files.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use dz_os::Stat;
use dz_types::{AnyKind, Money};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::{Row, params};

use crate::{
    Folder, Hash, Index, Result, Writer,
    store::{bytes, path_in, remove_folder},
};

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
    size: i64,
    modified: i64,
    /// Catches an edit that kept the modification time, and a change of permissions.
    changed: i64,
    serial: i64,
    /// When the file came to be, or else when it last changed.
    born: i64,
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

impl Index {
    /// The files of `folder`.
    pub fn files(&self, folder: &Folder) -> Result<Vec<File>> {
        let sql = format!(
            "SELECT {} FROM files INDEXED BY files_by_pending WHERE folder = ?",
            File::COLUMNS
        );
        let mut files = self.rows(&sql, [folder.id], File::from_row)?;
        // SQLite would copy every row to sort them.
        files.sort_by_key(|file| file.id);
        Ok(files)
    }

    /// The files of `folder` that have any of the `pending` bits, newest first.
    pub fn pending(&self, folder: &Folder, pending: u32) -> Result<Vec<File>> {
        // `pending > 0` lets SQLite pass over the finished files in its index.
        let sql = format!(
            "SELECT {} FROM files WHERE folder = ? AND pending > 0 AND pending & ? ORDER BY modified DESC",
            File::COLUMNS
        );
        self.rows(&sql, params![folder.id, pending], File::from_row)
    }

    /// Gives the `pending` bits to every file with this content, in any folder.
    pub fn mark_pending(&self, hash: &Hash, pending: u32) -> Result<()> {
        self.db().execute(
            "UPDATE files SET pending = pending | ? WHERE hash = ?",
            params![pending, hash.0],
        )?;
        Ok(())
    }

    /// Notes the content of a file that is listed but not yet read, so that the content is kept.
    /// Gives whether the file is listed with that content.
    pub fn claim(&self, folder: &Folder, path: &Path, hash: &Hash) -> Result<bool> {
        let sql = "UPDATE files SET hash = ?1 WHERE folder = ?2 AND path = ?3 AND (hash IS NULL OR hash = ?1)";
        Ok(self
            .db()
            .prepare_cached(sql)?
            .execute(params![hash.0, folder.id, bytes(path)])?
            > 0)
    }

    /// The file of `folder` that has this id, as [`FileId`] displays it.
    pub fn file_by_id(&self, folder: &Folder, id: &str) -> Result<Option<File>> {
        let sql = format!(
            "SELECT {} FROM files WHERE folder = ? AND id = ?",
            File::COLUMNS
        );
        Ok(self
            .rows(
                &sql,
                params![folder.id, id.parse::<i64>().ok()],
                File::from_row,
            )?
            .pop())
    }

    /// The file at `path` in `folder`.
    pub fn file_at(&self, folder: &Folder, path: &Path) -> Result<Option<File>> {
        let sql = format!(
            "SELECT {} FROM files WHERE folder = ? AND path = ?",
            File::COLUMNS
        );
        Ok(self
            .rows(&sql, params![folder.id, bytes(path)], File::from_row)?
            .pop())
    }

    /// The files of `folder` that have this content.
    pub fn files_with(&self, folder: &Folder, hash: &Hash) -> Result<Vec<File>> {
        let sql = format!(
            "SELECT {} FROM files INDEXED BY files_by_hash WHERE folder = ? AND hash = ?",
            File::COLUMNS
        );
        self.rows(&sql, params![folder.id, hash.0], File::from_row)
    }

    /// The number of files of `folder`, and of those that have any of the `pending` bits.
    pub fn count(&self, folder: &Folder, pending: u32) -> Result<(usize, usize)> {
        let sql = "SELECT count(*), count(nullif(pending & ?, 0)) FROM files WHERE folder = ?";
        let read = |row: &Row| {
            Ok((
                row.get::<_, u32>(0)? as usize,
                row.get::<_, u32>(1)? as usize,
            ))
        };
        Ok(self
            .db()
            .prepare_cached(sql)?
            .query_row(params![pending, folder.id], read)?)
    }

    pub(crate) fn file(&self, id: FileId) -> Result<Option<File>> {
        let sql = format!("SELECT {} FROM files WHERE id = ?", File::COLUMNS);
        Ok(self.rows(&sql, [id.0], File::from_row)?.pop())
    }
}

impl Writer<'_> {
    /// Applies `changes` at once. Every file that they leave gets the `pending` bits.
    pub fn apply(&self, changes: &[Change], pending: u32) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let zone = TimeZone::system();
        // What a folder holds when dz first sees it may have been copied there all at once, as from a backup.
        let sql = "SELECT 1 FROM files WHERE folder = ? LIMIT 1";
        let is_backlog = self
            .index
            .rows(sql, [self.folder.id], |_| Ok(()))?
            .is_empty();
        let arrived = |s: &Stamp| {
            if is_backlog {
                s.born.min(s.modified)
            } else {
                s.born
            }
        };
        self.index.write(|db| {
            let restamp = |id: &FileId, s: &Stamp| {
                db.prepare_cached(
                    "UPDATE files SET size = ?, modified = ?, changed = ?, inode = ?, modified_on = ?,
                     pending = pending | ? WHERE id = ?",
                )?
                .execute(params![s.size, s.modified, s.changed, s.serial, s.modified_on(&zone).to_string(), pending, id.0])
            };
            for change in changes {
                match change {
                    Change::Added(path, s) => db
                        .prepare_cached(
                            "INSERT INTO files (folder, path, size, modified, changed, inode, modified_on, pending, arrived)
                             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        )?
                        .execute(params![self.folder.id, bytes(path), s.size, s.modified, s.changed, s.serial, s.modified_on(&zone).to_string(), pending, arrived(s)])?,
                    Change::Touched(id, stamp) => restamp(id, stamp)?,
                    Change::Moved(id, path, stamp) => {
                        let (old, names): (_, String) = db
                            .prepare_cached("SELECT path, former_names FROM files WHERE id = ?")?
                            .query_row([id.0], |row| Ok((path_in(row, 0)?, row.get(1)?)))?;
                        db.prepare_cached("UPDATE files SET path = ?, former_names = ? WHERE id = ?")?
                            .execute(params![bytes(path), former_names(&names, &old, path), id.0])?;
                        restamp(id, stamp)?
                    }
                    Change::Removed(id) => {
                        db.prepare_cached("INSERT OR IGNORE INTO versions VALUES (?, '')")?.execute([self.purge_flag()])?;
                        db.prepare_cached("DELETE FROM files WHERE id = ?")?.execute([id.0])?
                    }
                };
            }
            raise_revision(db)
        })
    }

    /// Records the version of whatever only this folder's files depend on. If it is new, they get
    /// the `pending` bits.
    pub fn use_version(&self, version: &str, pending: u32) -> Result<()> {
        let stage = format!("folder {}", self.folder.id);
        let sql = "SELECT 1 FROM versions WHERE stage = ? AND version = ?";
        if !self
            .index
            .rows(sql, [&stage, version], |_| Ok(()))?
            .is_empty()
        {
            return Ok(());
        }
        self.index.write(|db| {
            db.execute("REPLACE INTO versions VALUES (?, ?)", [&stage, version])?;
            db.execute(
                "UPDATE files SET pending = pending | ? WHERE folder = ?",
                params![pending, self.folder.id],
            )?;
            Ok(())
        })
    }

    /// Records the version of something else. If it is new, the files that it is said to `touch` get the `pending` bits.
    pub fn use_narrow_version(
        &self,
        version: &str,
        touch: impl FnOnce() -> Vec<FileId>,
        pending: u32,
    ) -> Result<()> {
        let stage = format!("narrow {}", self.folder.id);
        let sql = "SELECT 1 FROM versions WHERE stage = ? AND version = ?";
        if !self
            .index
            .rows(sql, [&stage, version], |_| Ok(()))?
            .is_empty()
        {
            return Ok(());
        }
        let files = touch();
        self.index.write(|db| {
            db.execute("REPLACE INTO versions VALUES (?, ?)", [&stage, version])?;
            for id in files {
                db.prepare_cached("UPDATE files SET pending = pending | ? WHERE id = ?")?
                    .execute(params![pending, id.0])?;
            }
            Ok(())
        })
    }

    /// Removes the folder with its list and its keywords, and gives the number of files. Their
    /// contents go with the next [`Index::sweep`].
    pub fn remove_folder(self) -> Result<usize> {
        let id = self.folder.id;
        remove_folder(&self.index.keywords_path(&self.folder))?;
        self.index.write(|db| {
            let files = db.execute("DELETE FROM files WHERE folder = ?", [id])?;
            db.execute("DELETE FROM keyword_queue WHERE folder = ?", [id])?;
            db.execute(
                "DELETE FROM versions WHERE stage IN ('folder ' || ?1, 'narrow ' || ?1, ?2)",
                params![id, self.purge_flag()],
            )?;
            db.execute("DELETE FROM folders WHERE id = ?", [id])?;
            Ok(files)
        })
    }

    /// Stores what was learned about `file`, and what it still needs.
    pub fn update(&self, file: &File) -> Result<()> {
        let (hash, date) = (
            file.hash.map(|hash| hash.0),
            file.date.map(|date| date.to_string()),
        );
        let (db, total) = (self.index.db(), file.total.as_ref());
        db.prepare_cached("INSERT OR IGNORE INTO versions SELECT ?, '' FROM files WHERE id = ? AND hash IS NOT NULL AND hash IS NOT ?")?
            .execute(params![self.purge_flag(), file.id.0, hash])?;
        db.prepare_cached("UPDATE files SET hash = ?, pending = ?, category = ?, date = ?, labels = ?, vendor = ?, total = ?, currency = ?, number = ?, paper = ? WHERE id = ?")?
            .execute(params![hash, file.pending, file.category.as_ref().map(AnyKind::as_str), date, file.labels, file.vendor, total.map(Money::to_string), total.and_then(Money::currency), file.number, file.paper, file.id.0])?;
        raise_revision(&db)
    }
}

/// Skips an id, so that [`Index::revision`] also changes with what a filter looks at.
fn raise_revision(db: &rusqlite::Connection) -> Result<()> {
    db.prepare_cached("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'files'")?
        .execute([])?;
    Ok(())
}

/// Adds the name of `old` to a list of names. `/` separates them, since no name holds one.
fn former_names(known: &str, old: &Path, new: &Path) -> String {
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let (old, new) = (name(old), name(new));
    let earlier = known.split('/').filter(|name| *name != old);
    let names: Vec<_> = earlier
        .chain([old.as_str()])
        .filter(|name| !name.is_empty() && *name != new)
        .collect();
    names.join("/")
}
