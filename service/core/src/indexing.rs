//! Adds folders to the index, and removes them.

use std::{fs, path::Path};

use dz_index::{File, Folder, Writer};
use dz_read::Reader;
use serde::Serialize;

use crate::{
    Engine, Error, Result, ignore::Ignores, item::Item, pipeline::Pipeline, record::Record, stage,
    update::Update,
};

/// What one update of a folder's index did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Indexed {
    /// The files in the folder.
    pub files: usize,
    /// Files that were new.
    pub added: usize,
    /// Files that were gone, or are now ignored.
    pub removed: usize,
    /// Files that were renamed or moved within the folder.
    pub moved: usize,
    /// Files that this update could not read. They are found by name.
    pub failed: usize,
}

impl Engine {
    /// Indexes `folder` as completely as the models at hand allow.
    pub fn index(&self, folder: &Path) -> Result<Indexed> {
        self.with_pipeline(|pipeline| {
            let folder = pipeline.folder(folder)?;
            let update = Update::begin(pipeline, &folder, pipeline.wait_for(&folder)?);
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
        if !self.settings.index_folder().exists() {
            return Ok(());
        }
        let root = folder.canonicalize().ok();
        self.with_pipeline(|pipeline| {
            let mut folders = pipeline.index.folders()?;
            folders.retain(|known| {
                root.as_ref()
                    .is_some_and(|root| root.starts_with(known.path()))
            });
            folders
                .iter()
                .filter(|known| known.path().is_dir())
                .try_for_each(|known| pipeline.list_if_free(known))?;
            pipeline.sweep()
        })
    }

    /// Removes from the index all that it holds of `folder` and below. Gives the number of files.
    pub fn forget(&self, folder: &Path) -> Result<usize> {
        let root = folder
            .canonicalize()
            .or_else(|_| std::path::absolute(folder))
            .map_err(Error::folder(folder))?;
        self.with_pipeline(|pipeline| {
            let mut files = 0;
            for indexed in pipeline.index.folders()? {
                if indexed.path().starts_with(&root) {
                    files += pipeline.wait_for(&indexed)?.remove_folder()?;
                } else if root.starts_with(indexed.path()) {
                    self.note(format!("The index of {} covers it too; a line in its .dropzoneignore keeps it out.", indexed.path().display()));
                }
            }
            pipeline.index.sweep(|loose| !loose.starts_with(&root))?;
            Ok(files)
        })
    }
}

impl Pipeline<'_> {
    /// The index's entry for `path`, which must be a folder that can be listed.
    pub(crate) fn folder(&self, path: &Path) -> Result<Folder> {
        let absolute = path.canonicalize().map_err(Error::folder(path))?;
        fs::read_dir(&absolute).map_err(Error::folder(path))?;
        Ok(self.index.folder(&absolute)?)
    }

    /// Updates the list of the files in `folder`, unless another process is doing so.
    pub(crate) fn list_if_free(&self, folder: &Folder) -> Result<()> {
        if let Some(writer) = self.index.try_writer(folder)? {
            // A preview may have been asked to print no names.
            let update = Update::begin(self, folder, writer).silent_on_skipped();
            update.repair()?;
            update.list()?;
        }
        Ok(())
    }

    /// Deletes the contents that no file has. Where new files are to be read, that comes first,
    /// since one that came from another disk claims its content by its hash.
    pub(crate) fn sweep(&self) -> Result<()> {
        Ok(self
            .index
            .sweep(|loose| loose.exists() && !matches!(Ignores::above(loose), Ok(None)))?)
    }

    /// A listed file with what is stored about it. It is opened only if that is missing or outdated.
    pub(crate) fn item_of(
        &self,
        reader: &mut Reader,
        folder: &Folder,
        file: &File,
    ) -> Result<Item> {
        let path = folder.path().join(&file.path);
        let hash = file.hash.filter(|_| file.pending & stage::READ == 0);
        let item = match hash
            .map(|hash| Record::load(&self.index, &hash))
            .transpose()?
            .flatten()
        {
            Some(record) => Item::new(&path, hash, record),
            None => self.read(reader, &path)?,
        };
        Ok(Item {
            former_names: file.former_names.clone(),
            ..item
        })
    }

    pub(crate) fn wait_for(&self, folder: &Folder) -> Result<Writer<'_>> {
        if let Some(writer) = self.index.try_writer(folder)? {
            return Ok(writer);
        }
        self.engine
            .note("Waiting for another dz, which is indexing this folder.");
        Ok(self.index.writer(folder)?)
    }
}
