//! The hashes that scans keep for each other. They only save time.

use std::{collections::HashMap, path::PathBuf};

use dz_types::{Hash, Result};
use rusqlite::params;

use super::{
    columns::{bytes, parsed_in, path_in},
    db::{Db, execute},
};

/// Hashes by path, each with the stamp of the file that it was taken from.
pub(crate) type Hashes = HashMap<PathBuf, (String, Hash)>;

pub(crate) struct HashTable<'a> {
    pub(super) db: &'a Db,
}

impl HashTable<'_> {
    pub(crate) fn all(&self) -> Result<Hashes> {
        let sql = "SELECT path, stamp, sha256 FROM hashes WHERE folder = ?";
        let rows = self.db.rows(sql, [self.db.folder], |row| {
            Ok((path_in(row, 0)?, (row.get(1)?, parsed_in(row, 2)?)))
        });
        rows.map(Hashes::from_iter)
    }

    pub(crate) fn replace(&self, hashes: &Hashes) -> Result<()> {
        self.db.write(|db| {
            db.execute("DELETE FROM hashes WHERE folder = ?", [self.db.folder])?;
            let sql = "INSERT INTO hashes VALUES (?, ?, ?, ?)";
            hashes.iter().try_for_each(|(path, (stamp, hash))| {
                execute(
                    db,
                    sql,
                    params![self.db.folder, bytes(path), stamp, hash.to_string()],
                )
                .map(drop)
            })
        })
    }
}
