//! The folders: which of them a path is (the same, a renamed one, a copy or a new one), and how each is watched.

use std::path::{Path, PathBuf};

use dz_types::Result;
use rusqlite::{Connection, params};

use super::{
    columns::{bytes, path_in},
    db::{Db, execute},
};

/// The row that a marker belongs to.
struct Owner {
    id: i64,
    path: PathBuf,
    birth: String,
    former_birth: Option<String>,
}

pub(crate) struct FolderTable<'a> {
    pub(super) db: &'a Db,
}

impl FolderTable<'_> {
    /// Finds or adds the row of the folder at `path`, which carries `marker`. `still_at` says whether
    /// another place carries it too, which makes this folder a copy with a history of its own.
    pub(crate) fn identify(
        &self,
        path: &Path,
        birth: &str,
        marker: Option<&str>,
        still_at: impl Fn(&Path) -> bool,
    ) -> Result<i64> {
        let sql = "SELECT id, marker IS NOT NULL FROM folders WHERE path = ? AND birth = ? ORDER BY marker IS NOT NULL, id";
        let here = self
            .db
            .rows(sql, params![bytes(path), birth], |row| {
                Ok((row.get::<_, i64>(0)?, row.get::<_, bool>(1)?))
            })?
            .pop();
        let sql = "SELECT id, path, birth, former_birth FROM folders WHERE marker = ?";
        let read = |row: &rusqlite::Row| {
            Ok(Owner {
                id: row.get(0)?,
                path: path_in(row, 1)?,
                birth: row.get(2)?,
                former_birth: row.get(3)?,
            })
        };
        let owner = self.db.rows(sql, [marker], read)?.pop();

        let is_heir = |owner: &Owner| {
            owner.path == path
                || owner.former_birth.as_deref() == Some(birth)
                || !still_at(&owner.path)
        };
        Ok(match (here, owner) {
            (Some((id, true)), _) => id,
            (_, Some(owner)) if is_heir(&owner) => self.take_over(&owner, path, birth)?,
            (Some((id, _)), owner) if owner.is_some() || marker.is_none() => id,
            // An unknown marker is kept, so that the journal that wrote it still knows the folder.
            (_, owner) => self.add_folder(path, birth, marker.filter(|_| owner.is_none()))?,
        })
    }

    fn take_over(&self, owner: &Owner, path: &Path, birth: &str) -> Result<i64> {
        self.db.write(|db| {
            db.execute(
                "UPDATE folders SET path = ? WHERE id = ?",
                params![bytes(path), owner.id],
            )?;
            if owner.birth != birth {
                let former =
                    Some(&owner.birth).filter(|_| owner.former_birth.as_deref() != Some(birth));
                let sql =
                    "UPDATE folders SET birth = ?, former_birth = ?, was_watched = 0 WHERE id = ?";
                db.execute(sql, params![birth, former, owner.id])?;
                db.execute(
                    "UPDATE residents SET is_restored = 1 WHERE folder = ?",
                    [owner.id],
                )?;
            }
            Ok(owner.id)
        })
    }

    fn add_folder(&self, path: &Path, birth: &str, marker: Option<&str>) -> Result<i64> {
        self.db.write(|db| {
            let sql = "INSERT INTO folders (path, birth, marker, has_lost_history) VALUES (?1, ?2, ?3, ?3 IS NOT NULL) RETURNING id";
            let id = db.query_row(sql, params![bytes(path), birth, marker], |row| row.get(0))?;
            inherit_wishes(db, id)?;
            Ok(id)
        })
    }

    /// The folder's marker, which is made if it has none yet.
    pub(crate) fn marker(&self) -> Result<String> {
        let sql = "UPDATE folders SET marker = coalesce(marker, lower(hex(randomblob(16)))) WHERE id = ? RETURNING marker";
        self.db
            .write(|db| db.query_row(sql, [self.db.folder], |row| row.get(0)))
    }

    pub(crate) fn was_watched(&self) -> Result<bool> {
        self.db.exists(
            "SELECT 1 FROM folders WHERE id = ? AND was_watched",
            [self.db.folder],
        )
    }

    pub(crate) fn begin_watching(&self, gives_up_backlog: bool) -> Result<()> {
        self.db.write(|db| {
            execute(db, "UPDATE folders SET was_watched = 1 WHERE id = ?", [self.db.folder])?;
            let sql = "UPDATE residents SET standing = 'new' WHERE folder = ? AND standing = 'backlog' AND ?";
            execute(db, sql, params![self.db.folder, gives_up_backlog]).map(drop)
        })
    }

    pub(crate) fn is_paused(&self) -> Result<bool> {
        self.db.exists(
            "SELECT 1 FROM folders WHERE id = ? AND is_paused",
            [self.db.folder],
        )
    }

    pub(crate) fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.db.write_one(
            "UPDATE folders SET is_paused = ? WHERE id = ?",
            params![is_paused, self.db.folder],
        )
    }

    pub(crate) fn has_lost_history(&self) -> Result<bool> {
        self.db.exists(
            "SELECT 1 FROM folders WHERE id = ? AND has_lost_history",
            [self.db.folder],
        )
    }
}

/// A folder has no marker before its first run, so a renamed or restored one looks new. What the
/// user said of the last folder with its path or its birth can only hold files back, and so is safe to keep.
fn inherit_wishes(db: &Connection, folder: i64) -> rusqlite::Result<()> {
    let former = "(SELECT max(old.id) FROM folders old, folders new
                   WHERE new.id = ?1 AND old.id != ?1 AND (old.path = new.path OR old.birth = new.birth))";
    let sql = format!(
        "UPDATE folders SET is_paused = coalesce((SELECT is_paused FROM folders WHERE id = {former}), 0) WHERE id = ?1"
    );
    db.execute(&sql, [folder])?;
    let sql = format!(
        "INSERT INTO residents (folder, identity, name, size, modified, sketch, standing, question, is_unticked, is_restored)
         SELECT ?1, identity, name, size, modified, sketch, standing, question, is_unticked, 1
         FROM residents WHERE folder = {former} AND standing != 'released'"
    );
    db.execute(&sql, [folder])?;
    Ok(())
}

/// Whether any folder of the state folder `home` has been filed or watched.
pub fn has_history(home: &std::path::Path) -> Result<bool> {
    let sql =
        "SELECT EXISTS (SELECT 1 FROM runs) OR EXISTS (SELECT 1 FROM folders WHERE was_watched)";
    Db::open_existing(home)?.map_or(Ok(false), |db| db.value(sql, []))
}
