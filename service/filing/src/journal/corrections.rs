//! The corrections, which belong to no one folder.

use std::path::Path;

use dz_types::{AnyKind, Hash, Result};
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::{bytes, parsed_in, path_in},
    db::Db,
};
use crate::{Amendment, Correction, probe::Probe};

pub(crate) struct CorrectionTable<'a> {
    pub(super) db: &'a Db,
}

impl CorrectionTable<'_> {
    /// Gives whether the correction was still in force.
    pub(crate) fn withdraw(&self, amendment: &Amendment) -> Result<bool> {
        let (content, kind) = (amendment.content.to_string(), amendment.kind.as_str());
        let sql = "REPLACE INTO corrections (at, content, name, kind, likeness)
                   SELECT at, content, name, ?3, likeness FROM corrections WHERE content = ?1 AND kind = ?2";
        let changed = self.db.write(|db| match &amendment.earlier {
            Some(earlier) => db.execute(sql, [&content, kind, earlier.as_str()]),
            None => db.execute(
                "DELETE FROM corrections WHERE content = ? AND kind = ?",
                [&content, kind],
            ),
        });
        Ok(changed? > 0)
    }
}

/// The corrections in one state folder.
#[derive(Clone, Copy, Debug)]
pub struct Corrections<'a> {
    home: &'a Path,
}

impl<'a> Corrections<'a> {
    /// Those in the state folder `home`.
    pub fn at(home: &'a Path) -> Self {
        Self { home }
    }

    /// A text that changes whenever they do; empty with none.
    pub fn version(self) -> Result<String> {
        let sql = "SELECT coalesce(count(*) || ' up to ' || max(id), '') FROM corrections";
        Db::open_existing(self.home)?.map_or(Ok(String::new()), |db| db.value(sql, []))
    }

    /// Oldest first.
    pub fn all(self) -> Result<Vec<Correction>> {
        let Some(db) = Db::open_existing(self.home)? else {
            return Ok(Vec::new());
        };
        let sql = "SELECT id, at, content, name, kind, likeness FROM corrections ORDER BY id";
        db.rows(sql, [], |row| {
            Ok(Correction {
                id: row.get(0)?,
                at: parsed_in(row, 1)?,
                content: parsed_in(row, 2)?,
                name: path_in(row, 3)?,
                kind: row.get_ref(4)?.as_str()?.into(),
                likeness: row.get(5)?,
            })
        })
    }

    /// Says that `content`, which was called `name`, is a `kind`, in the place of any earlier word on it.
    pub fn save(
        self,
        content: Hash,
        name: &Path,
        kind: AnyKind,
        likeness: String,
    ) -> Result<(Correction, Amendment)> {
        let at = Timestamp::now();
        let (id, earlier) = Db::open(self.home, Probe::default())?.write(|db| {
            let sql = "SELECT max(kind) FROM corrections WHERE content = ?";
            let earlier: Option<String> = db.query_row(sql, [content.to_string()], |row| row.get(0))?;
            let sql = "REPLACE INTO corrections (at, content, name, kind, likeness) VALUES (?, ?, ?, ?, ?) RETURNING id";
            let values = params![at.to_string(), content.to_string(), bytes(name), kind.as_str(), likeness];
            Ok((db.query_row(sql, values, |row| row.get(0))?, earlier.map(AnyKind::from)))
        })?;
        let amendment = Amendment {
            content,
            kind: kind.clone(),
            earlier,
        };
        Ok((
            Correction {
                id,
                at,
                content,
                name: name.into(),
                kind,
                likeness,
            },
            amendment,
        ))
    }

    /// Forgets the one with this `id`, and gives whether there was one. No file moves.
    pub fn remove(self, id: i64) -> Result<bool> {
        let remove =
            |db: Db| db.write(|db| db.execute("DELETE FROM corrections WHERE id = ?", [id]));
        Ok(Db::open_existing(self.home)?.map_or(Ok(0), remove)? > 0)
    }
}
