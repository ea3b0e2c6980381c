//! Searches the watched folder with the warm model.

use std::{thread, time::Duration};

use dz_core::{BRIEF_WAIT, Found, LiveFound, Search, Wait};
use dz_types::{Cause, Result};

use super::{board::Worker, watched::Watched};

const LISTING: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);
/// Waiting ends if the index makes no progress for this many polls.
const STALLED: u32 = 2400;

pub(super) fn search(watched: &Watched, search: &Search) -> Result<Found> {
    match search_now(watched, search) {
        Ok(live) if !live.was_replaced => return Ok(live.found),
        Err(error) if !matches!(error.cause(), Cause::Index | Cause::IndexDamaged) => {
            return Err(error);
        }
        _ => watched.index.doubt(),
    }
    watched.board.post(|board| board.is_reading = true);
    watched.listing.wait_until_done(watched.relist(), LISTING);
    Ok(search_now(watched, search)?.found)
}

fn search_now(watched: &Watched, search: &Search) -> Result<LiveFound> {
    let board = watched.board.lock();
    let (waiting, is_reading) = (board.state.waiting, board.is_reading);
    drop(board);
    let mut live = watched
        .index
        .search(search, waiting == 0 && watched.listing.is_idle())?;
    (live.found.waiting, live.found.indexing) = (waiting, is_reading || waiting > 0);
    if live.has_gone_stale {
        watched.call_the_queue();
    }
    Ok(live)
}

pub(super) fn catch_up(watched: &Watched, wait: Wait) {
    watched.listing.wait_until_done(watched.relist(), LISTING);
    let (mut last, mut stalled) = (0, 0);
    while stalled < STALLED && !watched.is_stopped() {
        let board = watched.board.lock();
        let waiting = board.state.waiting;
        let is_wanted = wait == Wait::Always || wait == Wait::IfBrief && waiting <= BRIEF_WAIT;
        if board.has_trouble(Worker::Indexer)
            || !board.is_reading && (waiting == 0 || !is_wanted || board.has_trouble(Worker::Queue))
        {
            return;
        }
        stalled = if waiting == last && board.state.progress.is_none() {
            stalled + 1
        } else {
            0
        };
        last = waiting;
        drop(board);
        thread::sleep(POLL);
    }
}
