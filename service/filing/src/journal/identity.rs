//! Which of the journal's folders a path is: the same, a renamed one, a copy or a new one.

use std::path::Path;

use rusqlite::params;

use super::Journal;
use crate::{
    Result,
    stored_path::{bytes, path_in},
};

impl Journal {
    /// Finds or adds the row of the folder at `path`, which carries `marker`. `still_at` says whether
    /// another place carries it too, which makes this folder a copy with a history of its own.
    pub(crate) fn identify(
        &mut self,
        path: &Path,
        birth: &str,
        marker: Option<&str>,
        still_at: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let sql = "SELECT id, marker IS NOT NULL FROM folders WHERE path = ? AND birth = ? ORDER BY marker IS NOT NULL, id";
        let here = self
            .rows(sql, params![bytes(path), birth], |row| {
                Ok((row.get::<_, i64>(0)?, row.get::<_, bool>(1)?))
            })?
            .pop();
        let owner = self
            .rows(
                "SELECT id, path FROM folders WHERE marker = ?",
                [marker],
                |row| Ok((row.get::<_, i64>(0)?, path_in(row, 1)?)),
            )?
            .pop();

        self.folder = match (here, owner) {
            (Some((id, true)), _) => id,
            (_, Some((id, recorded))) if recorded == path || !still_at(&recorded) => {
                self.write_one(
                    "UPDATE folders SET path = ?, birth = ? WHERE id = ?",
                    params![bytes(path), birth, id],
                )?;
                id
            }
            (Some((id, _)), owner) if owner.is_some() || marker.is_none() => id,
            (_, owner) => {
                // An unknown marker is kept, so that the journal that wrote it still knows the folder.
                let adopted = marker.filter(|_| owner.is_none());
                let sql = "INSERT INTO folders (path, birth, marker, has_lost_history) VALUES (?1, ?2, ?3, ?3 IS NOT NULL) RETURNING id";
                self.write(|db| {
                    Ok(db.query_row(sql, params![bytes(path), birth, adopted], |row| row.get(0))?)
                })?
            }
        };
        Ok(())
    }

    /// The folder's marker, which is made if it has none yet.
    pub(crate) fn marker(&self) -> Result<String> {
        let sql = "UPDATE folders SET marker = coalesce(marker, lower(hex(randomblob(16)))) WHERE id = ? RETURNING marker";
        self.write(|db| Ok(db.query_row(sql, [self.folder], |row| row.get(0))?))
    }

    pub(crate) fn has_lost_history(&self) -> Result<bool> {
        Ok(self.db.query_row(
            "SELECT has_lost_history FROM folders WHERE id = ?",
            [self.folder],
            |row| row.get(0),
        )?)
    }
}
