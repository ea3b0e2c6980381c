//! An HNSW graph over stored vectors.
//!
//! It lives in memory only. hnsw_rs cannot delete, so a vector that left the catalogue stays in it.

use hnsw_rs::prelude::{Distance, Hnsw};

use crate::encoding::{cosine, encode};

const LINKS: usize = 24;
const LAYERS: usize = 16;
const BUILD_WIDTH: usize = 128;
/// The vectors that a search returns. Ranking looks at the fiftieth file, and each may have several.
const NEAREST: usize = 400;

struct CosineDistance;

impl Distance<u8> for CosineDistance {
    fn eval(&self, left: &[u8], right: &[u8]) -> f32 {
        // Rounding can take a cosine past 1, and hnsw_rs panics on a negative distance.
        (1.0 - cosine(left, right)).max(0.0)
    }
}

/// Finds a query's nearest vectors without looking at all of them.
pub(crate) struct Graph(Hnsw<'static, u8, CosineDistance>);

impl Graph {
    /// With more vectors it takes over 100 MB, and longer to build than it ever saves.
    pub(crate) const MOST_VECTORS: usize = 20_000;

    pub(crate) fn new(vectors: usize) -> Self {
        // `set_keeping_pruned` must stay off. It fills each node with near links, and hnsw_rs
        // then drops the far ones, which cuts every large cluster off from the rest.
        Self(Hnsw::new(
            LINKS,
            vectors,
            LAYERS,
            BUILD_WIDTH,
            CosineDistance,
        ))
    }

    /// Adds encoded `vectors`, which are numbered from `first` on.
    pub(crate) fn insert(&self, vectors: &[Vec<u8>], first: usize) {
        self.0
            .parallel_insert(&Vec::from_iter(vectors.iter().zip(first..)));
    }

    /// The number and the cosine of each of the nearest vectors.
    pub(crate) fn nearest(&self, query: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        let neighbours = self.0.search(&encode(query), NEAREST, NEAREST);
        neighbours
            .into_iter()
            .map(|it| (it.d_id, 1.0 - it.distance))
    }
}
