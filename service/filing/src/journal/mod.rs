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

pub use corrections::Correction;
pub(crate) use imports::{ImportedMove, ImportedRun};
pub(crate) use intents::{Intent, Outcome, Purpose};
pub(crate) use moves::{Move, Run, State};
pub(crate) use residents::Resident;

use std::{fs, os::unix::fs::DirBuilderExt, path::Path, time::Duration};

use rusqlite::{Connection, Row, Transaction, TransactionBehavior};

use crate::{
    Error, Result,
    probe::{Probe, Step},
};

pub(crate) const FILE: &str = "journal.sqlite";
/// Step N takes a journal from format N to N + 1. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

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
            setup.lock().map(|()| setup)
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

    fn write<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work(&transaction)?;
        let committed = self.probe.change(Step::Commit, || {
            transaction.commit().map_err(std::io::Error::other)
        });
        committed
            .map(|()| value)
            .map_err(|error| Error::Journal(error.to_string()))
    }

    fn write_one(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        self.write(|db| Ok(db.execute(sql, parameters).map(drop)?))
    }
}

/// Runs a statement that is used many times.
fn execute(db: &Connection, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(parameters)?)
}
