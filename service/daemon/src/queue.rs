//! Runs the models for all folders in turn, at a priority below all else.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use dz_core::Backlog;
use dz_os::process::{lower_priority, release_free_memory};
use dz_types::Result;
use parking_lot::Mutex;

use crate::{
    folder::{Watched, Worker},
    signal::Signal,
};

/// How often models that could not be had, and files that they failed on, are tried again.
const RETRY: Duration = Duration::from_secs(120);
/// The same while a new file waits for a model.
const EAGER_RETRY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Queue {
    folders: Mutex<Vec<Arc<Watched>>>,
    bell: Arc<Signal>,
    is_stopped: AtomicBool,
}

impl Queue {
    pub(crate) fn start() -> Arc<Self> {
        let queue = Arc::new(Self::default());
        let running = queue.clone();
        thread::spawn(move || running.run());
        queue
    }

    /// A folder raises it when it may have work.
    pub(crate) fn bell(&self) -> Arc<Signal> {
        self.bell.clone()
    }

    pub(crate) fn add(&self, folder: Arc<Watched>) {
        self.folders.lock().push(folder);
        self.bell.raise();
    }

    pub(crate) fn remove(&self, folder: &Arc<Watched>) {
        self.folders
            .lock()
            .retain(|other| !Arc::ptr_eq(other, folder));
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(SeqCst)
    }

    pub(crate) fn folders(&self) -> Vec<Arc<Watched>> {
        self.folders.lock().clone()
    }

    /// Gives the folders that it had.
    pub(crate) fn stop(&self) -> Vec<Arc<Watched>> {
        self.is_stopped.store(true, SeqCst);
        self.bell.raise();
        std::mem::take(&mut self.folders.lock())
    }

    fn run(&self) {
        // Queries keep rayon's global pool, so that they never queue behind this work.
        let pool = rayon::ThreadPoolBuilder::new()
            .start_handler(|_| lower_priority())
            .build()
            .ok();
        let (mut backlogs, mut retried, mut is_busy) =
            (Vec::<(Arc<Watched>, Backlog)>::new(), Instant::now(), false);
        while !self.is_stopped() {
            self.bell
                .take(if is_busy { Duration::ZERO } else { EAGER_RETRY });
            let folders = self.folders();
            backlogs.retain(|(folder, _)| !folder.is_stopped());
            for new in &folders {
                if backlogs.iter().any(|(known, _)| Arc::ptr_eq(known, new)) {
                    continue;
                }
                // At full priority, since the first query would wait for it.
                new.attempt(Worker::Queue, || new.index.warm_up());
                new.call_the_queue();
                backlogs.push((new.clone(), Backlog::default()));
            }
            let is_awaited = folders
                .iter()
                .any(|folder| folder.board.lock().awaiting_a_model > 0);
            if !is_busy && retried.elapsed() >= if is_awaited { EAGER_RETRY } else { RETRY } {
                retried = Instant::now();
                retry(&mut backlogs);
            }

            is_busy = false;
            for (folder, backlog) in backlogs
                .iter_mut()
                .filter(|(folder, _)| folder.has_work.swap(false, SeqCst))
            {
                let mut turn = || folder.attempt(Worker::Queue, || take_a_turn(folder, backlog));
                let has_more = match &pool {
                    Some(pool) => pool.install(turn),
                    None => turn(),
                };
                folder.has_work.fetch_or(has_more == Some(true), SeqCst);
                is_busy |= has_more == Some(true);
            }
        }
    }
}

fn retry(backlogs: &mut [(Arc<Watched>, Backlog)]) {
    // All folders have the same models.
    let lacks_a_model =
        (backlogs.first()).is_some_and(|(folder, _)| folder.engine.models().lacks_one());
    for (folder, backlog) in backlogs {
        if backlog.forget_failures() || lacks_a_model {
            folder.engine.models().forget_failures();
            folder.call_the_queue();
        }
    }
}

/// Gives whether there was anything to do.
fn take_a_turn(folder: &Watched, backlog: &mut Backlog) -> Result<bool> {
    if backlog.take_a_turn(&folder.index, || folder.is_stopped())? {
        folder.indexer.raise();
        return Ok(true);
    }
    let waiting = folder.index.waiting()?;
    folder.board.post(|board| board.state.waiting = waiting);
    if !folder.board.lock().is_reading {
        backlog.keep_warm(&folder.index)?;
        release_free_memory();
    }
    Ok(false)
}
