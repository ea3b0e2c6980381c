//! The vectors of the fixed phrases that files are compared with.

use std::sync::OnceLock;

use dz_classify::{Motifs, Prototypes};
use dz_types::Result;
use rayon::prelude::*;

use crate::ingest::Store;

/// Each set is embedded when it is first needed. There is none without an embedder.
#[derive(Default)]
pub(super) struct Phrases {
    prototypes: OnceLock<Option<Prototypes>>,
    motifs: OnceLock<Option<Motifs>>,
}

impl Phrases {
    pub(super) fn prototypes(&self, store: &Store) -> Result<Option<&Prototypes>> {
        embedded_once(
            store,
            &self.prototypes,
            Prototypes::descriptions,
            Prototypes::new,
        )
    }

    pub(super) fn motifs(&self, store: &Store) -> Result<Option<&Motifs>> {
        embedded_once(store, &self.motifs, Motifs::descriptions, Motifs::new)
    }
}

/// Fills `cell` with what `make` makes of the vectors of `texts`.
fn embedded_once<'c, T, Texts: IntoIterator<Item = &'static str>>(
    store: &Store,
    cell: &'c OnceLock<Option<T>>,
    texts: fn() -> Texts,
    make: fn(Vec<Vec<f32>>) -> T,
) -> Result<Option<&'c T>> {
    let Some(embedder) = store.embedder()? else {
        return Ok(None);
    };
    let mut failure = None;
    let made = cell.get_or_init(|| {
        // A short text keeps only one core busy.
        let vectors = Vec::from_iter(texts())
            .into_par_iter()
            .map(|text| store.phrase(embedder, text));
        vectors
            .collect::<Result<Option<_>>>()
            .map_err(|error| failure = Some(error))
            .ok()?
            .map(make)
    });
    failure.map_or(Ok(made.as_ref()), Err)
}
