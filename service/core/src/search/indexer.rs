//! Adds folders to the index, and removes them.

use std::path::Path;

use dz_types::{Error, Result};

use super::update::{Indexed, Update, list_if_free};
use crate::{context::Context, ingest::Store};

/// Adds folders to the index, and removes them.
pub struct Indexer<'a> {
    pub(crate) context: &'a Context,
}

impl Indexer<'_> {
    /// Indexes `folder` as completely as the models at hand allow.
    pub fn index(&self, folder: &Path) -> Result<Indexed> {
        Store::with(self.context, |store| {
            let folder = store.folder(folder)?;
            let update = Update::begin(store, &folder, store.wait_for(&folder)?);
            let mut indexed = update.catch_up()?;
            if indexed.files > 0 {
                update.complete()?;
            }
            indexed.failed = update.failed();
            Ok(indexed)
        })
    }

    /// Removes from the index the text and keywords of files that were deleted or are now ignored,
    /// in `folder` and among those that were classified by themselves. No file is opened.
    pub fn forget_what_is_gone(&self, folder: &Path) -> Result<()> {
        if !self.context.settings.index_folder().exists() {
            return Ok(());
        }
        let root = folder.canonicalize().ok();
        Store::with(self.context, |store| {
            let mut folders = store.index.folders()?;
            folders.retain(|known| {
                root.as_ref()
                    .is_some_and(|root| root.starts_with(known.path()))
            });
            folders
                .iter()
                .filter(|known| known.path().is_dir())
                .try_for_each(|known| list_if_free(store, known))?;
            store.sweep()
        })
    }

    /// Removes from the index all that it holds of `folder` and below. Gives the number of files.
    pub fn forget(&self, folder: &Path) -> Result<usize> {
        let root = folder
            .canonicalize()
            .or_else(|_| std::path::absolute(folder))
            .map_err(Error::folder(folder))?;
        Store::with(self.context, |store| {
            let mut files = 0;
            for indexed in store.index.folders()? {
                if indexed.path().starts_with(&root) {
                    files += store.wait_for(&indexed)?.remove_folder()?;
                } else if root.starts_with(indexed.path()) {
                    self.context.note(format!("The index of {} covers it too; a line in its .dropzoneignore keeps it out.", indexed.path().display()));
                }
            }
            store
                .index
                .contents()
                .sweep(|loose| !loose.starts_with(&root))?;
            Ok(files)
        })
    }
}
