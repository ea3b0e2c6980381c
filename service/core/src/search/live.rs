//! The index of a folder that a long-lived process keeps fresh, and searches with the warm model.

use std::{
    path::{Path, PathBuf},
    slice,
};

use dz_index::{Folder, WarmFolder};
use dz_types::Result;
use parking_lot::{Mutex, RwLock};

use super::{
    answer::{Found, answer},
    meaning,
    query::Search,
};
use crate::{context::Context, decide::Judge, ingest::Store};

/// One folder's index. A [`Refresher`](crate::Refresher) keeps its keywords fresh, and a
/// [`Backlog`](crate::Backlog) its vectors.
pub struct LiveIndex {
    pub(super) context: Context,
    pub(super) root: PathBuf,
    /// The warm folder, while it has every stored vector.
    pub(super) warm: RwLock<Option<WarmFolder>>,
    /// The index's entry for the folder, once it has been checked and filled. A rebuild makes a new one.
    pub(super) sound: Mutex<Option<Folder>>,
}

/// The answer of a [`LiveIndex`], and what it showed about the index.
#[derive(Debug)]
pub struct LiveFound {
    /// The hits. Whether the index is complete is left to the caller.
    pub found: Found,
    /// The index was replaced since it was filled, so hits may be missing.
    pub was_replaced: bool,
    /// The warm folder is out of date, and was not used.
    pub has_gone_stale: bool,
}

impl LiveIndex {
    pub(crate) fn new(context: Context, root: &Path) -> Self {
        Self {
            context,
            root: root.into(),
            warm: RwLock::default(),
            sound: Mutex::default(),
        }
    }

    /// Makes the state folder and the folder's entry in the index, if they are missing.
    pub fn create(&self) -> Result<()> {
        Store::with(&self.context, |store| store.folder(&self.root).map(drop))
    }

    /// Does now what the first query or download would otherwise wait for.
    pub fn warm_up(&self) -> Result<()> {
        Store::with(&self.context, |store| {
            let Some(embedder) = store.embedder()? else {
                return Ok(());
            };
            if let Some(vector) = store.embedded(embedder.warm_query("receipt")) {
                meaning::of(store, &vector)?;
            }
            Judge::new(store).warm_up()
        })
    }

    /// Has the next refresh check all of it.
    pub fn doubt(&self) {
        self.sound.lock().take();
    }

    /// The number of files that the models have yet to see.
    pub fn waiting(&self) -> Result<usize> {
        let stages = self.context.models.expected_stages().bits();
        Store::with(&self.context, |store| {
            Ok(store
                .index
                .files()
                .count(&store.folder(&self.root)?, stages)?
                .1)
        })
    }

    /// Searches it as it is, through the warm folder if it `is_complete`. `search.wait` is not used.
    pub fn search(&self, search: &Search, is_complete: bool) -> Result<LiveFound> {
        let asked = search.interpret()?;
        Store::with(&self.context, |store| {
            let folder = store.folder(&self.root)?;
            search.check_kinds(slice::from_ref(&folder))?;
            // Keywords answer while the model is being downloaded.
            let text = asked
                .text_to_embed()
                .filter(|_| !self.context.models.is_downloading_embedder());
            let embedder = text.as_ref().map_or(Ok(None), |_| store.embedder())?;
            let vector = embedder
                .zip(text)
                .and_then(|(embedder, text)| store.embedded(embedder.warm_query(&text)));

            let warm = self.warm.try_read().filter(|_| is_complete);
            let warm = warm.as_deref().and_then(Option::as_ref);
            let has_gone_stale = !warm.map_or(Ok(true), |warm| warm.is_current(&store.index))?;
            let warm = warm.filter(|_| !has_gone_stale);
            Ok(LiveFound {
                found: answer(
                    store,
                    &asked,
                    vector.as_deref(),
                    warm,
                    slice::from_ref(&folder),
                )?,
                was_replaced: self
                    .sound
                    .lock()
                    .as_ref()
                    .is_some_and(|sound| *sound != folder),
                has_gone_stale,
            })
        })
    }
}
