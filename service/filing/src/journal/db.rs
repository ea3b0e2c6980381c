//! The connection to the journal, and its formats.

use std::{fmt::Display, fs, io, path::Path, time::Duration};

use dz_os::files::{make_private, make_private_folder, privately, sqlite_journal_mode};
use dz_types::{Cause, Error, Result};
use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior, config::DbConfig};

use crate::probe::{Probe, Step};

pub(crate) const FILE: &str = "journal.sqlite";
/// Step N takes a journal from format N to N + 1. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("format-1.sql"), include_str!("format-2.sql")];

pub(super) struct Db {
    connection: Connection,
    /// The row of the folder that it is opened for, once that has been found.
    pub(super) folder: i64,
    probe: Probe,
}

pub(super) fn unusable(cause: impl Display) -> Error {
    Cause::Journal.error(format!("cannot use the journal: {cause}"))
}

impl Db {
    pub(super) fn open(home: &Path, probe: Probe) -> Result<Self> {
        let named =
            |error: &dyn Display| unusable(format!("{}: {error}", home.join(FILE).display()));
        let prepare = || {
            make_private_folder(home)?;
            // SQLite does not wait for a process that is switching a new database to WAL.
            let setup = fs::File::create(home.join("setup.lock"))?;
            setup.lock()?;
            keep_private(home).map(|()| setup)
        };
        let _setup = prepare().map_err(|error| named(&error))?;
        let connect = || {
            let connection = Connection::open(home.join(FILE))?;
            connection.busy_timeout(Duration::from_secs(60))?;
            // Otherwise a query that may use a partial index is planned again for each value.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
            connection.set_prepared_statement_cache_capacity(64);
            // With less than FULL, a power cut could undo an intent whose rename survived.
            connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
            connection.pragma_update(None, "journal_mode", sqlite_journal_mode(home))?;
            let format: u32 =
                connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok::<_, rusqlite::Error>((connection, format as usize))
        };
        let (connection, format) = connect().map_err(|error| named(&error))?;
        let steps = MIGRATIONS
            .get(format..)
            .ok_or_else(|| named(&"it was written by a newer dz"))?;
        if !steps.is_empty() {
            let migration = format!(
                "BEGIN; {} PRAGMA user_version = {}; COMMIT",
                steps.concat(),
                MIGRATIONS.len()
            );
            connection
                .execute_batch(&migration)
                .map_err(|error| named(&error))?;
        }
        Ok(Self {
            connection,
            folder: 0,
            probe,
        })
    }

    /// `None` if the state folder `home` has no journal yet.
    pub(super) fn open_existing(home: &Path) -> Result<Option<Self>> {
        home.join(FILE)
            .exists()
            .then(|| Self::open(home, Probe::default()))
            .transpose()
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let rows = || {
            self.connection
                .prepare_cached(sql)?
                .query_map(parameters, read)?
                .collect::<rusqlite::Result<_>>()
        };
        rows().map_err(unusable)
    }

    /// The one value that `sql` gives.
    pub(super) fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        parameters: impl Params,
    ) -> Result<T> {
        self.connection
            .query_row(sql, parameters, |row| row.get(0))
            .map_err(unusable)
    }

    pub(super) fn exists(&self, sql: &str, parameters: impl Params) -> Result<bool> {
        self.connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.exists(parameters))
            .map_err(unusable)
    }

    /// Runs `work`, which only reads, under one lock instead of one for each query.
    pub(super) fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _snapshot = self.connection.unchecked_transaction().map_err(unusable)?;
        work()
    }

    /// Runs `work` in one transaction, and commits it durably.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
                .map_err(unusable)?;
        let value = work(&transaction).map_err(unusable)?;
        let committed = self.probe.change(Step::Commit, || {
            transaction.commit().map_err(io::Error::other)
        });
        committed.map(|()| value).map_err(unusable)
    }

    pub(super) fn write_one(&self, sql: &str, parameters: impl Params) -> Result<()> {
        self.write(|db| db.execute(sql, parameters).map(drop))
    }
}

/// Reads the whole journal in the state folder `home`, and fails if any of it is damaged.
pub fn check_journal(home: &Path) -> Result<()> {
    match Db::open_existing(home)? {
        Some(db) if db.value::<String>("PRAGMA integrity_check(1)", [])? != "ok" => Err(unusable(
            format!("{} is damaged", home.join(FILE).display()),
        )),
        _ => Ok(()),
    }
}

/// The state folder may be one that others can read. SQLite gives new logs the database's mode.
fn keep_private(home: &Path) -> io::Result<()> {
    // Never opened if it is there: closing it would drop this process's SQLite locks.
    match privately().create_new(true).open(home.join(FILE)) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    for ending in ["", "-wal", "-shm"] {
        // A file system without modes refuses, and a log may not be there.
        let _ = make_private(&home.join(format!("{FILE}{ending}")));
    }
    Ok(())
}

/// Runs a statement that is used many times.
pub(super) fn execute(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
) -> rusqlite::Result<usize> {
    db.prepare_cached(sql)?.execute(parameters)
}
