//! Opening the index, its folders, and the lock that lets one process update each.

use std::{
    borrow::Cow,
    fs::{self, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use dz_os::{
    files::{make_private_folder, sqlite_journal_mode},
    stored_path,
};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior};

use crate::{Error, Result, words};

/// The layout of the catalogue and the keywords. An older index is migrated, and a newer one rebuilt.
const FORMAT: u32 = 2;
const CATALOGUE: &str = "catalogue.sqlite";

/// The index of all of a user's folders. Any number of threads and processes may use it.
pub struct Index {
    root: PathBuf,
    catalogue: Mutex<Connection>,
}

/// A folder that the index knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub(crate) id: i64,
    path: PathBuf,
}

impl Folder {
    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// The right to update one folder, held until it is dropped.
pub struct Writer<'a> {
    pub(crate) index: &'a Index,
    pub(crate) folder: Folder,
    _lock: fs::File,
}

impl Index {
    /// Opens or creates the index in `root`, which only its owner may read.
    pub fn open(root: &Path) -> Result<Self> {
        let index = Self {
            root: root.into(),
            catalogue: Mutex::new(connect(root)?),
        };
        let requeue = "INSERT INTO keyword_queue (folder, file) SELECT folder, id FROM files";
        index.change_version("words", words::VERSION, 0, requeue)?;
        Ok(index)
    }

    /// Deletes the index in `root`, so that the next [`Self::open`] starts afresh.
    pub fn reset(root: &Path) -> Result<()> {
        remove_folder(root)
    }

    /// The folder at the absolute `path`, which is added if it is new.
    pub fn folder(&self, path: &Path) -> Result<Folder> {
        let db = self.db();
        let known = db.query_row(
            "SELECT id FROM folders WHERE path = ?",
            [bytes(path)],
            |row| row.get(0),
        );
        let id = match known.optional()? {
            Some(id) => id,
            None => db.query_row(
                "INSERT INTO folders (path) VALUES (?) ON CONFLICT DO UPDATE SET path = path RETURNING id",
                [bytes(path)],
                |row| row.get(0),
            )?,
        };
        Ok(Folder {
            id,
            path: path.into(),
        })
    }

    /// Every folder that was indexed.
    pub fn folders(&self) -> Result<Vec<Folder>> {
        self.rows("SELECT id, path FROM folders ORDER BY path", [], |row| {
            Ok(Folder {
                id: row.get(0)?,
                path: path_in(row, 1)?,
            })
        })
    }

    /// Waits until no other process updates `folder`.
    pub fn writer(&self, folder: &Folder) -> Result<Writer<'_>> {
        let lock = self.lock_file(folder)?;
        lock.lock()?;
        Ok(Writer {
            index: self,
            folder: folder.clone(),
            _lock: lock,
        })
    }

    /// As [`Self::writer`], but gives `None` rather than wait.
    pub fn try_writer(&self, folder: &Folder) -> Result<Option<Writer<'_>>> {
        let lock = self.lock_file(folder)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Writer {
                index: self,
                folder: folder.clone(),
                _lock: lock,
            })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Records the version of a stage of work. If it is new, every file gets the `pending` bits.
    pub fn use_version(&self, stage: &str, version: &str, pending: u32) -> Result<()> {
        self.change_version(stage, version, pending, "").map(drop)
    }

    /// Runs `clear` too on a change, and gives the version that was replaced.
    pub(crate) fn change_version(
        &self,
        stage: &str,
        version: &str,
        pending: u32,
        clear: &str,
    ) -> Result<Option<String>> {
        let stored = |db: &Connection| {
            db.query_row(
                "SELECT version FROM versions WHERE stage = ?",
                [stage],
                |row| row.get::<_, String>(0),
            )
            .optional()
        };
        if stored(&self.db())?.as_deref() == Some(version) {
            return Ok(None);
        }
        self.write(|db| {
            let old = stored(db)?;
            if old.as_deref() == Some(version) {
                return Ok(None);
            }
            db.execute("REPLACE INTO versions VALUES (?, ?)", [stage, version])?;
            db.execute("UPDATE files SET pending = pending | ?", [pending])?;
            db.execute_batch(clear)?;
            Ok(old)
        })
    }

    /// A text that changes whenever a file or a vector is added, changed or removed.
    pub(crate) fn revision(&self) -> Result<String> {
        let sql = "SELECT coalesce((SELECT group_concat(seq) FROM sqlite_sequence), '') || (SELECT count(*) FROM (SELECT 1 FROM vectors LIMIT 1))";
        Ok(self
            .db()
            .prepare_cached(sql)?
            .query_row([], |row| row.get(0))?)
    }

    /// A text that changes whenever a file is added, renamed, changed or removed.
    pub fn revision_of_files(&self) -> Result<String> {
        let sql = "SELECT CAST(seq AS TEXT) FROM sqlite_sequence WHERE name = 'keyword_queue'";
        Ok(self
            .rows(sql, [], |row| row.get(0))?
            .pop()
            .unwrap_or_default())
    }

    pub(crate) fn keywords_path(&self, folder: &Folder) -> PathBuf {
        self.root.join(format!("keywords-{}", folder.id))
    }

    fn lock_file(&self, folder: &Folder) -> io::Result<fs::File> {
        fs::File::create(self.root.join(format!("folder-{}.lock", folder.id)))
    }

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.catalogue
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let db = self.db();
        let mut statement = db.prepare_cached(sql)?;
        Ok(statement
            .query_map(parameters, read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut db = self.db();
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let value = work(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }
}

fn connect(root: &Path) -> Result<Connection> {
    make_private_folder(root)?;
    // SQLite does not wait for a process that is switching a new database to WAL.
    let setup = fs::File::create(root.join("setup.lock"))?;
    setup.lock()?;
    let db = Connection::open(root.join(CATALOGUE))?;
    db.busy_timeout(Duration::from_secs(60))?;
    // NORMAL may lose the last commits in a power cut, which only repeats their work.
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
    db.pragma_update(None, "journal_mode", sqlite_journal_mode(root))?;
    match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
        FORMAT => return Ok(db),
        1 => {}
        0 => {
            // Keywords that outlived their catalogue would name the wrong files.
            for entry in fs::read_dir(root)? {
                let path = entry?.path();
                if path.is_dir() {
                    remove_folder(&path)?;
                }
            }
            let schema = include_str!("format-1.sql");
            // Ids count on from the clock, so that none names something else after a rebuild.
            let start = jiff::Timestamp::now().as_microsecond();
            db.execute_batch(&format!(
                "BEGIN; {schema}
                 INSERT INTO sqlite_sequence VALUES ('folders', {start}), ('files', {start}), ('vectors', {start});
                 PRAGMA user_version = 1; COMMIT"
            ))?;
        }
        other => {
            return Err(Error::Damaged(format!(
                "it has format {other}, not {FORMAT}"
            )));
        }
    }
    let migration = include_str!("format-2.sql");
    db.execute_batch(&format!(
        "BEGIN; {migration} PRAGMA user_version = {FORMAT}; COMMIT"
    ))?;
    Ok(db)
}

pub(crate) fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

pub(crate) fn bytes(path: &Path) -> Cow<'_, [u8]> {
    stored_path::encode(path)
}

pub(crate) fn path_in(row: &Row, column: usize) -> rusqlite::Result<PathBuf> {
    row.get(column).map(stored_path::decode)
}
