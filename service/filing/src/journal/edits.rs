//! The targets that the user gave loose files.

use std::path::PathBuf;

use dz_types::{Hash, Place, Result};
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::{bytes, parsed_in, path_in, place_in, root_bytes},
    db::Db,
};

/// It holds for one content under one name.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub(crate) name: PathBuf,
    pub(crate) sha256: Hash,
    pub(crate) target: Place,
    pub(crate) at: Timestamp,
}

pub(crate) struct EditTable<'a> {
    pub(super) db: &'a Db,
}

impl EditTable<'_> {
    /// Oldest first.
    pub(crate) fn all(&self) -> Result<Vec<Edit>> {
        let sql = "SELECT name, sha256, target_root, target, at FROM edits WHERE folder = ? ORDER BY rowid";
        self.db.rows(sql, [self.db.folder], |row| {
            Ok(Edit {
                name: path_in(row, 0)?,
                sha256: parsed_in(row, 1)?,
                target: place_in(row, 2)?,
                at: parsed_in(row, 4)?,
            })
        })
    }

    pub(crate) fn put(&self, edit: &Edit) -> Result<()> {
        self.db.write_one(
            "REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?)",
            params![
                self.db.folder,
                bytes(&edit.name),
                edit.sha256.to_string(),
                root_bytes(&edit.target),
                bytes(&edit.target.path),
                edit.at.to_string()
            ],
        )
    }
}
