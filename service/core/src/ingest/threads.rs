//! Spreads files over threads, each with a reader process of its own.

use std::{
    num::NonZero,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use dz_types::Result;

use super::{store::Store, worker::Ingest};
use crate::{Event, Task};

/// The models spread each file over all cores, so more threads would only add memory.
const MOST_THREADS: usize = 4;

/// Calls `work` with each item and its position, and stops at the first error.
pub(crate) fn work_through<T: Sync>(
    store: &Store,
    task: Task,
    items: &[T],
    work: impl Fn(&mut Ingest, usize, &T) -> Result<()> + Sync,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let progress = |done: usize| {
        store
            .context
            .listener
            .tell(Event::Progress(task, done as u64, items.len() as u64))
    };
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let take_turns = || {
        let mut reader = store.context.reader();
        let mut ingest = Ingest::new(store, &mut reader);
        loop {
            let position = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(position) else {
                return Ok(());
            };
            work(&mut ingest, position, item).inspect_err(|_| next.store(items.len(), Relaxed))?;
            progress((done.fetch_add(1, Relaxed) + 1).min(items.len() - 1));
        }
    };
    progress(0);
    let threads = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MOST_THREADS)
        .min(items.len());
    let outcome = thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(take_turns)).collect();
        threads.into_iter().try_for_each(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    progress(items.len());
    outcome
}
