//! Searches the watched folder with the warm model.

use std::{slice, thread, time::Duration};

use dz_index::{Folder, Query};
use jiff::civil::Date;

use super::{Service, Shared, Worker};
use crate::{
    Error, Found, Receipt, Result, Search, Wait,
    embedder::Embedder,
    find::{BRIEF_WAIT, check_kind},
    slot::locked,
};

const LISTING: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);
/// Waiting ends if the index makes no progress for this many polls.
const STALLED: u32 = 2400;

impl Service {
    /// Searches the index as it is, and waits only if that has to be mended first. `search.wait` is not used.
    pub fn search(&self, search: &Search) -> Result<Found> {
        let shared = &self.0;
        match self.search_now(search) {
            Ok((found, folder))
                if locked(&shared.sound_index)
                    .as_ref()
                    .is_none_or(|sound| *sound == folder) =>
            {
                return Ok(found);
            }
            Ok(_) | Err(Error::Index(_)) => *locked(&shared.sound_index) = None,
            Err(error) => return Err(error),
        }
        shared.post(|board| board.is_reading = true);
        shared.listing.wait_until_done(shared.relist(), LISTING);
        Ok(self.search_now(search)?.0)
    }

    /// Gives the index's entry for the folder too.
    fn search_now(&self, search: &Search) -> Result<(Found, Folder)> {
        let Shared {
            engine,
            root,
            graph,
            board,
            listing,
            ..
        } = &*self.0;
        let (text, filter) = engine.interpret(search)?;
        engine.with_pipeline(|pipeline| {
            let folder = pipeline.folder(root)?;
            check_kind(search, slice::from_ref(&folder))?;
            // Keywords answer while the model is being downloaded.
            let is_downloading = engine.models.embedder.is_loading()
                && !engine.shelf().has(&dz_models::EMBEDDER_TEXT);
            let embedder = if is_downloading || text.trim().is_empty() {
                None
            } else {
                pipeline.embedder()?
            };
            let vector =
                embedder.and_then(|embedder| pipeline.embedded(embedder.warm_query(&text)));

            let (waiting, is_reading) = {
                let board = locked(board);
                (board.state.waiting, board.is_reading)
            };
            let graph = graph
                .try_read()
                .ok()
                .filter(|_| waiting == 0 && listing.is_idle());
            let mut graph = graph.as_deref().and_then(Option::as_ref);
            if !graph.map_or(Ok(true), |graph| graph.is_current(&pipeline.index))? {
                graph = None;
                self.0.background.raise();
            }
            let mut query = Query::new(&text);
            (query.vector, query.filter, query.limit) =
                (vector.as_deref(), filter.clone(), search.limit);
            (query.unrelated, query.graph) = (embedder.and_then(Embedder::unrelated), graph);
            let found = Found {
                indexing: is_reading || waiting > 0,
                waiting,
                ..pipeline.answer(&query, slice::from_ref(&folder))?
            };
            Ok((found, folder))
        })
    }

    /// Waits until the index has the folder's keywords as they are now, and more as `wait` says.
    pub fn catch_up(&self, wait: Wait) {
        let shared = &self.0;
        shared.listing.wait_until_done(shared.relist(), LISTING);
        let (mut last, mut stalled) = (0, 0);
        while stalled < STALLED && !shared.is_stopped() {
            let board = locked(&shared.board);
            let waiting = board.state.waiting;
            let is_wanted = wait == Wait::Always || wait == Wait::IfBrief && waiting <= BRIEF_WAIT;
            if board.has_trouble(Worker::Indexer)
                || !board.is_reading
                    && (waiting == 0 || !is_wanted || board.has_trouble(Worker::Background))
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

    /// The receipts and invoices that the index knows so far.
    pub fn receipts(&self, after: Option<Date>, before: Option<Date>) -> Result<Vec<Receipt>> {
        self.catch_up(Wait::IfBrief);
        self.0.engine.indexed_receipts(&self.0.root, after, before)
    }
}
