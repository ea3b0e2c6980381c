//! Keeps the list of files and the keywords fresh, in turns short enough to share the index.

use std::{
    cmp::Reverse,
    thread,
    time::{Duration, Instant},
};

use dz_index::{File, Folder};
use dz_read::Reader;

use super::{Shared, Worker, stillness::changed_ago};
use crate::{Result, os, pipeline::Pipeline, slot::locked, stage, update::Update};

const RESCAN: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(3);
const TURN: Duration = Duration::from_millis(500);
/// Lets a burst of events pass, and another process have the index.
const BREATH: Duration = Duration::from_millis(40);
/// A large file that changed this recently is probably still being written.
const GROWING: Duration = Duration::from_secs(2);
const LARGE_BYTES: u64 = 4 << 20;

struct Indexer<'a> {
    shared: &'a Shared,
    reader: Option<Reader>,
    /// The index's entry for the folder at the last turn.
    folder: Option<Folder>,
    /// The latest request for a listing, until it has been answered.
    turn: Option<u64>,
    /// How long the last listing took.
    listing_time: Duration,
}

pub(super) fn run(shared: &Shared) {
    let mut indexer = Indexer {
        shared,
        reader: None,
        folder: None,
        turn: None,
        listing_time: Duration::ZERO,
    };
    let mut patience = Duration::ZERO;
    while !shared.is_stopped() {
        if shared.indexer.take(patience).is_none() && patience == RESCAN {
            locked(&shared.sound_index).take();
            shared.listing.raise();
        }
        // A steady stream of events must not keep a core busy with listing a large folder.
        thread::sleep(BREATH.max(indexer.listing_time.min(TURN)));
        let turn = || {
            shared.engine.with_pipeline(|pipeline| {
                indexer
                    .take_a_turn(pipeline)
                    .inspect_err(|_| *locked(&shared.sound_index) = None)
            })
        };
        patience = shared.attempt(Worker::Indexer, turn).unwrap_or(RETRY);
        if patience == RESCAN {
            indexer.reader = None;
            os::release_free_memory();
        }
    }
}

impl Indexer<'_> {
    /// Gives how long to wait before the next.
    fn take_a_turn(&mut self, pipeline: &Pipeline) -> Result<Duration> {
        let shared = self.shared;
        shared.place()?;
        let folder = pipeline.folder(&shared.root)?;
        let Some(writer) = pipeline.index.try_writer(&folder)? else {
            return Ok(TURN);
        };
        let update = Update::begin(pipeline, &folder, writer);
        self.turn = shared.listing.take(Duration::ZERO).or(self.turn);
        let start = Instant::now();
        let is_sound = locked(&shared.sound_index).as_ref() == Some(&folder);
        if !is_sound {
            update.repair()?;
        }
        if self.turn.is_some() || !is_sound {
            update.list()?;
        }
        self.listing_time = start.elapsed();
        if self
            .folder
            .replace(folder.clone())
            .is_some_and(|old| old != folder)
        {
            // The questions name their files by ids that a rebuild has changed.
            shared.post(|board| board.stale = board.questions.held_files());
            shared.watcher.raise();
        }

        let mut files = pipeline
            .index
            .pending(&folder, stage::READ | stage::CLASSIFY)?;
        let pending = files.len();
        files.retain(|file| !self.is_growing(file));
        // What was listed last has just arrived, and goes ahead of a backlog.
        files.sort_by_key(|file| Reverse(file.id));
        let (reader, start) = (
            self.reader.get_or_insert_with(|| shared.engine.reader()),
            Instant::now(),
        );
        let (mut visited, mut has_more) = (0, false);
        for file in files.iter().take_while(|_| start.elapsed() < TURN) {
            has_more |= update.visit(reader, file.clone(), stage::READ | stage::CLASSIFY)?
                & stage::READ
                != 0;
            visited += 1;
        }
        update.commit()?;
        if visited == files.len() {
            pipeline.sweep()?;
        }

        let (count, waiting) = pipeline
            .index
            .count(&folder, shared.engine.expected_stages())?;
        let is_reading = files[visited..]
            .iter()
            .any(|file| file.pending & stage::READ != 0);
        shared.post(|board| {
            (board.state.files, board.state.waiting, board.is_reading) =
                (count, waiting, is_reading)
        });
        if !is_sound {
            *locked(&shared.sound_index) = Some(folder.clone());
        }
        if let Some(turn) = self.turn.take() {
            shared.listing.finish(turn);
        }
        shared.background.raise();
        Ok(match visited {
            _ if visited < files.len() => Duration::ZERO,
            _ if visited < pending || has_more => GROWING,
            _ => RESCAN,
        })
    }

    fn is_growing(&self, file: &File) -> bool {
        let path = self.shared.root.join(&file.path);
        file.pending & stage::READ != 0
            && file.stamp.size() > LARGE_BYTES
            && changed_ago(&path) < GROWING
    }
}
