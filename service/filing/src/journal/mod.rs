//! The record of plans, runs and moves. Unlike the index it cannot be rebuilt, so every commit is
//! durable and its format is versioned.

mod corrections;
mod decisions;
mod identity;
mod imports;
mod intents;
mod moves;
mod plans;
mod residents;
mod runs;

pub use corrections::{Amendment, Correction};
pub(crate) use imports::{ImportedMove, ImportedRun};
pub(crate) use intents::{Intent, Outcome, Purpose};
pub(crate) use moves::{Finding, Move};
pub(crate) use residents::Resident;
pub(crate) use runs::{Run, State};

use std::{
    fs, io,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, Row, Transaction, TransactionBehavior};

use crate::{
    Error, Result,
    probe::{Probe, Step},
};

pub(crate) const FILE: &str = "journal.sqlite";
/// Step N takes a journal from format N to N + 1. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("format-1.sql"), include_str!("format-2.sql")];

/// The journal, as it concerns one folder.
pub(crate) struct Journal {
    db: Connection,
    /// The folder's row, once [`Self::identify`] has found it.
    pub(crate) folder: i64,
    probe: Probe,
}

impl Journal {
    pub(crate) fn open(home: &Path, probe: Probe) -> Result<Self> {
        let unusable = |error: &dyn std::fmt::Display| {
            Error::Journal(format!("{}: {error}", home.join(FILE).display()))
        };
        let prepare = || {
            fs::DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(home)?;
            // SQLite does not wait for a process that is switching a new database to WAL.
            let setup = fs::File::create(home.join("setup.lock"))?;
            setup.lock()?;
            make_private(home).map(|()| setup)
        };
        let _setup = prepare().map_err(|error| unusable(&error))?;
        let connect = || {
            let db = Connection::open(home.join(FILE))?;
            db.busy_timeout(Duration::from_secs(60))?;
            // With less than FULL, a power cut could undo an intent whose rename survived.
            db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
            let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok::<_, rusqlite::Error>((db, format as usize))
        };
        let (db, format) = connect().map_err(|error| unusable(&error))?;
        match MIGRATIONS.get(format..) {
            None => return Err(unusable(&"it was written by a newer dz")),
            Some([]) => {}
            Some(steps) => db.execute_batch(&format!(
                "BEGIN; {} PRAGMA user_version = {}; COMMIT",
                steps.concat(),
                MIGRATIONS.len()
            ))?,
        }
        Ok(Self {
            db,
            folder: 0,
            probe,
        })
    }

    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .db
            .prepare_cached(sql)?
            .query_map(parameters, read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    fn exists(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<bool> {
        Ok(self.db.prepare_cached(sql)?.exists(parameters)?)
    }

    fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work(&transaction)?;
        let committed = self.probe.change(Step::Commit, || {
            transaction.commit().map_err(io::Error::other)
        });
        committed
            .map(|()| value)
            .map_err(|error| Error::Journal(error.to_string()))
    }

    fn write_one(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        self.write(|db| Ok(db.execute(sql, parameters).map(drop)?))
    }
}

/// Reads the whole journal in the state folder `home`, and fails if any of it is damaged.
pub fn check_journal(home: &Path) -> Result<()> {
    if !home.join(FILE).exists() {
        return Ok(());
    }
    let journal = Journal::open(home, Probe::default())?;
    let verdict: String = journal
        .db
        .query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(Error::Journal(format!(
            "{} is damaged",
            home.join(FILE).display()
        )))
    }
}

/// The state folder may be one that others can read. SQLite gives new logs the database's mode.
fn make_private(home: &Path) -> io::Result<()> {
    // Never opened if it is there: closing it would drop this process's SQLite locks.
    match fs::File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(home.join(FILE))
    {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    for ending in ["", "-wal", "-shm"] {
        let path = home.join(format!("{FILE}{ending}"));
        if fs::metadata(&path).is_ok_and(|file| file.permissions().mode() & 0o077 != 0) {
            // A file system without modes refuses, and a log may have just gone.
            let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o600));
        }
    }
    Ok(())
}

/// Runs a statement that is used many times.
fn execute(db: &Connection, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(parameters)?)
}
