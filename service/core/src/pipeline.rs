//! Takes one file through the stages, doing only what is not yet stored for its content.

use std::{
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use dz_classify::{Motifs, Prototypes};
use dz_index::{Index, Part};
use dz_ml::ocr::{self, Ocr};
use dz_read::Reader;

use crate::{
    Engine, Result,
    embedder::Embedder,
    item::Item,
    precedents::Precedents,
    record::Record,
    source::{self, Source, name_of},
    stage,
};

/// The engine with its index open, for the length of one command.
pub(crate) struct Pipeline<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) index: Index,
    model_is_recorded: AtomicBool,
    embedder_failed: AtomicBool,
    prototypes: OnceLock<Option<Prototypes>>,
    motifs: OnceLock<Option<Motifs>>,
    pub(crate) precedents: OnceLock<Precedents>,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(engine: &'a Engine, index: Index) -> Result<Self> {
        index.use_version("read", &dz_read::VERSION.to_string(), stage::ALL)?;
        index.use_version(
            "classify",
            &dz_classify::VERSION.to_string(),
            stage::CLASSIFY,
        )?;
        index.use_version("ocr", &ocr::VERSION.to_string(), stage::CLASSIFY)?;
        let (model_is_recorded, embedder_failed, prototypes, motifs, precedents) =
            Default::default();
        Ok(Self {
            engine,
            index,
            model_is_recorded,
            embedder_failed,
            prototypes,
            motifs,
            precedents,
        })
    }

    /// The embedder, once the index holds no vectors of any other.
    pub(crate) fn embedder(&self) -> Result<Option<&'a Embedder>> {
        let Some(embedder) = self
            .engine
            .embedder()?
            .filter(|_| !self.embedder_failed.load(Relaxed))
        else {
            return Ok(None);
        };
        if !self.model_is_recorded.load(Relaxed) {
            if let Some(old) = self.index.use_model(&embedder.id(), stage::EMBED)? {
                self.engine.note(format!(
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
    pub(crate) fn embedded(
        &self,
        outcome: std::result::Result<Vec<f32>, String>,
    ) -> Option<Vec<f32>> {
        if let Err(cause) = &outcome
            && !self.embedder_failed.swap(true, Relaxed)
        {
            self.engine.note(format!(
                "Going on by keywords, format and wording alone, since embedding failed: {cause}"
            ));
        }
        outcome.ok()
    }

    /// The stages that can be done, as far as is known without fetching more than the embedder.
    pub(crate) fn possible_stages(&self) -> Result<u32> {
        let impossible = if self.embedder()?.is_some() {
            0
        } else {
            stage::EMBED
        };
        Ok(self.engine.expected_stages() & !impossible)
    }

    /// Gets the models for `stages`, and gives the stages that can then be done.
    pub(crate) fn fetch_models(&self, stages: u32) -> Result<u32> {
        if stages & stage::EMBED_PICTURE != 0
            && matches!(self.embedder()?, Some(Embedder::Builtin(_)))
        {
            self.engine.picture_embedder();
        }
        if stages & stage::OCR != 0 {
            self.engine.ocr();
        }
        self.possible_stages()
    }

    /// Hashes the file at `path`, and parses it unless its content is known.
    pub(crate) fn read(&self, reader: &mut Reader, path: &Path) -> Result<Item> {
        match source::open(path) {
            Ok(source) => self.read_source(reader, path, &source),
            Err(cause) => Ok(Item::unopened(path, cause)),
        }
    }

    pub(crate) fn read_source(
        &self,
        reader: &mut Reader,
        path: &Path,
        source: &Source,
    ) -> Result<Item> {
        let name = name_of(path);
        let record = match Record::load(&self.index, &source.hash)? {
            Some(record) if record.is_current(&name) => record,
            earlier => {
                let mut record = Record::read(reader, source, &name, earlier.as_ref())?;
                record.save(&self.index, &source.hash)?;
                if earlier.is_some_and(|earlier| earlier.retry_at.is_some()) {
                    self.index.mark_pending(&source.hash, stage::CLASSIFY)?;
                }
                record
            }
        };
        Ok(Item::new(path, Some(source.hash), record))
    }

    /// The stages that `item` still needs.
    pub(crate) fn missing_stages(&self, item: &Item) -> Result<u32> {
        let Some(hash) = &item.hash else { return Ok(0) };
        let mut parts: Vec<_> = item.texts().map(|(stage, part, _)| (stage, part)).collect();
        let mut missing = match item.record.retry_at {
            Some(_) if item.record.is_due_for_a_retry() => stage::READ,
            Some(_) => stage::RETRY,
            None => 0,
        };
        if item.record.has_pictures() {
            parts.push((stage::EMBED_PICTURE, Part::Picture));
            missing |= if item.record.looked { 0 } else { stage::LOOK };
            missing |= if item.record.ocr_version == Some(ocr::VERSION) {
                0
            } else {
                stage::OCR
            };
        }
        for (stage, part) in parts {
            missing |= if self.index.vector(hash, part)?.is_some() {
                0
            } else {
                stage
            };
        }
        Ok(missing)
    }

    /// Does those of `stages` that `item` still needs, as far as the models allow.
    pub(crate) fn advance(&self, reader: &mut Reader, item: &mut Item, stages: u32) -> Result<()> {
        let Some(hash) = item.hash else { return Ok(()) };
        let missing = self.missing_stages(item)? & stages;
        let towers = match missing & stage::EMBED_PICTURE {
            0 => None,
            _ => match self.embedder()? {
                Some(embedder @ Embedder::Builtin(text)) => self
                    .engine
                    .picture_embedder()
                    .map(|pictures| (embedder, text, pictures)),
                _ => None,
            },
        };
        let ocr = (missing & stage::OCR != 0)
            .then(|| self.engine.ocr())
            .flatten();
        if missing & stage::LOOK != 0 || towers.is_some() || ocr.is_some() {
            self.look_with(reader, item, ocr)?;
        }
        if let (Some((embedder, text, pictures)), Some(picture)) =
            (towers, item.record.content.pictures.first())
            && let Some(vector) = self.embedded(
                pictures
                    .embed(text, &picture.pixels)
                    .map_err(|error| error.to_string()),
            )
        {
            self.index
                .put_vector(&embedder.id(), &hash, Part::Picture, &vector)?;
        }

        for (_, part, text) in item.texts().filter(|(stage, ..)| stage & stages != 0) {
            if let Some(embedder) = self.embedder()?
                && self.index.vector(&hash, part)?.is_none()
                && let Some(vector) = self.embedded(embedder.passage(&text))
            {
                self.index
                    .put_vector(&embedder.id(), &hash, part, &vector)?;
            }
        }
        Ok(())
    }

    /// Puts the pictures of `item` in memory. A file that has changed since it was read gets none.
    pub(crate) fn look(&self, reader: &mut Reader, item: &mut Item) -> Result<()> {
        self.look_with(reader, item, None)
    }

    fn look_with(&self, reader: &mut Reader, item: &mut Item, ocr: Option<&Ocr>) -> Result<()> {
        if item.record.has_pictures()
            && item.record.content.pictures.is_empty()
            && let opened = item.source.is_none().then(|| source::open(&item.path))
            && let Some(source) = item.source.as_ref().or(opened.iter().flatten().next())
            && Some(source.hash) == item.hash
        {
            item.record.look(reader, source, &item.name, ocr)?;
            item.record.save(&self.index, &source.hash)?;
        }
        Ok(())
    }

    pub(crate) fn prototypes(&self) -> Result<Option<&Prototypes>> {
        self.embedded_once(&self.prototypes, Prototypes::descriptions, Prototypes::new)
    }

    pub(crate) fn motifs(&self) -> Result<Option<&Motifs>> {
        self.embedded_once(&self.motifs, Motifs::descriptions, Motifs::new)
    }

    /// Fills `cell` with what `make` makes of the vectors of `texts`.
    fn embedded_once<'c, T, Texts: IntoIterator<Item = &'static str>>(
        &self,
        cell: &'c OnceLock<Option<T>>,
        texts: fn() -> Texts,
        make: fn(Vec<Vec<f32>>) -> T,
    ) -> Result<Option<&'c T>> {
        let Some(embedder) = self.embedder()? else {
            return Ok(None);
        };
        let mut failure = None;
        let made = cell.get_or_init(|| {
            let vectors = texts().into_iter().map(|text| self.phrase(embedder, text));
            let vectors = vectors
                .collect::<Result<Option<_>>>()
                .map_err(|error| failure = Some(error));
            vectors.ok()?.map(make)
        });
        failure.map_or(Ok(made.as_ref()), Err)
    }

    /// The vector of a fixed phrase, as stored, so that the first run judges like every later one.
    pub(crate) fn phrase(&self, embedder: &Embedder, text: &str) -> Result<Option<Vec<f32>>> {
        if self.index.phrase(text)?.is_none()
            && let Some(vector) = self.embedded(embedder.phrase(text))
        {
            self.index.put_phrase(&embedder.id(), text, &vector)?;
        }
        Ok(self.index.phrase(text)?)
    }
}
