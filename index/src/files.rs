//! The catalogue's list of each folder's files.

use std::path::Path;

use rusqlite::{Params, Row, params};

use crate::{
    File, FileId, Folder, Hash, Result,
    catalogue::{Catalogue, bytes},
    filter::Traits,
};

/// The files in the catalogue.
pub struct Files<'a>(pub(crate) &'a Catalogue);

impl Files<'_> {
    /// The files of `folder`.
    pub fn of(&self, folder: &Folder) -> Result<Vec<File>> {
        let clause = "INDEXED BY files_by_pending WHERE folder = ?";
        let mut files = self.select(clause, [folder.id])?;
        // SQLite would copy every row to sort them.
        files.sort_by_key(|file| file.id);
        Ok(files)
    }

    /// The files of `folder` that have any of the `pending` bits, newest first.
    pub fn pending(&self, folder: &Folder, pending: u32) -> Result<Vec<File>> {
        // `pending > 0` lets SQLite pass over the finished files in its index.
        let clause = "WHERE folder = ? AND pending > 0 AND pending & ? ORDER BY modified DESC";
        self.select(clause, params![folder.id, pending])
    }

    /// Gives the `pending` bits to every file with this content, in any folder.
    pub fn mark_pending(&self, hash: &Hash, pending: u32) -> Result<()> {
        self.0.db().execute(
            "UPDATE files SET pending = pending | ? WHERE hash = ?",
            params![pending, hash.0],
        )?;
        Ok(())
    }

    /// Notes the content of a file that is listed but not yet read, so that the content is kept.
    /// Gives whether the file is listed with that content.
    pub fn claim(&self, folder: &Folder, path: &Path, hash: &Hash) -> Result<bool> {
        let sql = "UPDATE files SET hash = ?1 WHERE folder = ?2 AND path = ?3 AND (hash IS NULL OR hash = ?1)";
        Ok(self
            .0
            .db()
            .prepare_cached(sql)?
            .execute(params![hash.0, folder.id, bytes(path)])?
            > 0)
    }

    /// The file of `folder` that has this id, as [`FileId`] displays it.
    pub fn by_id(&self, folder: &Folder, id: &str) -> Result<Option<File>> {
        let clause = "WHERE folder = ? AND id = ?";
        Ok(self
            .select(clause, params![folder.id, id.parse::<i64>().ok()])?
            .pop())
    }

    /// The file at `path` in `folder`.
    pub fn at(&self, folder: &Folder, path: &Path) -> Result<Option<File>> {
        let clause = "WHERE folder = ? AND path = ?";
        Ok(self.select(clause, params![folder.id, bytes(path)])?.pop())
    }

    /// The files of `folder` that have this content.
    pub fn with_content(&self, folder: &Folder, hash: &Hash) -> Result<Vec<File>> {
        let clause = "INDEXED BY files_by_hash WHERE folder = ? AND hash = ?";
        self.select(clause, params![folder.id, hash.0])
    }

    /// The number of files of `folder`, and of those that have any of the `pending` bits.
    pub fn count(&self, folder: &Folder, pending: u32) -> Result<(usize, usize)> {
        let sql = "SELECT count(*), count(nullif(pending & ?, 0)) FROM files WHERE folder = ?";
        let read = |row: &Row| {
            Ok((
                row.get::<_, u32>(0)? as usize,
                row.get::<_, u32>(1)? as usize,
            ))
        };
        Ok(self
            .0
            .db()
            .prepare_cached(sql)?
            .query_row(params![pending, folder.id], read)?)
    }

    pub(crate) fn get(&self, id: FileId) -> Result<Option<File>> {
        let clause = "WHERE id = ?";
        Ok(self.select(clause, [id.0])?.pop())
    }

    pub(crate) fn traits(&self, folder: &Folder) -> Result<Vec<Traits>> {
        let sql = format!(
            "SELECT {} FROM files INDEXED BY files_by_pending WHERE folder = ?",
            Traits::COLUMNS
        );
        self.0.rows(&sql, [folder.id], Traits::from_row)
    }

    /// A text that changes whenever a file is added, renamed, changed or removed.
    pub fn revision(&self) -> Result<String> {
        let sql = "SELECT CAST(seq AS TEXT) FROM sqlite_sequence WHERE name = 'keyword_queue'";
        Ok(self
            .0
            .rows(sql, [], |row| row.get(0))?
            .pop()
            .unwrap_or_default())
    }

    fn select(&self, clause: &str, parameters: impl Params) -> Result<Vec<File>> {
        let sql = format!("SELECT {} FROM files {clause}", File::COLUMNS);
        self.0.rows(&sql, parameters, File::from_row)
    }
}
