//! What was read from files, kept by content hash.

use std::path::{Path, PathBuf};

use dz_types::Hash;
use jiff::Timestamp;
use rusqlite::params;

use crate::{
    Result,
    catalogue::{Catalogue, bytes, path_in},
};

/// How long the content of a file outside the indexed folders stays cached.
const LOOSE_SECONDS: i64 = 30 * 24 * 60 * 60;

/// One content in the catalogue.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stored {
    /// Its text, all of which is searched.
    pub text: String,
    /// A model's description of it, which is searched too.
    pub description: String,
    /// Whatever else the caller keeps about it.
    pub details: String,
}

/// The contents in the catalogue.
pub struct Contents<'a>(pub(crate) &'a Catalogue);

impl Contents<'_> {
    /// The content with this hash.
    pub fn get(&self, hash: &Hash) -> Result<Option<Stored>> {
        let sql = "SELECT text, description, details FROM contents WHERE hash = ?";
        let read = |row: &rusqlite::Row| {
            Ok(Stored {
                text: row.get(0)?,
                description: row.get(1)?,
                details: row.get(2)?,
            })
        };
        Ok(self.0.rows(sql, [hash.0], read)?.pop())
    }

    /// So many characters from the start of that content's text.
    pub fn opening(&self, hash: &Hash, characters: usize) -> Result<String> {
        Ok(self.start_and_length(hash, characters)?.0)
    }

    /// The same, and the bytes of the whole text.
    pub(crate) fn start_and_length(
        &self,
        hash: &Hash,
        characters: usize,
    ) -> Result<(String, usize)> {
        let sql = "SELECT substr(text, 1, ?), octet_length(text) FROM contents WHERE hash = ?";
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize));
        Ok(self
            .0
            .rows(sql, params![characters as i64, hash.0], read)?
            .pop()
            .unwrap_or_default())
    }

    /// Stores a content. Vectors made from an earlier text or description are dropped.
    pub fn put(&self, hash: &Hash, content: &Stored) -> Result<()> {
        self.0
            .db()
            .prepare_cached(
                "INSERT INTO contents (hash, text, description, details) VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT DO UPDATE SET text = ?2, description = ?3, details = ?4",
            )?
            .execute(params![
                hash.0,
                content.text,
                content.description,
                content.details
            ])?;
        Ok(())
    }

    /// Keeps the content of the file at the absolute `path` for 30 days, though no folder lists it.
    pub fn keep_loose(&self, path: &Path, hash: &Hash) -> Result<()> {
        self.keep_from(&[(path.into(), *hash)], Timestamp::now())
    }

    /// The same for several files. Until `due`, a file need not be at its path yet.
    pub fn keep_from(&self, files: &[(PathBuf, Hash)], due: Timestamp) -> Result<()> {
        self.0.write(|db| {
            for (path, hash) in files {
                db.execute("DELETE FROM loose_files WHERE path = ?", [bytes(path)])?;
                db.execute(
                    "INSERT INTO loose_files VALUES (?, ?, ?)",
                    params![bytes(path), hash.0, due.as_second()],
                )?;
            }
            Ok(())
        })
    }

    /// Deletes the contents that no file has any more. Loose files count until they are old, or
    /// `is_wanted` turns their path down.
    pub fn sweep(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
        let now = Timestamp::now().as_second();
        let mut loose = self
            .0
            .rows("SELECT path, used FROM loose_files", [], |row| {
                Ok((path_in(row, 0)?, row.get::<_, i64>(1)?))
            })?;
        loose
            .retain(|(path, used)| *used < now - LOOSE_SECONDS || *used <= now && !is_wanted(path));
        let deleted = self.0.write(|db| {
            for (path, _) in &loose {
                db.execute("DELETE FROM loose_files WHERE path = ?", [bytes(path)])?;
            }
            let deleted = db.execute(
                "DELETE FROM contents WHERE hash IN (SELECT hash FROM orphans o
                 WHERE NOT EXISTS (SELECT 1 FROM files WHERE hash = o.hash)
                 AND NOT EXISTS (SELECT 1 FROM loose_files WHERE hash = o.hash))",
                [],
            )?;
            db.execute("DELETE FROM orphans WHERE true", [])?;
            Ok(deleted)
        })?;
        if deleted > 0 {
            // The write-ahead log still holds the deleted text.
            self.0
                .db()
                .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        }
        Ok(())
    }
}
