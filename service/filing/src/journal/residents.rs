//! The loose files that a watcher leaves alone.

use std::path::PathBuf;

use rusqlite::{Connection, params};

use super::{Journal, execute};
use crate::{
    Result,
    stored_path::{bytes, path_in},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resident {
    pub(crate) name: PathBuf,
    pub(crate) identity: String,
    pub(crate) size: i64,
}

impl Journal {
    /// Each with whether it was there before the first watcher.
    pub(crate) fn residents(&self) -> Result<Vec<(Resident, bool)>> {
        self.rows(
            "SELECT name, identity, size, is_backlog FROM residents WHERE folder = ?",
            [self.folder],
            |row| {
                Ok((
                    Resident {
                        name: path_in(row, 0)?,
                        identity: row.get(1)?,
                        size: row.get(2)?,
                    },
                    row.get(3)?,
                ))
            },
        )
    }

    /// Records `backlog` unless the folder was watched before. With none, forgets the backlog.
    pub(crate) fn begin_watching(&self, backlog: Option<&Vec<Resident>>) -> Result<()> {
        self.write(|db| {
            let is_first = execute(
                db,
                "UPDATE folders SET was_watched = 1 WHERE id = ? AND NOT was_watched",
                [self.folder],
            )? > 0;
            match backlog {
                Some(files) if is_first => files
                    .iter()
                    .try_for_each(|file| self.put_resident(db, file, true)),
                Some(_) => Ok(()),
                None => execute(
                    db,
                    "DELETE FROM residents WHERE folder = ? AND is_backlog",
                    [self.folder],
                )
                .map(drop),
            }
        })
    }

    pub(crate) fn change_residents(&self, gone: &[&str], new: &[(Resident, bool)]) -> Result<()> {
        if gone.is_empty() && new.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            for identity in gone {
                execute(
                    db,
                    "DELETE FROM residents WHERE folder = ? AND identity = ?",
                    params![self.folder, identity],
                )?;
            }
            new.iter()
                .try_for_each(|(file, is_backlog)| self.put_resident(db, file, *is_backlog))
        })
    }

    fn put_resident(&self, db: &Connection, file: &Resident, is_backlog: bool) -> Result<()> {
        let sql = "REPLACE INTO residents VALUES (?, ?, ?, ?, ?)";
        execute(
            db,
            sql,
            params![
                self.folder,
                file.identity,
                bytes(&file.name),
                file.size,
                is_backlog
            ],
        )
        .map(drop)
    }
}
