//! Searches the watched folder with the warm model.

use std::{slice, thread, time::Duration};

use dz_index::Query;
use jiff::civil::Date;

use super::{Service, Shared, Worker};
use crate::{
    Found, Receipt, Result, Search, Wait,
    embedder::Embedder,
    find::{BRIEF_WAIT, check_kind},
    slot::locked,
};

const LISTING: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);
/// Waiting ends if the index makes no progress for this many polls.
const STALLED: u32 = 2400;

impl Service {
    /// Searches the index as it is, without waiting for anything. `search.wait` is not used.
    pub fn search(&self, search: &Search) -> Result<Found> {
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
            let mut query = Query::new(&text);
            (query.vector, query.filter, query.limit) =
                (vector.as_deref(), filter.clone(), search.limit);
            (query.unrelated, query.graph) = (
                embedder.and_then(Embedder::unrelated),
                graph.as_deref().and_then(Option::as_ref),
            );
            Ok(Found {
                indexing: is_reading || waiting > 0,
                waiting,
                ..pipeline.answer(&query, slice::from_ref(&folder))?
            })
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
