//! Keeps the list of files and the keywords fresh, in turns short enough to share the index.

use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

use dz_index::{File, Folder};
use dz_read::Reader;
use dz_types::Result;

use super::{live::LiveIndex, update::Update};
use crate::{
    ingest::{Ingest, Store},
    stages::Stages,
};

const TURN: Duration = Duration::from_millis(500);
/// A large file that changed this recently is probably still being written.
const GROWING: Duration = Duration::from_secs(2);
const LARGE_BYTES: u64 = 4 << 20;

/// Lists one folder and reads its new files. No model runs.
pub struct Refresher<'a> {
    live: &'a LiveIndex,
    reader: Reader,
    /// The index's entry for the folder at the last turn.
    folder: Option<Folder>,
}

/// When the next turn has something to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// After this long.
    After(Duration),
    /// Once a file has changed.
    OnChange,
}

/// What one turn came to.
#[derive(Debug)]
pub struct Turn {
    /// The files in the index.
    pub files: usize,
    /// Those that the models have yet to see.
    pub waiting: usize,
    /// Whether some listed file has not been read yet.
    pub is_reading: bool,
    /// Whether the index was rebuilt, which gives every file a new id.
    pub was_rebuilt: bool,
    /// A text that changes whenever a file is added, changed or removed.
    pub revision: String,
    /// How long the listing took.
    pub listing_time: Duration,
    /// When to take the next.
    pub next: Next,
}

impl<'a> Refresher<'a> {
    /// One for `live`.
    pub fn new(live: &'a LiveIndex) -> Self {
        Self {
            live,
            reader: live.context.reader(),
            folder: None,
        }
    }

    /// Works for half a second at most; `None` if another process has the index. Once it is free,
    /// `may_have_changed` says whether the folder is to be listed again.
    pub fn take_a_turn(
        &mut self,
        mut may_have_changed: impl FnMut() -> bool,
    ) -> Result<Option<Turn>> {
        let live = self.live;
        Store::with(&live.context, |store| {
            self.work(store, &mut may_have_changed)
                .inspect_err(|_| live.doubt())
        })
    }

    fn work(
        &mut self,
        store: &Store,
        may_have_changed: impl FnOnce() -> bool,
    ) -> Result<Option<Turn>> {
        let (live, folder) = (self.live, store.folder(&self.live.root)?);
        let Some(writer) = store.index.try_writer(&folder)? else {
            return Ok(None);
        };
        let (update, start) = (Update::begin(store, &folder, writer), Instant::now());
        let is_sound = live.sound.lock().as_ref() == Some(&folder);
        if !is_sound {
            update.repair()?;
            update.try_new_scripts()?;
        }
        if may_have_changed() || !is_sound {
            update.list()?;
        }
        let listing_time = start.elapsed();

        let mut files = store
            .index
            .files()
            .pending(&folder, Stages::KEYWORDS.bits())?;
        let pending = files.len();
        files.retain(|file| !is_growing(&folder, file));
        // What was listed last has just arrived, and goes ahead of a backlog.
        files.sort_by_key(|file| Reverse(file.id));
        let (mut ingest, start) = (Ingest::new(store, &mut self.reader), Instant::now());
        let (mut visited, mut has_more) = (0, false);
        for file in files.iter().take_while(|_| start.elapsed() < TURN) {
            has_more |= update
                .visit(&mut ingest, file.clone(), Stages::KEYWORDS)?
                .contains(Stages::READ);
            visited += 1;
        }
        update.commit()?;
        if visited == files.len() {
            store.sweep()?;
        }

        let next = match visited {
            _ if visited < files.len() => Next::After(Duration::ZERO),
            _ if visited < pending || has_more => Next::After(GROWING),
            _ => Next::OnChange,
        };
        if next == Next::OnChange {
            // The old reader's process ends, and takes its memory with it.
            self.reader = live.context.reader();
        }
        let (count, waiting) = store
            .index
            .files()
            .count(&folder, live.context.models.expected_stages().bits())?;
        if !is_sound {
            *live.sound.lock() = Some(folder.clone());
        }
        Ok(Some(Turn {
            files: count,
            waiting,
            is_reading: files[visited..]
                .iter()
                .any(|file| Stages::of(file).contains(Stages::READ)),
            was_rebuilt: self
                .folder
                .replace(folder.clone())
                .is_some_and(|old| old != folder),
            revision: store.index.files().revision()?,
            listing_time,
            next,
        }))
    }
}

fn is_growing(folder: &Folder, file: &File) -> bool {
    Stages::of(file).contains(Stages::READ)
        && file.stamp.size() > LARGE_BYTES
        && dz_os::changed_ago(&folder.path().join(&file.path)) < GROWING
}
