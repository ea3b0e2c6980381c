//! Brings a folder's index up to date: keywords first, then the models, then later passages.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use dz_filing::Correction;
use dz_index::{File, Folder, Hash, Writer};
use dz_read::Reader;

use crate::{
    Engine, Event, Indexed, Result, Task, changes, engine::count, guidance::Guidance,
    labels::labels, pipeline::Pipeline, record::Record, stage, walk::Listing,
};

/// How often a long run lets other processes search what it has read.
const COMMIT_EVERY: Duration = Duration::from_secs(5);

/// One process's turn at updating a folder.
pub(crate) struct Update<'a> {
    pipeline: &'a Pipeline<'a>,
    folder: &'a Folder,
    writer: Writer<'a>,
    guidance: Option<Arc<Guidance>>,
    last_commit: Mutex<Instant>,
    failed: AtomicUsize,
    tells_of_skipped: bool,
}

impl<'a> Update<'a> {
    pub(crate) fn begin(pipeline: &'a Pipeline, folder: &'a Folder, writer: Writer<'a>) -> Self {
        Self {
            pipeline,
            folder,
            writer,
            guidance: Guidance::leniently(pipeline.engine, folder.path()),
            last_commit: Mutex::new(Instant::now()),
            failed: AtomicUsize::new(0),
            tells_of_skipped: true,
        }
    }

    pub(crate) fn silent_on_skipped(self) -> Self {
        Self {
            tells_of_skipped: false,
            ..self
        }
    }

    /// The files that could not be read so far.
    pub(crate) fn failed(&self) -> usize {
        self.failed.load(Relaxed)
    }

    /// Lists the folder, reads what is new, and commits its keywords. No model runs.
    pub(crate) fn catch_up(&self) -> Result<Indexed> {
        self.repair()?;
        let indexed = self.list()?;
        self.run(Task::Read, stage::READ | stage::CLASSIFY)?;
        self.pipeline.sweep()?;
        Ok(indexed)
    }

    /// Makes sure that the keywords are there and sound, which reads all of them.
    pub(crate) fn repair(&self) -> Result<()> {
        if self.writer.repair_keywords()? {
            self.pipeline
                .engine
                .note("Rebuilding the keyword index, since it was damaged.");
        }
        Ok(())
    }

    /// Brings the list of files up to date. No file is opened.
    pub(crate) fn list(&self) -> Result<Indexed> {
        let Pipeline { engine, index, .. } = self.pipeline;
        let root = self.folder.path();
        let (listing, known) = thread::scope(|scope| {
            let known = scope.spawn(|| index.files(self.folder));
            (
                engine.list(root),
                known
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        let listing = listing?;
        let rules = self
            .guidance
            .as_ref()
            .map_or("", |guidance| guidance.rules.source());
        // The precedents are loaded after this, so a correction that comes meanwhile is never missed.
        let corrections = Correction::version(&engine.settings.home).unwrap_or_default();
        self.writer.use_version(
            &format!("{}{corrections}", Hash::of(rules.as_bytes())),
            stage::CLASSIFY,
        )?;
        let known = known?;
        let retries = known.iter().filter(|file| file.pending & stage::RETRY != 0);
        for hash in retries.filter_map(|file| file.hash) {
            if Record::load(index, &hash)?.is_none_or(|record| record.is_due_for_a_retry()) {
                index.mark_pending(&hash, stage::READ)?;
            }
        }
        let changes = changes::compare(&known, &listing);
        self.writer.apply(&changes.unread, stage::ALL)?;
        self.writer.apply(&changes.rearranged, stage::CLASSIFY)?;
        if changes.removed > 0 {
            self.commit()?;
        }
        if self.tells_of_skipped {
            tell_of_skipped(engine, &listing);
        }
        let (added, removed, moved) = (changes.added, changes.removed, changes.moved);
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
        self.understand()?;
        self.run(Task::Deepen, stage::EMBED_PASSAGES)
    }

    /// Runs the models that the files' kinds rest on.
    pub(crate) fn understand(&self) -> Result<()> {
        // A change of model is noticed here, and makes files wait again.
        self.pipeline.embedder()?;
        self.run(Task::Understand, stage::UNDERSTAND)
    }

    pub(crate) fn commit(&self) -> Result<()> {
        Ok(self.writer.commit_keywords()?)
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
                .try_for_each(|file| self.visit(reader, file.clone(), stages).map(drop))?;
            self.commit_now_and_then()
        })?;
        self.commit()
    }

    /// Gives the stages that the file still needs.
    pub(crate) fn visit(&self, reader: &mut Reader, mut file: File, stages: u32) -> Result<u32> {
        let pipeline = self.pipeline;
        let is_new = file.pending & stage::READ != 0;
        let mut item = pipeline.item_of(reader, self.folder, &file)?;
        item.guidance.clone_from(&self.guidance);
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
            let classification = pipeline.recall(&item)?;
            file.labels = labels(&classification, &item.record.content);
            (file.category, file.date) = (Some(classification.kind().into()), classification.date);
        }
        file.hash = item.hash;
        file.pending = pipeline.missing_stages(&item)?;
        self.writer.update(&file)?;
        Ok(file.pending)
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

fn tell_of_skipped(engine: &Engine, listing: &Listing) {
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
