//! An HNSW graph over a folder's stored vectors, for processes that answer many queries.
//!
//! The graph lives in memory only. hnsw_rs cannot delete, so a vector that left the catalogue
//! stays as a tombstone until there are enough of them to be worth a rebuild.

use std::collections::{HashMap, HashSet};

use hnsw_rs::prelude::{Distance, Hnsw};

use crate::{
    FileId, Folder, Index, Part, Result,
    rank::Similarities,
    vectors::{cosine, encode},
};

const LINKS: usize = 24;
const LAYERS: usize = 16;
const BUILD_WIDTH: usize = 128;
/// The vectors that a search returns. Ranking looks at the fiftieth file, and each may have eight.
const NEAREST: usize = 400;
/// The graph is rebuilt when more than one node in this many is a tombstone.
const TOMBSTONE_SHARE: usize = 4;
/// Vectors read and inserted at a time.
const BATCH: usize = 4096;

struct CosineDistance;

impl Distance<u8> for CosineDistance {
    fn eval(&self, left: &[u8], right: &[u8]) -> f32 {
        // Rounding can take a cosine past 1, and hnsw_rs panics on a negative distance.
        (1.0 - cosine(left, right)).max(0.0)
    }
}

/// Finds a query's nearest vectors without looking at all of them.
pub struct Graph {
    nodes: Hnsw<'static, u8, CosineDistance>,
    inserted: HashSet<i64>,
    /// The files that each live vector belongs to.
    owners: HashMap<i64, Vec<(FileId, Part)>>,
    revision: String,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            // `set_keeping_pruned` must stay off. It fills each node with near links, and hnsw_rs
            // then drops the far ones, which cuts every large cluster off from the rest.
            nodes: Hnsw::new(LINKS, BATCH, LAYERS, BUILD_WIDTH, CosineDistance),
            inserted: HashSet::new(),
            owners: HashMap::new(),
            revision: String::new(),
        }
    }
}

impl Graph {
    /// Brings the graph in line with the vectors that `folder` has now.
    pub fn refresh(&mut self, index: &Index, folder: &Folder) -> Result<()> {
        let revision = index.revision()?;
        if revision == self.revision {
            return Ok(());
        }
        let mut owners: HashMap<i64, Vec<_>> = HashMap::new();
        let sql = "SELECT vectors.id, files.id, part FROM files JOIN vectors USING (hash) WHERE folder = ?";
        index.rows(sql, [folder.id], |row| {
            owners
                .entry(row.get(0)?)
                .or_default()
                .push((FileId(row.get(1)?), Part::from_code(row.get(2)?)));
            Ok(())
        })?;
        let tombstones = self
            .inserted
            .iter()
            .filter(|id| !owners.contains_key(id))
            .count();
        if tombstones * TOMBSTONE_SHARE > self.inserted.len() {
            *self = Self::default();
        }

        let new: Vec<_> = owners
            .keys()
            .copied()
            .filter(|id| !self.inserted.contains(id))
            .collect();
        for ids in new.chunks(BATCH) {
            let mut batch = Vec::new();
            for &id in ids {
                let sql = "SELECT vector FROM vectors WHERE id = ?";
                batch.extend(index.rows(sql, [id], |row| {
                    Ok((row.get::<_, Vec<u8>>(0)?, id as usize))
                })?);
            }
            self.nodes.parallel_insert(
                &batch
                    .iter()
                    .map(|(vector, id)| (vector, *id))
                    .collect::<Vec<_>>(),
            );
            self.inserted.extend(ids);
        }
        (self.owners, self.revision) = (owners, revision);
        Ok(())
    }

    /// Whether `index` is as it was at the last refresh. Any process may have changed or rebuilt it.
    pub fn is_current(&self, index: &Index) -> Result<bool> {
        Ok(self.revision == index.revision()?)
    }

    pub(crate) fn nearest(&self, query: &[f32]) -> Similarities {
        let mut similarities = Similarities::default();
        for neighbour in self.nodes.search(&encode(query), NEAREST, NEAREST) {
            for &(file, part) in self
                .owners
                .get(&(neighbour.d_id as i64))
                .into_iter()
                .flatten()
            {
                similarities.add(file, part, 1.0 - neighbour.distance);
            }
        }
        similarities
    }
}
