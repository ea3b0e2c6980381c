//! Changes one folder's list of files, under a lock that one process holds at a time.

use std::{fs, path::Path};

use dz_types::{AnyKind, Money};
use jiff::tz::TimeZone;
use rusqlite::params;

use crate::{
    Change, File, FileId, Folder, Index, Keywords, Result, Stamp,
    catalogue::{bytes, path_in, remove_folder},
    keywords::purge_flag,
};

/// The right to update one folder, held until it is dropped.
pub struct Writer<'a> {
    index: &'a Index,
    folder: Folder,
    _lock: fs::File,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(index: &'a Index, folder: &Folder, lock: fs::File) -> Self {
        Self {
            index,
            folder: folder.clone(),
            _lock: lock,
        }
    }

    /// The folder's keywords.
    pub fn keywords(&self) -> Keywords<'_> {
        self.index.keywords(&self.folder)
    }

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
            .catalogue
            .rows(sql, [self.folder.id], |_| Ok(()))?
            .is_empty();
        let arrived = |s: &Stamp| {
            if is_backlog {
                s.born.min(s.modified)
            } else {
                s.born
            }
        };
        self.index.catalogue.write(|db| {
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
                        db.prepare_cached("INSERT OR IGNORE INTO versions VALUES (?, '')")?.execute([purge_flag(self.folder.id)])?;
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
        if self.index.catalogue.version(&stage)?.as_deref() == Some(version) {
            return Ok(());
        }
        self.index.catalogue.write(|db| {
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
        if self.index.catalogue.version(&stage)?.as_deref() == Some(version) {
            return Ok(());
        }
        let files = touch();
        self.index.catalogue.write(|db| {
            db.execute("REPLACE INTO versions VALUES (?, ?)", [&stage, version])?;
            for id in files {
                db.prepare_cached("UPDATE files SET pending = pending | ? WHERE id = ?")?
                    .execute(params![pending, id.0])?;
            }
            Ok(())
        })
    }

    /// Removes the folder with its list and its keywords, and gives the number of files. Their
    /// contents go with the next [`crate::Contents::sweep`].
    pub fn remove_folder(self) -> Result<usize> {
        let id = self.folder.id;
        remove_folder(&self.keywords().path)?;
        self.index.catalogue.write(|db| {
            let files = db.execute("DELETE FROM files WHERE folder = ?", [id])?;
            db.execute("DELETE FROM keyword_queue WHERE folder = ?", [id])?;
            db.execute(
                "DELETE FROM versions WHERE stage IN ('folder ' || ?1, 'narrow ' || ?1, ?2)",
                params![id, purge_flag(self.folder.id)],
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
        let (db, total) = (self.index.catalogue.db(), file.total.as_ref());
        db.prepare_cached("INSERT OR IGNORE INTO versions SELECT ?, '' FROM files WHERE id = ? AND hash IS NOT NULL AND hash IS NOT ?")?
            .execute(params![purge_flag(self.folder.id), file.id.0, hash])?;
        db.prepare_cached("UPDATE files SET hash = ?, pending = ?, category = ?, date = ?, labels = ?, vendor = ?, total = ?, currency = ?, number = ?, paper = ? WHERE id = ?")?
            .execute(params![hash, file.pending, file.category.as_ref().map(AnyKind::as_str), date, file.labels, file.vendor, total.map(Money::to_string), total.and_then(Money::currency), file.number, file.paper, file.id.0])?;
        raise_revision(&db)
    }
}

/// Skips an id, so that [`crate::catalogue::Catalogue::revision`] also changes with what a filter looks at.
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
