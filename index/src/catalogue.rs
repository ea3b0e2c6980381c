//! The SQLite database behind the index: its format, and the ways to read and write it.

use std::{
    borrow::Cow,
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use dz_os::{
    files::{make_private_folder, sqlite_journal_mode},
    stored_path,
};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior};

use crate::{Error, Result};

/// The layout of the catalogue and the keywords. An older index is migrated, and a newer one rebuilt.
const FORMAT: u32 = 2;
const CATALOGUE: &str = "catalogue.sqlite";

pub(crate) struct Catalogue(Mutex<Connection>);

impl Catalogue {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        connect(root).map(Mutex::new).map(Self)
    }

    pub(crate) fn version(&self, stage: &str) -> Result<Option<String>> {
        version_in(&self.db(), stage)
    }

    /// Records the version of a stage. If it is new, every file gets the `pending` bits, `clear` is run,
    /// and the old version is returned.
    pub(crate) fn change_version(
        &self,
        stage: &str,
        version: &str,
        pending: u32,
        clear: &str,
    ) -> Result<Option<String>> {
        if self.version(stage)?.as_deref() == Some(version) {
            return Ok(None);
        }
        self.write(|db| {
            let old = version_in(db, stage)?;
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

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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

fn version_in(db: &Connection, stage: &str) -> Result<Option<String>> {
    let mut statement = db.prepare_cached("SELECT version FROM versions WHERE stage = ?")?;
    Ok(statement.query_row([stage], |row| row.get(0)).optional()?)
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
