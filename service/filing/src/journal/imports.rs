//! Runs that another program made.

use std::path::PathBuf;

use dz_types::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::bytes,
    db::{Db, execute},
    runs::follow_up_store,
};

#[derive(Debug, Default)]
pub(crate) struct ImportedRun {
    pub(crate) at: Timestamp,
    pub(crate) moves: Vec<ImportedMove>,
    pub(crate) folders: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub(crate) struct ImportedMove {
    pub(crate) source: PathBuf,
    pub(crate) target: PathBuf,
    pub(crate) sha256: String,
    pub(crate) stands: bool,
    pub(crate) is_rejected: bool,
    pub(crate) follow_up: Option<PathBuf>,
}

pub(crate) struct ImportTable<'a> {
    pub(super) db: &'a Db,
}

impl ImportTable<'_> {
    pub(crate) fn imported_bytes(&self) -> Result<i64> {
        self.db.value(
            "SELECT imported_bytes FROM folders WHERE id = ?",
            [self.db.folder],
        )
    }

    /// Adds those of `runs` that are new, and gives their number.
    pub(crate) fn add(
        &self,
        runs: impl IntoIterator<Item = (String, ImportedRun)>,
        size: i64,
    ) -> Result<usize> {
        self.db.write(|db| {
            let mut added = 0;
            for (name, imported) in runs {
                let at = imported.at.to_string();
                let sql = "INSERT OR IGNORE INTO runs (folder, name, at, state) VALUES (?, ?, ?, 'done')";
                if execute(db, sql, params![self.db.folder, name, at])? == 0 {
                    continue;
                }
                added += 1;
                let run = db.last_insert_rowid();
                let sql = "INSERT INTO moves (run, source, target, sha256, state, rejected_at, follows) VALUES (?, ?, ?, ?, ?, ?, ?)";
                for (number, it) in imported.moves.iter().enumerate() {
                    let state = if it.stands { "moved" } else { "returned" };
                    execute(db, sql, params![run, bytes(&it.source), bytes(&it.target), it.sha256, state, it.is_rejected.then_some(&at), None::<i64>])?;
                    if let Some(file) = &it.follow_up {
                        let store = follow_up_store(&name, number);
                        execute(db, sql, params![run, bytes(&store), bytes(file), "", "moved", None::<i64>, db.last_insert_rowid()])?;
                    }
                }
                for path in &imported.folders {
                    execute(db, "INSERT OR IGNORE INTO made_folders VALUES (?, x'', ?)", params![self.db.folder, bytes(path)])?;
                }
            }
            db.execute("UPDATE folders SET imported_bytes = ? WHERE id = ?", [size, self.db.folder])?;
            Ok(added)
        })
    }
}
