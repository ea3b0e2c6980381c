//! The loose files that the user has said something about.

use std::path::PathBuf;

use dz_os::Identity;
use dz_types::Result;
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::{bytes, path_in},
    db::{Db, execute},
};
use crate::sketch::Sketch;

/// What a watcher is to do with a loose file.
#[derive(Clone, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    /// File it.
    #[default]
    New,
    /// Leave it, since it was there before watching began.
    Backlog,
    /// Leave it, since the user put it back or said so.
    Kept,
    /// Move it only on an answer. The token names the question.
    Asked(String),
    /// The same, for a question about a batch.
    Batched(String),
    /// File it if the guard allows, since the user said yes to its batch.
    Released,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Resident {
    pub(crate) name: PathBuf,
    pub(crate) identity: Identity,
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

impl Resident {
    pub(crate) fn inheriting(self, old: &Self) -> Self {
        let is_unchanged = (self.size, self.modified) == (old.size, old.modified);
        Self {
            standing: old.standing.clone(),
            is_unticked: old.is_unticked,
            sketch: self.sketch.or(old.sketch.clone().filter(|_| is_unchanged)),
            ..self
        }
    }

    pub(crate) fn is_copy_of(&self, old: &Self) -> bool {
        let sketches = self.sketch.as_ref().zip(old.sketch.as_ref());
        sketches.is_some_and(|(new, old)| new.is_copy_of(old))
    }
}

impl Standing {
    fn token(&self) -> Option<&str> {
        match self {
            Self::Asked(token) | Self::Batched(token) => Some(token),
            _ => None,
        }
    }

    fn from_stored(word: &str, token: Option<String>) -> Self {
        match (word.parse(), token) {
            (Ok(Self::Asked(_)), Some(token)) => Self::Asked(token),
            (Ok(Self::Batched(_)), Some(token)) => Self::Batched(token),
            (standing, _) => standing.unwrap_or(Self::Kept),
        }
    }
}

pub(crate) struct ResidentTable<'a> {
    pub(super) db: &'a Db,
}

impl ResidentTable<'_> {
    pub(crate) fn all(&self) -> Result<Vec<Resident>> {
        let sql = "SELECT name, identity, size, modified, sketch, standing, question, is_unticked, gone_at, was_deleted, is_restored
                   FROM residents WHERE folder = ?";
        self.db.rows(sql, [self.db.folder], |row| {
            Ok(Resident {
                name: path_in(row, 0)?,
                identity: row.get::<_, String>(1)?.into(),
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
        self.db.exists(
            "SELECT 1 FROM residents WHERE folder = ? AND is_unticked",
            [self.db.folder],
        )
    }

    pub(crate) fn change(&self, forgotten: &[Identity], stored: &[Resident]) -> Result<()> {
        if forgotten.is_empty() && stored.is_empty() {
            return Ok(());
        }
        self.db.write(|db| {
            for identity in forgotten {
                let sql = "DELETE FROM residents WHERE folder = ? AND identity = ?";
                execute(db, sql, params![self.db.folder, identity.as_str()])?;
            }
            for it in stored {
                let sql = "REPLACE INTO residents (folder, name, identity, size, modified, sketch, standing, question, is_unticked, gone_at, was_deleted, is_restored)
                           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
                let (standing, question) = (<&str>::from(&it.standing), it.standing.token());
                let (sketch, gone_at) = (it.sketch.as_ref().map(Sketch::to_bytes), it.gone_at.map(|at| at.to_string()));
                execute(db, sql, params![self.db.folder, bytes(&it.name), it.identity.as_str(), it.size, it.modified, sketch, standing, question, it.is_unticked, gone_at, it.was_deleted, it.is_restored])?;
            }
            Ok(())
        })
    }
}
