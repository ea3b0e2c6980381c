//! Stored vectors, and the exact scan over them.

use std::collections::HashSet;

use rusqlite::params;
use rustc_hash::FxHashMap;

use crate::{
    FileId, Folder, Hash, Result,
    catalogue::Catalogue,
    encoding::{cosine, decode, encode},
    rank::Similarities,
};

/// Which side of a content a vector stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The picture, or the first scanned page.
    Picture,
    /// A model's description of it.
    Description,
    /// The passage that starts at this byte of its text. The one that it is judged by is 0, wherever it starts.
    Passage(u32),
}

impl Part {
    pub(crate) fn code(self) -> i64 {
        match self {
            Self::Description => -2,
            Self::Picture => -1,
            Self::Passage(number) => number.into(),
        }
    }

    pub(crate) fn from_code(code: i64) -> Self {
        match u32::try_from(code) {
            Ok(number) => Self::Passage(number),
            Err(_) if code == -1 => Self::Picture,
            Err(_) => Self::Description,
        }
    }
}

/// Looking up one file's vectors costs about as much as reading this many in their stored order.
const LOOKUP_COST: usize = 10;

/// Holds only while the stored model is the first parameter, which another process may change.
const SAME_MODEL: &str = "(SELECT version FROM versions WHERE stage = 'model') = ?1";

/// The vectors in the catalogue.
pub struct Vectors<'a>(pub(crate) &'a Catalogue);

impl Vectors<'_> {
    /// Names the model whose vectors are stored. If it was another, its vectors are dropped, every
    /// file gets the `pending` bits, and its name is returned.
    pub fn use_model(&self, model: &str, pending: u32) -> Result<Option<String>> {
        self.0.change_version(
            "model",
            model,
            pending,
            "DELETE FROM vectors; DELETE FROM phrases",
        )
    }

    /// Names the way in which texts are cut into passages. If it is new, all but the first passages
    /// are dropped, and every file gets the `pending` bits.
    pub fn use_passages(&self, version: &str, pending: u32) -> Result<()> {
        self.0
            .change_version(
                "passages",
                version,
                pending,
                "DELETE FROM vectors WHERE part > 0",
            )
            .map(drop)
    }

    /// The parts of a content that have a vector.
    pub fn embedded_parts(&self, hash: &Hash) -> Result<HashSet<Part>> {
        let parts = self
            .0
            .rows("SELECT part FROM vectors WHERE hash = ?", [hash.0], |row| {
                Ok(Part::from_code(row.get(0)?))
            })?;
        Ok(parts.into_iter().collect())
    }

    /// The cosine of the encoded `query` with each passage of a content, by where that starts.
    pub(crate) fn passage_cosines(&self, hash: &Hash, query: &[u8]) -> Result<Vec<(usize, f32)>> {
        let sql = "SELECT part, vector FROM vectors WHERE hash = ? AND part >= 0 ORDER BY part";
        self.0.rows(sql, [hash.0], |row| {
            Ok((
                row.get::<_, u32>(0)? as usize,
                cosine(query, row.get_ref(1)?.as_blob()?),
            ))
        })
    }

    /// The model whose vectors are stored.
    pub fn model(&self) -> Result<Option<String>> {
        self.0.version("model")
    }

    /// The vector of one part of a content.
    pub fn get(&self, hash: &Hash, part: Part) -> Result<Option<Vec<f32>>> {
        let sql = "SELECT vector FROM vectors WHERE hash = ? AND part = ?";
        Ok(self
            .0
            .rows(sql, params![hash.0, part.code()], |row| {
                Ok(decode(&row.get::<_, Vec<u8>>(0)?))
            })?
            .pop())
    }

    /// Stores a unit vector that `model` made for a stored content.
    pub fn put(&self, model: &str, hash: &Hash, part: Part, vector: &[f32]) -> Result<()> {
        let sql = format!(
            "REPLACE INTO vectors (hash, part, vector) SELECT hash, ?3, ?4 FROM contents WHERE hash = ?2 AND {SAME_MODEL}"
        );
        self.0.db().prepare_cached(&sql)?.execute(params![
            model,
            hash.0,
            part.code(),
            encode(vector)
        ])?;
        Ok(())
    }

    /// The vector of a fixed phrase.
    pub fn phrase(&self, text: &str) -> Result<Option<Vec<f32>>> {
        let sql = "SELECT vector FROM phrases WHERE text = ?";
        Ok(self
            .0
            .rows(sql, [text], |row| Ok(decode(&row.get::<_, Vec<u8>>(0)?)))?
            .pop())
    }

    /// Stores the unit vector that `model` made for a fixed phrase.
    pub fn put_phrase(&self, model: &str, text: &str, vector: &[f32]) -> Result<()> {
        let sql = format!("REPLACE INTO phrases SELECT ?2, ?3 WHERE {SAME_MODEL}");
        self.0
            .db()
            .prepare_cached(&sql)?
            .execute(params![model, text, encode(vector)])?;
        Ok(())
    }

    /// Visits the encoded vector of each of `ids`, in order. One that is gone is empty.
    pub(crate) fn each(&self, ids: &[i64], mut visit: impl FnMut(&[u8])) -> Result<()> {
        let sql = "SELECT vector FROM vectors WHERE id = ?";
        // One transaction for each batch spares the locking, and lets others in between.
        for batch in ids.chunks(4096) {
            let mut db = self.0.db();
            let transaction = db.transaction()?;
            let mut statement = transaction.prepare_cached(sql)?;
            for id in batch {
                let mut rows = statement.query([id])?;
                let stored = rows.next()?.map(|row| row.get_ref(0)).transpose()?;
                visit(stored.and_then(|it| it.as_blob().ok()).unwrap_or_default());
            }
        }
        Ok(())
    }

    /// Compares `query` with every vector of `folder`.
    pub(crate) fn scan(&self, folder: &Folder, query: &[f32]) -> Result<Similarities> {
        let (query, mut similarities) = (encode(query), Similarities::default());
        let sql = "SELECT hash, id FROM files INDEXED BY files_by_pending WHERE folder = ? AND hash IS NOT NULL";
        let mut files = self.0.rows(sql, [folder.id], |row| {
            Ok((row.get::<_, [u8; 32]>(0)?, FileId(row.get(1)?)))
        })?;
        let stored: i64 =
            self.0
                .db()
                .query_row("SELECT coalesce(max(id), 0) FROM vectors", [], |row| {
                    row.get(0)
                })?;
        if files.len() * LOOKUP_COST < stored as usize {
            self.compare(files.iter().map(|(_, id)| *id), &query, &mut similarities)?;
            return Ok(similarities);
        }
        // Copies follow each other, and the first of them is looked up.
        files.sort_unstable();
        let firsts: FxHashMap<_, _> = files
            .iter()
            .enumerate()
            .rev()
            .map(|(at, (hash, _))| (hash, at))
            .collect();
        self.0
            .rows("SELECT hash, part, vector FROM vectors", [], |row| {
                let hash: [u8; 32] = row.get(0)?;
                let Some(&first) = firsts.get(&hash) else {
                    return Ok(());
                };
                let (part, cosine) = (
                    Part::from_code(row.get(1)?),
                    cosine(&query, row.get_ref(2)?.as_blob()?),
                );
                for (_, id) in files[first..]
                    .iter()
                    .take_while(|(other, _)| *other == hash)
                {
                    similarities.add(*id, part, cosine);
                }
                Ok(())
            })?;
        Ok(similarities)
    }

    /// Compares the encoded `query` with every vector of `files`.
    pub(crate) fn compare(
        &self,
        files: impl Iterator<Item = FileId>,
        query: &[u8],
        similarities: &mut Similarities,
    ) -> Result<()> {
        let ids = Vec::from_iter(files.map(|file| file.0));
        let sql = "SELECT files.id, part, vector FROM json_each(?) AS wanted
                   CROSS JOIN files ON files.id = wanted.value CROSS JOIN vectors USING (hash)";
        self.0.rows(sql, [format!("{ids:?}")], |row| {
            let cosine = cosine(query, row.get_ref(2)?.as_blob()?);
            similarities.add(FileId(row.get(0)?), Part::from_code(row.get(1)?), cosine);
            Ok(())
        })?;
        Ok(())
    }
}
