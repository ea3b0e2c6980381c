//! Takes one file through the stages, doing only what is not yet stored for its content.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use dz_index::{File, Folder, Part};
use dz_ml::ocr::Ocr;
use dz_read::{Detail, Format, Reader, Spot};
use dz_types::{Hash, Result};

use super::{
    ignore::Ignores,
    input::{Input, format_behind_text},
    item::Item,
    recognition::Turn,
    record::Record,
    source::{self, Extent, Source, Unopened, name_of},
    store::Store,
};
use crate::{models::Embedder, stages::Stages};

/// Extracted text is read under this name, whatever it was extracted from.
const PLAIN: &str = "extracted.txt";
/// How much of the work on a long scan an interruption may cost.
const SAVE_EVERY: Duration = Duration::from_secs(20);

/// One thread's means of ingesting: the store, and a reader process of its own.
pub(crate) struct Ingest<'a> {
    store: &'a Store<'a>,
    reader: &'a mut Reader,
    /// How long it works on one file's later pages or passages before it stops.
    patience: Duration,
}

impl<'a> Ingest<'a> {
    pub(crate) fn new(store: &'a Store, reader: &'a mut Reader) -> Self {
        Self {
            store,
            reader,
            patience: Duration::MAX,
        }
    }

    /// Leaves the rest of a long file for another call after this time, though never before one page or passage.
    pub(crate) fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Reads what may lie outside every indexed folder, or on no disk at all.
    pub(crate) fn read_input(&mut self, input: &Input) -> Result<Item> {
        let item = match (&input.text, &input.bytes) {
            (Some(text), _) => self.read_text(&input.path, text)?,
            (_, Some(bytes)) => self.read_bytes(&input.path, bytes)?,
            _ => self.read_loose(&input.path)?,
        };
        Ok(Item {
            replay: input.reply.clone(),
            ..item
        })
    }

    /// Reads the file at `path` in `folder`, and keeps its content from being swept away.
    pub(crate) fn read_in(&mut self, folder: &Folder, path: &Path) -> Result<Item> {
        let (mut item, index) = (self.read(&folder.path().join(path))?, &self.store.index);
        if let Some(hash) = &item.hash
            && !index.files().claim(folder, path, hash)?
        {
            index.contents().keep_loose(&item.path, hash)?;
        }
        item.former_names = index
            .files()
            .at(folder, path)?
            .map(|file| file.former_names)
            .unwrap_or_default();
        Ok(item)
    }

    /// A listed file with what is stored about it. It is opened only if that is missing or outdated.
    pub(crate) fn read_listed(&mut self, folder: &Folder, file: &File) -> Result<Item> {
        let path = folder.path().join(&file.path);
        let hash = file
            .hash
            .filter(|_| !Stages::of(file).contains(Stages::READ));
        let item = match hash
            .map(|hash| Record::load(&self.store.index, &hash))
            .transpose()?
            .flatten()
            .filter(|record| record.content.parsers.are_current())
        {
            Some(record) => Item::new(&path, hash, record),
            None => self.read(&path)?,
        };
        Ok(Item {
            former_names: file.former_names.clone(),
            ..item
        })
    }

    fn read_loose(&mut self, file: &Path) -> Result<Item> {
        let mut item = match file.canonicalize() {
            Err(error) => return Ok(Item::unopened(file, error.into())),
            Ok(path) if Ignores::above(&path)?.is_none() => {
                let cause = Unopened::Failed(
                    "it is matched by .dropzoneignore, so it is not opened".into(),
                );
                return Ok(Item::unopened(file, cause));
            }
            Ok(path) => self.read(&path)?,
        };
        let index = &self.store.index;
        item.hash
            .iter()
            .try_for_each(|hash| index.contents().keep_loose(&item.path, hash))?;
        // A rule may know it by the name that it had before it was filed.
        for folder in index.folders()? {
            if let Ok(path) = item.path.strip_prefix(folder.path()) {
                item.former_names.extend(
                    index
                        .files()
                        .at(&folder, path)?
                        .into_iter()
                        .flat_map(|file| file.former_names),
                );
            }
        }
        Ok(item)
    }

    fn read_bytes(&mut self, path: &Path, bytes: &Arc<Vec<u8>>) -> Result<Item> {
        let source = Source {
            bytes: bytes.clone(),
            hash: Hash::of(&**bytes),
            extent: Extent::Whole,
        };
        let mut item = self.read_source(path, &source)?;
        // No folder lists it, so the next sweep takes what was stored.
        self.store
            .index
            .contents()
            .keep_loose(Path::new(""), &source.hash)?;
        item.source = Some(source);
        Ok(item)
    }

    /// The item that reading a file at `path` would give, if that yielded `text`.
    fn read_text(&mut self, path: &Path, text: &str) -> Result<Item> {
        if text.trim().is_empty() {
            return Ok(Item::new(path, None, Record::default()));
        }
        let name = name_of(path);
        // A real file with these bytes must not share the record, whose format comes from the name.
        let hash = Hash::of([PLAIN, &name, text].join("\0"));
        if let Some(record) =
            Record::load(&self.store.index, &hash)?.filter(|record| record.is_current(PLAIN))
        {
            return Ok(Item::new(path, Some(hash), record));
        }
        let source = Source {
            bytes: Arc::new(text.into()),
            hash,
            extent: Extent::Whole,
        };
        let mut record = Record::read(self.reader, &source, PLAIN, None)?;
        if record.content.format == Format::Text {
            record.content.format = format_behind_text(&name)
                .unwrap_or_else(|| dz_read::identify(&source.bytes, &name).format);
        }
        record.save(&self.store.index, &hash)?;
        Ok(Item::new(path, Some(hash), record))
    }

    /// Hashes the file at `path`, and parses it unless its content is known.
    fn read(&mut self, path: &Path) -> Result<Item> {
        match source::open(path) {
            Ok(source) => self.read_source(path, &source),
            Err(cause) => Ok(Item::unopened(path, cause)),
        }
    }

    fn read_source(&mut self, path: &Path, source: &Source) -> Result<Item> {
        let (name, index) = (name_of(path), &self.store.index);
        let record = match Record::load(index, &source.hash)? {
            Some(record) if record.is_current(&name) => record,
            earlier => {
                let mut record = Record::read(self.reader, source, &name, earlier.as_ref())?;
                record.save(index, &source.hash)?;
                if earlier.is_some_and(|earlier| earlier.retry_at.is_some()) {
                    index
                        .files()
                        .mark_pending(&source.hash, Stages::CLASSIFY.bits())?;
                }
                record
            }
        };
        Ok(Item::new(path, Some(source.hash), record))
    }

    /// The stages that `item` still needs.
    pub(crate) fn missing_stages(&self, item: &Item) -> Result<Stages> {
        let (Some(hash), record) = (&item.hash, &item.record) else {
            return Ok(Stages::empty());
        };
        let mut parts: Vec<_> = item.texts().map(|(stage, part, _)| (stage, part)).collect();
        let retry = if record.is_due_for_a_retry() {
            Stages::READ
        } else {
            Stages::RETRY
        };
        let mut missing = retry.only_if(record.retry_at.is_some())
            | Stages::REJUDGE.only_if(!record.replies.is_empty());
        missing |= Stages::OCR.only_if(!record.unread_pages(Turn::First).is_empty())
            | Stages::LATER_PAGES.only_if(!record.unread_pages(Turn::Later).is_empty())
            | Stages::OTHER_SCRIPTS.only_if(record.has_unread_print());
        if record.cover().is_some() {
            parts.push((Stages::EMBED_PICTURE, Part::Picture));
            missing |= Stages::LOOK.only_if(!record.looked);
        }
        let embedded = self.store.index.vectors().embedded_parts(hash)?;
        for (stage, part) in parts {
            missing |= stage.only_if(!embedded.contains(&part));
        }
        Ok(missing)
    }

    /// As [`Self::advance`], for an item that may have been stored under another embedder.
    pub(crate) fn understand(&mut self, item: &mut Item, stages: Stages) -> Result<()> {
        if item.hash.is_some() {
            // Vectors of another model must be gone before the missing ones are counted.
            self.store.embedder()?;
        }
        self.advance(item, stages)
    }

    /// Does those of `stages` that `item` still needs, as far as the models allow.
    pub(crate) fn advance(&mut self, item: &mut Item, stages: Stages) -> Result<()> {
        let Some(hash) = item.hash else { return Ok(()) };
        let (store, missing) = (self.store, self.missing_stages(item)? & stages);
        let models = &store.context.models;
        let embedder = missing
            .contains(Stages::EMBED_PICTURE)
            .then(|| store.embedder())
            .transpose()?
            .flatten();
        let towers = match embedder {
            Some(embedder @ Embedder::Builtin(text)) => models
                .picture_embedder()
                .map(|pictures| (embedder, text, pictures)),
            _ => None,
        };
        if missing.contains(Stages::LOOK) || towers.is_some() {
            self.look(item)?;
        }
        let mut stages = stages;
        for (stage, turn) in [
            (Stages::OCR, Turn::First),
            (Stages::LATER_PAGES, Turn::Later),
        ] {
            if let Some(ocr) = missing.contains(stage).then(|| models.ocr()).flatten() {
                self.recognise(item, ocr, turn)?;
                // New text costs a file its vectors, and its kind rests on the first.
                stages |= Stages::EMBED_TEXT;
            }
        }
        if let (Some((embedder, text, pictures)), Some(picture)) = (towers, &item.cover)
            && let Some(vector) = store.embedded(
                pictures
                    .embed(text, &picture.pixels)
                    .map_err(|error| error.to_string()),
            )
        {
            store
                .index
                .vectors()
                .put(&embedder.id(), &hash, Part::Picture, &vector)?;
        }

        let start = Instant::now();
        for (stage, part, text) in store.unembedded(item, stages)? {
            if stage == Stages::EMBED_PASSAGES && start.elapsed() > self.patience {
                break;
            } else if let Some(embedder) = store.embedder()?
                && let Some(vector) = store.embedded(embedder.passage(&text))
            {
                store
                    .index
                    .vectors()
                    .put(&embedder.id(), &hash, part, &vector)?;
            }
        }
        Ok(())
    }

    /// Puts the first picture of `item` in memory.
    pub(crate) fn look(&mut self, item: &mut Item) -> Result<()> {
        let Some(spot) = item.record.cover().filter(|_| item.cover.is_none()) else {
            return Ok(());
        };
        item.load();
        if let Some(source) = &item.source {
            item.cover = item.record.draw(self.reader, source, &item.name, &spot)?;
            item.record.save(&self.store.index, &source.hash)?;
        }
        Ok(())
    }

    /// The texts of the codes on a page of `item`. A page that cannot be drawn has none.
    pub(crate) fn codes(
        &mut self,
        item: &mut Item,
        spot: &Spot,
        is_boarding_pass: bool,
    ) -> Vec<String> {
        item.load();
        let known = item
            .cover
            .as_ref()
            .filter(|_| item.record.cover().as_ref() == Some(spot));
        let source = item.source.as_ref().filter(|_| known.is_none());
        let drawn = source.and_then(|source| {
            self.reader
                .draw(&source.bytes, &item.name, spot, Detail::Print)
                .ok()
        });
        known.or(drawn.as_ref()).map_or(Vec::new(), |picture| {
            dz_read::codes_in(&picture.pixels, is_boarding_pass)
        })
    }

    /// Has `ocr` read the pages of `item` whose `turn` it is.
    fn recognise(&mut self, item: &mut Item, ocr: &Ocr, turn: Turn) -> Result<()> {
        item.load();
        let Item {
            source: Some(source),
            record,
            name,
            cover,
            ..
        } = item
        else {
            return Ok(());
        };
        let (start, mut saved) = (Instant::now(), Instant::now());
        for spot in &record.unread_pages(turn) {
            let known = cover
                .as_ref()
                .filter(|_| record.cover().as_ref() == Some(spot));
            let drawn = match known {
                None => record.draw(self.reader, source, name, spot)?,
                Some(_) => None,
            };
            if let Some(picture) = known.or(drawn.as_ref()) {
                record.recognise(ocr, spot, picture, turn);
            }
            if turn == Turn::Later && start.elapsed() > self.patience {
                break;
            } else if saved.elapsed() > SAVE_EVERY {
                record.save(&self.store.index, &source.hash)?;
                saved = Instant::now();
            }
        }
        record.save(&self.store.index, &source.hash)
    }
}
