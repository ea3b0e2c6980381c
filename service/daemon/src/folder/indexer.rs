//! The thread that has the folder's keywords refreshed, as soon and as seldom as needed.

use std::{thread, time::Duration};

use dz_core::{Next, Refresher};
use dz_types::Result;

use super::{board::Worker, watched::Watched};

const RESCAN: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(3);
/// Lets a burst of events pass, and another process have the index.
const BREATH: Duration = Duration::from_millis(40);
const LONGEST_BREATH: Duration = Duration::from_millis(500);

struct Indexer<'a> {
    watched: &'a Watched,
    refresher: Refresher<'a>,
    /// The latest request for a listing, until it has been answered.
    request: Option<u64>,
    listing_time: Duration,
}

pub(super) fn run(watched: &Watched) {
    let mut indexer = Indexer {
        watched,
        refresher: Refresher::new(&watched.index),
        request: None,
        listing_time: Duration::ZERO,
    };
    let mut next = Next::After(Duration::ZERO);
    while !watched.is_stopped() {
        match next {
            Next::After(pause) => _ = watched.indexer.take(pause),
            Next::OnChange => {
                dz_os::process::release_free_memory();
                if watched.indexer.take(RESCAN).is_none() {
                    watched.index.doubt();
                }
            }
        }
        // A steady stream of events must not keep a core busy with listing a large folder.
        thread::sleep(indexer.listing_time.clamp(BREATH, LONGEST_BREATH));
        next = watched
            .attempt(Worker::Indexer, || indexer.take_a_turn())
            .unwrap_or(Next::After(RETRY));
    }
}

impl Indexer<'_> {
    fn take_a_turn(&mut self) -> Result<Next> {
        let watched = self.watched;
        watched.mount().inspect_err(|_| watched.index.doubt())?;
        let turn = self.refresher.take_a_turn(|| {
            self.request = watched.listing.take(Duration::ZERO).or(self.request);
            self.request.is_some()
        });
        let Some(turn) = turn? else {
            return Ok(Next::After(LONGEST_BREATH));
        };
        self.listing_time = turn.listing_time;
        watched.board.post(|board| {
            (board.state.files, board.state.waiting, board.is_reading) =
                (turn.files, turn.waiting, turn.is_reading);
            board.state.revision.clone_from(&turn.revision);
            // The questions name their files by ids that a rebuild has changed.
            if turn.was_rebuilt {
                board.stale = board.questions.held_files();
                watched.watcher.raise();
            }
        });
        if let Some(request) = self.request.take() {
            watched.listing.finish(request);
        }
        watched.call_the_queue();
        Ok(turn.next)
    }
}
