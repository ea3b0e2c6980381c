//! The corrections, which belong to no one folder.

use std::path::Path;

use dz_types::{Hash, Result};
use jiff::Timestamp;
use rusqlite::params;

use super::{
    columns::{bytes, parsed_in, path_in},
    db::Db,
};
use crate::{Amendment, Aspect, Correction, probe::Probe};

pub(crate) struct CorrectionTable<'a> {
    pub(super) db: &'a Db,
}

impl CorrectionTable<'_> {
    /// Gives whether the correction was still in force.
    pub(crate) fn withdraw(&self, amendment: &Amendment) -> Result<bool> {
        let Amendment {
            content,
            aspect,
            value,
            earlier,
        } = amendment;
        let (content, aspect) = (content.to_string(), <&str>::from(aspect));
        let restore = "REPLACE INTO corrections (at, content, name, aspect, value, likeness)
                       SELECT at, content, name, aspect, ?4, likeness FROM corrections WHERE (content, aspect, value) = (?1, ?2, ?3)";
        let remove = "DELETE FROM corrections WHERE (content, aspect, value) = (?, ?, ?)";
        let changed = self.db.write(|db| match earlier {
            Some(earlier) => db.execute(restore, [&content, aspect, value, earlier]),
            None => db.execute(remove, [&content, aspect, value]),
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

    /// The same, for those of kinds alone.
    pub fn version_of_kinds(self) -> Result<String> {
        let sql = "SELECT coalesce(count(*) || ' up to ' || max(id), '') FROM corrections WHERE aspect = 'kind'";
        Db::open_existing(self.home)?.map_or(Ok(String::new()), |db| db.value(sql, []))
    }

    /// Oldest first.
    pub fn all(self) -> Result<Vec<Correction>> {
        let Some(db) = Db::open_existing(self.home)? else {
            return Ok(Vec::new());
        };
        let sql =
            "SELECT id, at, content, name, aspect, value, likeness FROM corrections ORDER BY id";
        db.rows(sql, [], |row| {
            Ok(Correction {
                id: row.get(0)?,
                at: parsed_in(row, 1)?,
                content: parsed_in(row, 2)?,
                name: path_in(row, 3)?,
                aspect: parsed_in(row, 4)?,
                value: row.get(5)?,
                likeness: row.get(6)?,
            })
        })
    }

    /// Saves what is `said` of `content`, which was called `name`, in the place of any earlier word on
    /// the same aspects. Each comes with its value and its likeness.
    pub fn save(
        self,
        content: Hash,
        name: &Path,
        said: &[(Aspect, String, String)],
    ) -> Result<(Vec<Correction>, Vec<Amendment>)> {
        let at = Timestamp::now();
        Db::open(self.home, Probe::default())?.write(|db| {
            let save = |(aspect, value, likeness): (Aspect, String, String)| {
                let (key, hash) = (<&str>::from(aspect), content.to_string());
                let sql = "SELECT max(value) FROM corrections WHERE (content, aspect) = (?, ?)";
                let earlier = db.query_row(sql, [&hash, key], |row| row.get(0))?;
                let sql = "REPLACE INTO corrections (at, content, name, aspect, value, likeness) VALUES (?, ?, ?, ?, ?, ?) RETURNING id";
                let id = db.query_row(sql, params![at.to_string(), hash, bytes(name), key, value, likeness], |row| row.get(0))?;
                let amendment = Amendment { content, aspect, value: value.clone(), earlier };
                Ok((Correction { id, at, content, name: name.into(), aspect, value, likeness }, amendment))
            };
            said.iter().cloned().map(save).collect()
        })
    }

    /// Forgets the one with this `id`, and gives whether there was one. No file moves.
    pub fn remove(self, id: i64) -> Result<bool> {
        let remove =
            |db: Db| db.write(|db| db.execute("DELETE FROM corrections WHERE id = ?", [id]));
        Ok(Db::open_existing(self.home)?.map_or(Ok(0), remove)? > 0)
    }
}
