//! Brings a folder's index up to date: keywords first, then the models, then later passages.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use dz_index::{File, Folder, Writer};
use dz_read::Reader;
use serde::Serialize;

use crate::{
    Engine, Error, Event, Result, Task, changes,
    ignore::Ignores,
    labels::labels,
    pipeline::{Item, Pipeline, stage},
    record::Record,
    walk,
};

/// How often a long run lets other processes search what it has read.
const COMMIT_EVERY: Duration = Duration::from_secs(5);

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
    /// Files that this update could not read. They are found by name, and not tried again.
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
            indexed.failed = update.failed.into_inner();
            Ok(indexed)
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

    pub(crate) fn wait_for(&self, folder: &Folder) -> Result<Writer<'_>> {
        if let Some(writer) = self.index.try_writer(folder)? {
            return Ok(writer);
        }
        self.engine
            .note("Waiting for another dz, which is indexing this folder.");
        Ok(self.index.writer(folder)?)
    }
}

/// One process's turn at updating a folder.
pub(crate) struct Update<'a> {
    pipeline: &'a Pipeline<'a>,
    folder: &'a Folder,
    writer: Writer<'a>,
    last_commit: Mutex<Instant>,
    failed: AtomicUsize,
}

impl<'a> Update<'a> {
    pub(crate) fn begin(pipeline: &'a Pipeline, folder: &'a Folder, writer: Writer<'a>) -> Self {
        Self {
            pipeline,
            folder,
            writer,
            last_commit: Mutex::new(Instant::now()),
            failed: AtomicUsize::new(0),
        }
    }

    /// Lists the folder, reads what is new, and commits its keywords. No model runs.
    pub(crate) fn catch_up(&self) -> Result<Indexed> {
        let Pipeline { engine, index, .. } = self.pipeline;
        let root = self.folder.path();
        let own = [
            &engine.settings.home,
            &engine.settings.models,
            &engine.settings.index_folder(),
        ];
        let listing = walk::list(
            root,
            &own.iter().flat_map(fs::canonicalize).collect::<Vec<_>>(),
        )?;
        if self.writer.repair_keywords()? {
            engine.note("Rebuilding the keyword index, since it was damaged.");
        }
        let changes = changes::compare(index.files(self.folder)?, &listing);
        self.writer.apply(&changes.unread, stage::ALL)?;
        self.writer.apply(&changes.rearranged, stage::CLASSIFY)?;
        if listing.placeholders > 0 {
            engine.note(format!(
                "Skipped {} whose content is in the cloud only.",
                count(listing.placeholders, "file")
            ));
        }
        for path in &listing.stale_downloads {
            engine.tell(Event::File(
                path,
                "a download that stopped over a day ago; it is left alone",
            ));
        }

        self.run(Task::Read, stage::READ | stage::CLASSIFY)?;
        // Only now, as a file that came from another disk has claimed its content by its hash.
        index.sweep(|loose| loose.exists() && !matches!(Ignores::above(loose), Ok(None)))?;
        if changes.removed.iter().any(|path| root.join(path).exists()) {
            self.writer.purge_keywords()?;
        }
        let (added, removed, moved) = (changes.added, changes.removed.len(), changes.moved);
        Ok(Indexed {
            files: listing.files.len(),
            added,
            removed,
            moved,
            failed: 0,
        })
    }

    /// Runs the models on every file that waits for them.
    pub(crate) fn complete(&self) -> Result<()> {
        // A change of model is noticed here, and makes files wait again.
        self.pipeline.embedder()?;
        self.run(Task::Understand, stage::UNDERSTAND)?;
        self.run(Task::Deepen, stage::EMBED_PASSAGES)
    }

    fn run(&self, task: Task, stages: u32) -> Result<()> {
        let Pipeline { engine, index, .. } = self.pipeline;
        let mut files = index.pending(self.folder, stages)?;
        if task != Task::Read {
            // Fetching comes first, so that files which nothing can be done for are not visited.
            let possible = self
                .pipeline
                .fetch_models(files.iter().fold(0, |all, file| all | file.pending) & stages)?;
            files.retain(|file| file.pending & stages & possible != 0);
            // Texts take a fraction of the time of pictures.
            files.sort_by_key(|file| file.pending & stage::EMBED_PICTURE);
        }
        engine.work_through(task, &by_content(files), |reader, _, copies| {
            copies
                .iter()
                .try_for_each(|file| self.visit(reader, file.clone(), stages))?;
            self.commit_now_and_then()
        })?;
        Ok(self.writer.commit_keywords()?)
    }

    fn visit(&self, reader: &mut Reader, mut file: File, stages: u32) -> Result<()> {
        let pipeline = self.pipeline;
        let path = self.folder.path().join(&file.path);
        let is_new = file.pending & stage::READ != 0;
        let stored = file
            .hash
            .filter(|_| !is_new)
            .map(|hash| Record::load(&pipeline.index, &hash))
            .transpose()?;
        let mut item = match stored.flatten() {
            Some(record) => Item::new(&path, file.hash, record),
            None => pipeline.read(reader, &path)?,
        };
        let known = if is_new {
            (None, 0)
        } else {
            (item.record.problem.clone(), item.record.content.notes.len())
        };
        pipeline.advance(reader, &mut item, stages)?;

        if let Some(problem) = item.record.problem.as_ref().filter(|_| known.0.is_none()) {
            self.failed.fetch_add(1, Relaxed);
            pipeline.engine.tell(Event::File(
                &file.path,
                &format!("{problem}; it can be found by name"),
            ));
        }
        for note in item.record.content.notes.iter().skip(known.1) {
            pipeline.engine.tell(Event::File(&file.path, note));
        }
        if stages != stage::EMBED_PASSAGES {
            let classification = pipeline.classify(&item)?;
            file.labels = labels(classification.category, &item.record.content);
            (file.category, file.date) = (
                Some(classification.category.to_string()),
                classification.date,
            );
        }
        file.hash = item.hash;
        file.pending = pipeline.missing_stages(&item)?;
        Ok(self.writer.update(&file)?)
    }

    fn commit_now_and_then(&self) -> Result<()> {
        if let Ok(mut last) = self.last_commit.try_lock()
            && last.elapsed() > COMMIT_EVERY
        {
            self.writer.commit_keywords()?;
            *last = Instant::now();
        }
        Ok(())
    }
}

/// Groups copies, so that two threads never work on one content.
fn by_content(files: Vec<File>) -> Vec<Vec<File>> {
    let mut groups: Vec<Vec<File>> = Vec::new();
    let mut positions = HashMap::new();
    for file in files {
        let position = file.hash.map_or(groups.len(), |hash| {
            *positions.entry(hash).or_insert(groups.len())
        });
        match groups.get_mut(position) {
            Some(group) => group.push(file),
            None => groups.push(vec![file]),
        }
    }
    groups
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
