//! Finds files from a description.

use std::{
    path::{Path, PathBuf},
    thread,
};

use dz_index::{Features, Folder, Query};
use dz_types::{Error, Result};

use super::{
    answer::{Found, Hit, answer},
    meaning,
    query::{Asked, Search, Wait},
    update::Update,
};
use crate::{
    context::Context,
    ingest::{Store, sections},
    models::Embedder,
};

/// With more files or scanned pages than this waiting for the models, a search does not wait for them.
pub const BRIEF_WAIT: usize = 50;

/// A likely file for a query, with what the ranking observed about it.
pub type Observed = (PathBuf, Features);

/// Finds files, after bringing the index up to date.
pub struct Searcher<'a> {
    pub(crate) context: &'a Context,
}

impl Searcher<'_> {
    /// Brings the index of each of `folders` up to date, and searches them.
    pub fn find(&self, search: &Search, folders: &[PathBuf]) -> Result<Found> {
        let asked = search.interpret()?;
        Store::with(self.context, |store| {
            let folders = folders
                .iter()
                .map(|folder| store.folder(folder))
                .collect::<Result<Vec<_>>>()?;
            find(store, search, &asked, &folders)
        })
    }

    /// What the ranking observes about the likeliest files of an indexed `folder`, to fit its weights on.
    pub fn observe(&self, search: &Search, folder: &Path) -> Result<Vec<Observed>> {
        let asked = search.interpret()?;
        Store::with(self.context, |store| {
            let job = store.embedder()?.zip(asked.text_to_embed());
            let vector =
                job.and_then(|(embedder, text)| store.embedded(embedder.warm_query(&text)));
            let meaning = vector
                .as_ref()
                .map_or(Ok(None), |vector| meaning::of(store, vector))?;
            let mut query = Query::new(&asked.text);
            (query.vector, query.meaning, query.filter) =
                (vector.as_deref(), meaning.as_ref(), asked.filter.clone());
            let observed = store
                .index
                .search(&store.folder(folder)?, &query)
                .observe()?
                .into_iter();
            Ok(observed
                .map(|(file, features)| (file.path, features))
                .collect())
        })
    }

    /// The text that the index holds of a hit.
    pub fn text_of(&self, hit: &Hit) -> Result<String> {
        Store::with(self.context, |store| {
            let hash = store
                .index
                .files()
                .by_id(&store.folder(&hit.folder)?, &hit.id)?
                .and_then(|file| file.hash);
            let stored = hash
                .map(|hash| store.index.contents().get(&hash))
                .transpose()?;
            Ok(sections::readable(
                &stored.flatten().unwrap_or_default().text,
            ))
        })
    }

    /// As [`Self::find`], over every folder that was indexed, and `also` if it is given.
    pub fn find_everywhere(&self, search: &Search, also: Option<&Path>) -> Result<Found> {
        let asked = search.interpret()?;
        Store::with(self.context, |store| {
            also.map(|folder| store.folder(folder)).transpose()?;
            let mut folders = store.index.folders()?;
            if folders.is_empty() {
                self.context
                    .note("No folder has been indexed yet. `dz index FOLDER` adds one.");
            }
            folders.retain(|folder| {
                store
                    .folder(folder.path())
                    .map_err(|error| self.context.note(format!("Left out: {error}")))
                    .is_ok()
            });
            find(store, search, &asked, &folders)
        })
    }
}

fn find(store: &Store, search: &Search, asked: &Asked, folders: &[Folder]) -> Result<Found> {
    search.check_kinds(folders)?;
    let (mut is_busy, mut unseen) = (false, 0);
    let embed = || {
        let job = embedder_for_query(store)?.zip(asked.text_to_embed());
        Ok::<_, Error>(job.and_then(|(embedder, text)| store.embedded(embedder.query(&text))))
    };
    let vector = thread::scope(|scope| {
        let early = (!store.context.models.would_download_embedder()).then(|| scope.spawn(embed));
        for folder in folders {
            is_busy |= !refresh(store, folder, search.wait)?;
            unseen += waiting(store, folder)?;
        }
        early.map_or_else(embed, |early| {
            early
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    let found = answer(store, asked, vector.as_deref(), None, folders)?;
    Ok(Found {
        indexing: is_busy || unseen > 0,
        waiting: unseen,
        ..found
    })
}

/// Updates the index of `folder`. Gives false if another process is doing so.
fn refresh(store: &Store, folder: &Folder, wait: Wait) -> Result<bool> {
    let writer = if wait == Wait::Always {
        Some(store.wait_for(folder)?)
    } else {
        store.index.try_writer(folder)?
    };
    let Some(writer) = writer else {
        return Ok(false);
    };
    let update = Update::begin(store, folder, writer);
    update.catch_up()?;
    if wait == Wait::Always {
        update.complete()?;
    } else if wait == Wait::IfBrief && waiting(store, folder)? <= BRIEF_WAIT {
        update.complete_unless_over(BRIEF_WAIT)?;
    }
    Ok(true)
}

fn waiting(store: &Store, folder: &Folder) -> Result<usize> {
    let stages =
        if is_before_first_download(store)? || store.context.models.is_downloading_embedder() {
            store.context.models.expected_stages()
        } else {
            store.possible_stages()?
        };
    Ok(store.index.files().count(folder, stages.bits())?.1)
}

fn embedder_for_query<'a>(store: &Store<'a>) -> Result<Option<&'a Embedder>> {
    if is_before_first_download(store)? || store.context.models.is_downloading_embedder() {
        Ok(None)
    } else {
        store.embedder()
    }
}

/// With no vectors to compare it with, a query is not worth minutes of downloading.
fn is_before_first_download(store: &Store) -> Result<bool> {
    Ok(store.context.models.would_download_embedder() && store.index.vectors().model()?.is_none())
}
