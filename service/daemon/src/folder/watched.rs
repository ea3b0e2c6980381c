//! What the threads of one folder share.

use std::{
    fs::File,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use dz_core::{Engine, Filer, LiveIndex};
use dz_filing::{Aspect, Effort, Inbox, Report};
use dz_os::Mount;
use dz_types::{Cause, Error, Result};
use parking_lot::{Mutex, MutexGuard};

use super::{
    board::{self, Board, SharedBoard, Worker},
    claim::claim,
    event::{Event, Voice},
    happenings::Happenings,
    questions::Question,
};
use crate::signal::Signal;

/// How long a change waits for the index to follow it, so that the next search has it.
const FOLLOW: Duration = Duration::from_millis(1500);
pub(crate) const SEARCH_ONLY: &str = "this daemon only searches here, and changes nothing";

/// What a daemon may do by itself in a folder.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// Move what the guard allows without asking.
    pub auto: bool,
    /// File what was there before the first watcher too.
    pub include_existing: bool,
    /// Never change the folder: only index it and answer.
    pub no_move: bool,
    /// File into this tree, and not into the one of `config.toml`.
    pub into: Option<PathBuf>,
    /// File a home folder or a repository's root too.
    pub force: bool,
}

pub(crate) struct Watched {
    pub(crate) engine: Engine,
    pub(super) root: PathBuf,
    pub(super) watch: Watch,
    pub(crate) index: LiveIndex,
    pub(crate) board: Arc<SharedBoard>,
    pub(super) happenings: Mutex<Happenings>,
    pub(super) watcher: Signal,
    /// Raised when files may have changed; `indexer` alone only asks for pending work.
    pub(super) listing: Signal,
    pub(crate) indexer: Signal,
    /// Whether the queue is to give it a turn.
    pub(crate) has_work: AtomicBool,
    queue: Arc<Signal>,
    voice: Arc<Voice>,
    /// Held for the length of every change to the folder.
    moving: Mutex<()>,
    is_stopped: AtomicBool,
    was_mount_point: bool,
    claim: Mutex<Option<File>>,
}

impl Watched {
    pub(crate) fn new(
        models: &Engine,
        voice: &Arc<Voice>,
        queue: Arc<Signal>,
        changes: tokio::sync::watch::Sender<()>,
        folder: &Path,
        watch: Watch,
    ) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::folder(folder))?;
        let board = Arc::new(SharedBoard::new(&root, !watch.no_move, changes));
        let (shown, speaker, about) = (board.clone(), voice.clone(), root.clone());
        let engine = models.sharing_models(move |event| {
            shown.show_progress(event);
            speaker.tell(Some(&about), Event::Core(event));
        });
        let (happenings, watcher, listing, indexer, has_work, moving, is_stopped) =
            Default::default();
        Ok(Self {
            claim: (!watch.no_move)
                .then(|| claim(&root, &engine.settings().home))
                .transpose()?
                .into(),
            was_mount_point: Mount::of(&root)
                .map_err(Error::folder(&root))?
                .is_mount_point(),
            index: engine.live_index(&root),
            voice: voice.clone(),
            engine,
            root,
            watch,
            board,
            happenings,
            watcher,
            listing,
            indexer,
            has_work,
            queue,
            moving,
            is_stopped,
        })
    }

    /// Waits for the move in hand, and lets no other begin.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, SeqCst);
        self.watcher.raise();
        self.indexer.raise();
        drop(self.moving.lock());
        self.claim.lock().take();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(SeqCst)
    }

    /// Whether the folder is one to be filed was settled when watching began.
    pub(super) fn filer(&self) -> Filer<'_> {
        let filer = self.engine.filer(&self.root).forced(true);
        filer.filing_into(self.watch.into.as_deref())
    }

    pub(super) fn tell(&self, event: Event) {
        self.voice.tell(Some(&self.root), event);
    }

    pub(super) fn announce(&self, questions: &[Question]) {
        if !questions.is_empty() {
            self.tell(Event::Asked(questions));
        }
    }

    /// Shows how a worker's `work` ends, and says a new trouble aloud. A panic is a trouble like
    /// any other: a thread that died of one would leave the folder looking well.
    pub(crate) fn attempt<T>(&self, worker: Worker, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(Cause::Bug.error("dz met a fault of its own")));
        let error = outcome.as_ref().err();
        if let (true, Some(error)) = (
            self.board.post(|board| board.set_trouble(worker, error)),
            error,
        ) {
            self.tell(Event::Trouble(error));
        }
        outcome.ok()
    }

    pub(super) fn post_history(&self, inbox: &Inbox) -> Result<()> {
        let history = inbox.history();
        let (recent, last_run, follow_ups) = (
            history.recent(board::RECENT, Effort::Once)?,
            history.last_run()?,
            history.follow_ups(false)?,
        );
        let (quarantined, corrections) = (
            inbox.quarantine().places()?.len(),
            self.engine.corrections().version()?,
        );
        self.board.post(|Board { state, .. }| {
            (state.recent, state.last_run, state.follow_ups) = (recent, last_run, follow_ups);
            (state.quarantined, state.corrections) = (quarantined, corrections);
        });
        Ok(())
    }

    /// An empty mount point is an error: it must not pass for a disk whose files were all deleted.
    pub(super) fn mount(&self) -> Result<Mount> {
        let is_there = |mount: Mount| {
            let is_unmounted = self.was_mount_point && !mount.is_mount_point();
            if is_unmounted {
                Err(std::io::Error::other("its disk is not mounted"))
            } else {
                Ok(mount)
            }
        };
        Mount::of(&self.root)
            .and_then(is_there)
            .map_err(Error::folder(&self.root))
    }

    /// Makes the journal and the board agree on the pause. The user's latest word wins.
    pub(super) fn keep_pause(&self, inbox: &Inbox) -> Result<()> {
        let saved = inbox.residents().is_paused()?;
        let is_paused = self.board.post(|board| {
            if !board.is_pause_unsaved {
                board.state.paused = saved;
            }
            board.state.paused
        });
        if is_paused != saved {
            inbox.residents().set_paused(is_paused)?;
        }
        self.board
            .post(|board| board.is_pause_unsaved &= board.state.paused != is_paused);
        Ok(())
    }

    /// Has the indexer look at the folder again, and gives the turn to wait for.
    pub(super) fn relist(&self) -> u64 {
        let turn = self.listing.raise();
        self.indexer.raise();
        turn
    }

    pub(super) fn let_the_index_follow(&self) {
        self.listing.wait_until_done(self.relist(), FOLLOW);
    }

    pub(crate) fn call_the_queue(&self) {
        self.has_work.store(true, SeqCst);
        self.queue.raise();
    }

    /// No other change to the folder begins while the result lives.
    pub(super) fn begin_changing(&self) -> Result<MutexGuard<'_, ()>> {
        let moving = self.moving.lock();
        if self.watch.no_move {
            Err(Cause::Access.error(SEARCH_ONLY))
        } else if self.is_stopped() {
            Err(Cause::Refused.error("dz is stopping"))
        } else {
            Ok(moving)
        }
    }

    /// Every move goes through here.
    pub(super) fn change_folder(
        &self,
        message: &str,
        change: impl FnOnce(Filer) -> Result<Report>,
    ) -> Result<Report> {
        let _moving = self.begin_changing()?;
        self.board.post(|board| board.eating = Some(message.into()));
        let outcome = change(self.filer()).and_then(|report| {
            self.let_the_index_follow();
            self.post_history(&self.filer().open()?)?;
            Ok(report)
        });
        self.board.post(|board| board.eating = None);
        self.watcher.raise();
        outcome.inspect(|report| self.tell(Event::Moved(report)))
    }

    pub(super) fn correct(&self, path: &Path, typed: &[(Aspect, String)]) -> Result<Report> {
        self.change_folder("Refiling a file.", |filer| {
            Ok(filer.correct(path, typed)?.report)
        })
    }
}
