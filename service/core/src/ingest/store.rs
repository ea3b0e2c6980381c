//! The index, opened for one job, and kept to the vectors of one embedder.

use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use dz_index::{Folder, Index, Part, Writer};
use dz_ml::ocr;
use dz_types::{Cause, Error, Result};

use super::{ignore::Ignores, item::Item, passages};
use crate::{context::Context, models::Embedder, stages::Stages};

pub(crate) struct Store<'a> {
    pub(crate) context: &'a Context,
    pub(crate) index: Index,
    model_is_recorded: AtomicBool,
    embedder_failed: AtomicBool,
}

impl<'a> Store<'a> {
    /// Runs `work` on the index. If that turns out to be damaged, runs it again on a new one.
    pub(crate) fn with<T>(
        context: &'a Context,
        mut work: impl FnMut(&Self) -> Result<T>,
    ) -> Result<T> {
        match Self::open(context).and_then(|store| work(&store)) {
            Err(damage) if damage.cause() == Cause::IndexDamaged => {
                context.note(format!("Rebuilding from the files, since {damage}."));
                Index::reset(&context.settings.index_folder())?;
                work(&Self::open(context)?)
            }
            outcome => outcome,
        }
    }

    fn open(context: &'a Context) -> Result<Self> {
        let index = Index::open(&context.settings.index_folder())?;
        for (stage, version, outdated) in [
            // Only the files whose own parsers are new are then opened.
            ("read", dz_read::Parsers::edition(), Stages::CLASSIFY),
            (
                "classify",
                dz_classify::VERSION.to_string(),
                Stages::CLASSIFY,
            ),
            ("ocr", ocr::VERSION.to_string(), Stages::CLASSIFY),
        ] {
            index.use_version(stage, &version, outdated.bits())?;
        }
        index
            .vectors()
            .use_passages(passages::VERSION, Stages::EMBED_PASSAGES.bits())?;
        Ok(Self {
            context,
            index,
            model_is_recorded: AtomicBool::default(),
            embedder_failed: AtomicBool::default(),
        })
    }

    /// The index's entry for `path`, which must be a folder that can be listed.
    pub(crate) fn folder(&self, path: &Path) -> Result<Folder> {
        let absolute = path.canonicalize().map_err(Error::folder(path))?;
        fs::read_dir(&absolute).map_err(Error::folder(path))?;
        Ok(self.index.folder(&absolute)?)
    }

    /// Deletes the contents that no file has. Where new files are to be read, that comes first,
    /// since one that came from another disk claims its content by its hash.
    pub(crate) fn sweep(&self) -> Result<()> {
        Ok(self
            .index
            .contents()
            .sweep(|loose| loose.exists() && !matches!(Ignores::above(loose), Ok(None)))?)
    }

    pub(crate) fn wait_for(&self, folder: &Folder) -> Result<Writer<'_>> {
        if let Some(writer) = self.index.try_writer(folder)? {
            return Ok(writer);
        }
        self.context
            .note("Waiting for another dz, which is indexing this folder.");
        Ok(self.index.writer(folder)?)
    }

    /// The embedder, once the index holds no vectors of any other.
    pub(crate) fn embedder(&self) -> Result<Option<&'a Embedder>> {
        let Some(embedder) = self
            .context
            .models
            .embedder()?
            .filter(|_| !self.embedder_failed.load(Relaxed))
        else {
            return Ok(None);
        };
        if !self.model_is_recorded.load(Relaxed) {
            if let Some(old) = self
                .index
                .vectors()
                .use_model(&embedder.id(), Stages::EMBED.bits())?
            {
                self.context.note(format!(
                    "Rebuilding the index's vectors, since the model changed from {old} to {}.",
                    embedder.id()
                ));
            }
            self.model_is_recorded.store(true, Relaxed);
        }
        Ok(Some(embedder))
    }

    /// Passes a vector on. After a failure the command goes on without the embedder, and what is
    /// left stays pending for the next one.
    pub(crate) fn embedded(&self, outcome: Result<Vec<f32>, String>) -> Option<Vec<f32>> {
        if let Err(cause) = &outcome
            && !self.embedder_failed.swap(true, Relaxed)
        {
            self.context.note(format!(
                "Going on by keywords, format and wording alone, since embedding failed: {cause}"
            ));
        }
        outcome.ok()
    }

    /// The vector of a fixed phrase, as stored, so that the first run judges like every later one.
    pub(crate) fn phrase(&self, embedder: &Embedder, text: &str) -> Result<Option<Vec<f32>>> {
        if self.index.vectors().phrase(text)?.is_none()
            && let Some(vector) = self.embedded(embedder.phrase(text))
        {
            self.index
                .vectors()
                .put_phrase(&embedder.id(), text, &vector)?;
        }
        Ok(self.index.vectors().phrase(text)?)
    }

    /// The texts of `item` that `stages` have yet to embed, each with its stage.
    pub(crate) fn unembedded(
        &self,
        item: &Item,
        stages: Stages,
    ) -> Result<Vec<(Stages, Part, String)>> {
        let Some(hash) = item.hash.filter(|_| stages.intersects(Stages::EMBED)) else {
            return Ok(Vec::new());
        };
        let embedded = self.index.vectors().embedded_parts(&hash)?;
        Ok(item
            .texts()
            .filter(|(stage, part, _)| stages.contains(*stage) && !embedded.contains(part))
            .collect())
    }

    /// The stages that can be done, as far as is known without fetching more than the embedder.
    pub(crate) fn possible_stages(&self) -> Result<Stages> {
        let impossible = Stages::EMBED.only_if(self.embedder()?.is_none());
        Ok(self.context.models.expected_stages() - impossible)
    }

    /// Gets the models for `stages`, and gives the stages that can then be done.
    pub(crate) fn fetch_models(&self, stages: Stages) -> Result<Stages> {
        if stages.contains(Stages::EMBED_PICTURE)
            && matches!(self.embedder()?, Some(Embedder::Builtin(_)))
        {
            self.context.models.picture_embedder();
        }
        if stages.intersects(Stages::RECOGNISE) {
            self.context.models.ocr();
        }
        self.possible_stages()
    }
}
