//! The loose files that the user has said something about, and whether the folder is watched.

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::params;

use super::{Journal, execute};
use crate::{
    Result, Standing,
    sketch::Sketch,
    stored_path::{bytes, path_in},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Resident {
    pub(crate) name: PathBuf,
    pub(crate) identity: String,
    pub(crate) size: i64,
    /// Format 1 kept neither this nor a sketch.
    pub(crate) modified: Option<i64>,
    pub(crate) sketch: Option<Sketch>,
    pub(crate) standing: Standing,
    pub(crate) is_unticked: bool,
    /// When a watcher found it gone.
    pub(crate) gone_at: Option<Timestamp>,
    pub(crate) was_deleted: bool,
    /// Its folder has been replaced by a copy, in which only its name is left to know it by.
    pub(crate) is_restored: bool,
}

impl Standing {
    fn stored(&self) -> (&'static str, Option<&str>) {
        match self {
            Self::New => ("new", None),
            Self::Backlog => ("backlog", None),
            Self::Kept => ("kept", None),
            Self::Asked(token) => ("asked", Some(token)),
            Self::Batched(token) => ("batched", Some(token)),
            Self::Released => ("released", None),
        }
    }

    fn from_stored(word: &str, token: Option<String>) -> Self {
        match (word, token) {
            ("new", _) => Self::New,
            ("backlog", _) => Self::Backlog,
            ("asked", Some(token)) => Self::Asked(token),
            ("batched", Some(token)) => Self::Batched(token),
            ("released", _) => Self::Released,
            _ => Self::Kept,
        }
    }
}

impl Journal {
    pub(crate) fn residents(&self) -> Result<Vec<Resident>> {
        let sql = "SELECT name, identity, size, modified, sketch, standing, question, is_unticked, gone_at, was_deleted, is_restored
                   FROM residents WHERE folder = ?";
        self.rows(sql, [self.folder], |row| {
            Ok(Resident {
                name: path_in(row, 0)?,
                identity: row.get(1)?,
                size: row.get(2)?,
                modified: row.get(3)?,
                sketch: row
                    .get_ref(4)?
                    .as_blob_or_null()?
                    .and_then(Sketch::from_bytes),
                standing: Standing::from_stored(row.get_ref(5)?.as_str()?, row.get(6)?),
                is_unticked: row.get(7)?,
                gone_at: row
                    .get_ref(8)?
                    .as_str_or_null()?
                    .and_then(|at| at.parse().ok()),
                was_deleted: row.get(9)?,
                is_restored: row.get(10)?,
            })
        })
    }

    pub(crate) fn has_unticked(&self) -> Result<bool> {
        self.exists(
            "SELECT 1 FROM residents WHERE folder = ? AND is_unticked",
            [self.folder],
        )
    }

    pub(crate) fn change_residents(&self, forgotten: &[String], stored: &[Resident]) -> Result<()> {
        if forgotten.is_empty() && stored.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            for identity in forgotten {
                let sql = "DELETE FROM residents WHERE folder = ? AND identity = ?";
                execute(db, sql, params![self.folder, identity])?;
            }
            for it in stored {
                let sql = "REPLACE INTO residents (folder, name, identity, size, modified, sketch, standing, question, is_unticked, gone_at, was_deleted, is_restored)
                           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
                let (standing, question) = it.standing.stored();
                let (sketch, gone_at) = (it.sketch.as_ref().map(Sketch::to_bytes), it.gone_at.map(|at| at.to_string()));
                execute(db, sql, params![self.folder, bytes(&it.name), it.identity, it.size, it.modified, sketch, standing, question, it.is_unticked, gone_at, it.was_deleted, it.is_restored])?;
            }
            Ok(())
        })
    }

    pub(crate) fn was_watched(&self) -> Result<bool> {
        self.exists(
            "SELECT 1 FROM folders WHERE id = ? AND was_watched",
            [self.folder],
        )
    }

    pub(crate) fn begin_watching(&self, gives_up_backlog: bool) -> Result<()> {
        self.write(|db| {
            execute(db, "UPDATE folders SET was_watched = 1 WHERE id = ?", [self.folder])?;
            let sql = "UPDATE residents SET standing = 'new' WHERE folder = ? AND standing = 'backlog' AND ?";
            execute(db, sql, params![self.folder, gives_up_backlog]).map(drop)
        })
    }

    pub(crate) fn is_paused(&self) -> Result<bool> {
        self.exists(
            "SELECT 1 FROM folders WHERE id = ? AND is_paused",
            [self.folder],
        )
    }

    pub(crate) fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.write_one(
            "UPDATE folders SET is_paused = ? WHERE id = ?",
            params![is_paused, self.folder],
        )
    }
}
