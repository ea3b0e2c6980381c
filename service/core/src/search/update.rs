//! Brings a folder's index up to date: keywords first, then the models, then later pages and passages.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use dz_index::{File, Folder, Writer};
use dz_types::{Hash, Result, count};
use parking_lot::Mutex;
use serde::Serialize;

use super::{changes, labels::labels};
use crate::{
    Event, Task,
    books::Digest,
    context::Context,
    decide::{Effort, Fixes, Guidance, Judge, are_sought, replies},
    ingest::{
        Ingest, Item, Record, Store, Turn,
        walk::{self, Listing},
        work_through,
    },
    stages::Stages,
};

/// How often a long run lets other processes search what it has read.
const COMMIT_EVERY: Duration = Duration::from_secs(5);
/// So many passages are embedded in the time that OCR takes for a page.
const PASSAGES_A_PAGE: usize = 8;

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

/// One process's turn at updating a folder.
pub(crate) struct Update<'a> {
    store: &'a Store<'a>,
    judge: Judge<'a>,
    folder: &'a Folder,
    writer: Writer<'a>,
    guidance: Option<Arc<Guidance>>,
    last_commit: Mutex<Instant>,
    failed: AtomicUsize,
    names_files: bool,
}

impl<'a> Update<'a> {
    pub(crate) fn begin(store: &'a Store, folder: &'a Folder, writer: Writer<'a>) -> Self {
        Self {
            store,
            judge: Judge::new(store),
            folder,
            writer,
            guidance: Guidance::leniently(store.context, folder.path()),
            last_commit: Mutex::new(Instant::now()),
            failed: AtomicUsize::new(0),
            names_files: true,
        }
    }

    /// One that names no file, since a preview may have been asked not to.
    pub(crate) fn quietly(self) -> Self {
        Self {
            names_files: false,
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
        self.run(Task::Read, Stages::KEYWORDS)?;
        self.store.sweep()?;
        Ok(indexed)
    }

    /// Makes sure that the keywords are there and sound, which reads all of them.
    pub(crate) fn repair(&self) -> Result<()> {
        if self.writer.keywords().repair()? {
            self.store
                .context
                .note("Rebuilding the keyword index, since it was damaged.");
        }
        Ok(())
    }

    /// Brings the list of files up to date. No file is opened.
    pub(crate) fn list(&self) -> Result<Indexed> {
        let Store { context, index, .. } = self.store;
        let root = self.folder.path();
        let (listing, known) = thread::scope(|scope| {
            let known = scope.spawn(|| index.files().of(self.folder));
            (
                walk::list_all(&context.settings, root),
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
        let corrections = context.corrections().version_of_kinds().unwrap_or_default();
        let known = known?;
        let has_replies = known
            .iter()
            .any(|file| Stages::of(file).contains(Stages::REJUDGE));
        let speaker =
            has_replies.then(|| format!(" by {}", replies::speaker(context).unwrap_or_default()));
        let basis = format!(
            "{}{corrections}{}",
            Hash::of(rules),
            speaker.unwrap_or_default()
        );
        self.writer.use_version(&basis, Stages::CLASSIFY.bits())?;
        let touched = || {
            let fixes = Fixes::among(&context.corrections().all().unwrap_or_default());
            let files = known.iter().filter(|file| {
                Stages::of(file).contains(Stages::RECORRECT) || fixes.may_touch(file)
            });
            files.map(|file| file.id).collect()
        };
        let version = context.corrections().version().unwrap_or_default();
        self.writer
            .use_narrow_version(&version, touched, Stages::CLASSIFY.bits())?;
        let retries = known
            .iter()
            .filter(|file| Stages::of(file).contains(Stages::RETRY));
        for hash in retries.filter_map(|file| file.hash) {
            if Record::load(index, &hash)?.is_none_or(|record| record.is_due_for_a_retry()) {
                index.files().mark_pending(&hash, Stages::READ.bits())?;
            }
        }
        let changes = changes::compare(&known, &listing);
        self.writer.apply(&changes.unread, Stages::NEW.bits())?;
        self.writer
            .apply(&changes.rearranged, Stages::CLASSIFY.bits())?;
        if changes.removed > 0 {
            self.commit()?;
        }
        if self.names_files {
            tell_of_skipped(context, &listing);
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
        self.try_new_scripts()?;
        self.understand()?;
        self.seek_clues()?;
        self.run(Task::Deepen, Stages::DEEPEN)
    }

    /// Seeks the clues of the papers that lack them.
    pub(crate) fn seek_clues(&self) -> Result<()> {
        self.run(Task::Classify, Stages::CLUES)
    }

    /// The same, but the later pages of scans go on waiting if there are more than `most`, and so do
    /// later passages if they would take longer than those.
    pub(crate) fn complete_unless_over(&self, most: usize) -> Result<()> {
        self.understand()?;
        let (mut pages, mut passages) = (0, 0);
        for file in self
            .store
            .index
            .files()
            .pending(self.folder, Stages::DEEPEN.bits())?
        {
            let item = Item::new(
                &file.path,
                file.hash,
                self.record(&file)?.unwrap_or_default(),
            );
            pages += item.record.unread_pages(Turn::Later).len();
            passages += self.store.unembedded(&item, Stages::EMBED_PASSAGES)?.len();
        }
        let too_many = Stages::LATER_PAGES.only_if(pages > most)
            | Stages::EMBED_PASSAGES.only_if(passages > most * PASSAGES_A_PAGE);
        self.run(Task::Deepen, Stages::DEEPEN - too_many)
    }

    /// Makes the pages with unread print wait for OCR again, if Tesseract has gained a script.
    pub(crate) fn try_new_scripts(&self) -> Result<()> {
        let index = &self.store.index;
        for file in index
            .files()
            .pending(self.folder, Stages::OTHER_SCRIPTS.bits())?
        {
            if let Some((hash, record)) = file.hash.zip(self.record(&file)?) {
                let waits = |turn| !record.unread_pages(turn).is_empty();
                let stages = Stages::OCR.only_if(waits(Turn::First))
                    | Stages::LATER_PAGES.only_if(waits(Turn::Later));
                if !stages.is_empty() {
                    index.files().mark_pending(&hash, stages.bits())?;
                }
            }
        }
        Ok(())
    }

    fn record(&self, file: &File) -> Result<Option<Record>> {
        file.hash
            .map_or(Ok(None), |hash| Record::load(&self.store.index, &hash))
    }

    /// Runs the models that the files' kinds rest on.
    pub(crate) fn understand(&self) -> Result<()> {
        // A change of model is noticed here, and makes files wait again.
        self.store.embedder()?;
        self.run(Task::Understand, Stages::UNDERSTAND)
    }

    pub(crate) fn commit(&self) -> Result<()> {
        Ok(self.writer.keywords().commit()?)
    }

    fn run(&self, task: Task, stages: Stages) -> Result<()> {
        self.run_on(
            self.store
                .index
                .files()
                .pending(self.folder, stages.bits())?,
            task,
            stages,
        )
    }

    /// Does `stages` for `files` alone.
    pub(crate) fn run_on(&self, mut files: Vec<File>, task: Task, stages: Stages) -> Result<()> {
        if task != Task::Read {
            // Fetching comes first, so that files which nothing can be done for are not visited.
            let possible = self
                .store
                .fetch_models(Stages::from_iter(files.iter().map(Stages::of)) & stages)?;
            files.retain(|file| Stages::of(file).intersects(stages & (possible | Stages::CLUES)));
            // Texts take a fraction of the time of pictures.
            files.sort_by_key(|file| Stages::of(file).contains(Stages::EMBED_PICTURE));
        }
        work_through(self.store, task, &by_content(files), |ingest, _, copies| {
            copies
                .iter()
                .try_for_each(|file| self.visit(ingest, file.clone(), stages).map(drop))?;
            self.commit_now_and_then()
        })?;
        self.commit()
    }

    /// Gives the stages that the file still needs.
    pub(crate) fn visit(
        &self,
        ingest: &mut Ingest,
        mut file: File,
        stages: Stages,
    ) -> Result<Stages> {
        let store = self.store;
        let is_new = Stages::of(&file).contains(Stages::READ);
        let mut item = ingest.read_listed(self.folder, &file)?;
        let known = if is_new {
            (None, Vec::new())
        } else {
            (item.record.problem.clone(), item.record.notes())
        };
        ingest.advance(&mut item, stages)?;

        let tell = |note: &str| {
            if self.names_files {
                store.context.listener.tell(Event::File(&file.path, note));
            }
        };
        if let Some(problem) = item.record.problem.as_ref().filter(|_| known.0.is_none()) {
            self.failed.fetch_add(1, Relaxed);
            tell(&format!("{problem}; it can be found by name"));
        }
        for note in item
            .record
            .notes()
            .iter()
            .filter(|note| !known.1.contains(note))
        {
            tell(note);
        }
        let mut marks = Stages::of(&file) & (Stages::RECORRECT | Stages::CLUES | Stages::CLASSIFY);
        if !Stages::DEEPEN.contains(stages) {
            let effort = if stages == Stages::CLUES {
                Effort::Clues
            } else {
                Effort::Least
            };
            let classification =
                self.judge
                    .decide(ingest, &mut item, self.guidance.as_deref(), effort)?;
            file.paper = Digest::of(&item, &classification).map(|digest| digest.stored());
            marks = Stages::RECORRECT.only_if(!classification.evidence.corrected.is_empty())
                | Stages::CLUES
                    .only_if(file.paper.is_some() && !are_sought(&item, &classification));
            file.labels = labels(&classification, &item.record.content);
            (file.category, file.date) = (Some(classification.kind()), classification.date);
            (file.vendor, file.total) = (classification.vendor, classification.total);
            file.number = classification.document_number;
        }
        file.hash = item.hash;
        file.pending = (ingest.missing_stages(&item)? | marks).bits();
        self.writer.update(&file)?;
        Ok(Stages::of(&file))
    }

    fn commit_now_and_then(&self) -> Result<()> {
        if let Some(mut last) = self.last_commit.try_lock()
            && last.elapsed() > COMMIT_EVERY
        {
            self.writer.keywords().commit()?;
            *last = Instant::now();
        }
        Ok(())
    }
}

/// Updates the list of the files in `folder`, unless another process is doing so.
pub(crate) fn list_if_free(store: &Store, folder: &Folder) -> Result<()> {
    if let Some(writer) = store.index.try_writer(folder)? {
        let update = Update::begin(store, folder, writer).quietly();
        update.repair()?;
        update.list()?;
    }
    Ok(())
}

/// Brings the kind and facts of the files with these `contents` up to date, likewise. An unread file
/// of one of the `sizes` may turn out to be one of them.
pub(crate) fn classify_if_free(
    store: &Store,
    folder: &Folder,
    contents: &[Hash],
    sizes: &[u64],
) -> Result<()> {
    let mut files = Vec::new();
    if !sizes.is_empty() {
        files = store.index.files().pending(folder, Stages::READ.bits())?;
        files.retain(|file| file.hash.is_none() && sizes.contains(&file.stamp.size()));
    }
    for hash in contents {
        files.extend(store.index.files().with_content(folder, hash)?);
    }
    files.retain(|file| Stages::of(file).intersects(Stages::KEYWORDS));
    if !files.is_empty()
        && let Some(writer) = store.index.try_writer(folder)?
    {
        Update::begin(store, folder, writer).quietly().run_on(
            files,
            Task::Read,
            Stages::KEYWORDS,
        )?;
    }
    Ok(())
}

fn tell_of_skipped(context: &Context, listing: &Listing) {
    if listing.placeholders > 0 {
        context.note(format!(
            "Skipped {} whose content is in the cloud only.",
            count(listing.placeholders, "file")
        ));
    }
    for path in &listing.stale_downloads {
        context.listener.tell(Event::File(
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
