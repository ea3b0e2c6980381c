//! Watches one folder, files what arrives, keeps its index fresh, and answers while it does.
//!
//! ```text
//! file events -+-> watcher: waits for stillness, plans, moves or asks
//!              '-> indexer: lists, reads, commits keywords  <->  background: runs the models, niced
//! ```
//!
//! Events only wake a thread, which then looks at the folder, so a lost event loses no file.
//! No lock is held for long: other dz commands work beside a service.

mod background;
mod board;
mod events;
mod files;
mod indexer;
mod lock;
mod place;
mod questions;
mod search;
mod signal;
mod stillness;
mod watcher;

use std::{
    collections::HashSet,
    fs::File,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, RwLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use dz_filing::{Effort, Inbox, Plan, Report, Undo};
use dz_index::{Folder, Graph};

use crate::{Engine, Error, Event, Preview, Result, Selection, Settings, slot::locked};
use board::{Board, Worker};
pub use board::{Mood, State};
use events::Happenings;
use place::Place;
pub use questions::{Answer, Question};
use signal::Signal;

/// How long a move waits for the index to follow it, so that the next search has the new path.
const FOLLOW: Duration = Duration::from_millis(1500);
/// Why a service that may not move refuses a change.
pub const SEARCH_ONLY: &str = "this daemon only searches, and changes nothing";
const REMEMBERED_NOTES: usize = 256;

/// What a [`Service`] may do by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Watch {
    /// Move what the guard allows without asking.
    pub auto: bool,
    /// File what was there before the first watcher too.
    pub include_existing: bool,
    /// Never change the folder: only index it and answer.
    pub no_move: bool,
    /// File a home folder or a repository's root too.
    pub force: bool,
}

/// A watched folder. Its methods may be called from any thread, and block.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    engine: Engine,
    root: PathBuf,
    watch: Watch,
    board: Arc<Mutex<Board>>,
    /// Held for the length of every change to the folder.
    moving: Mutex<()>,
    is_stopped: AtomicBool,
    watcher: Signal,
    /// Raised when files may have changed; `indexer` alone only asks for pending work.
    listing: Signal,
    indexer: Signal,
    background: Signal,
    /// The graph, while it has every stored vector.
    graph: RwLock<Option<Graph>>,
    /// The index's entry for the folder, once it has been checked and filled. A rebuild makes a new one.
    sound_index: Mutex<Option<Folder>>,
    happenings: Mutex<Happenings>,
    was_mount_point: bool,
    _lock: Option<File>,
}

impl Service {
    /// Starts to watch `folder`. Returns once it has noted which files were already there.
    pub fn start(
        settings: Settings,
        folder: &Path,
        watch: Watch,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::folder(folder))?;
        let lock = (!watch.no_move)
            .then(|| lock::claim(&root, &settings.home))
            .transpose()?;
        let board = Arc::new(Mutex::new(Board::new(&root, !watch.no_move)));
        let engine = Engine::new(settings, relay(board.clone(), listener));
        let (moving, is_stopped, watcher, listing, indexer, background, graph) = Default::default();
        let shared = Arc::new(Shared {
            sound_index: Mutex::default(),
            happenings: Mutex::default(),
            was_mount_point: Place::of(&root, false)?.is_mount_point,
            engine,
            root,
            watch,
            board,
            moving,
            is_stopped,
            watcher,
            listing,
            indexer,
            background,
            graph,
            _lock: lock,
        });

        let watcher = watcher::Watcher::begin(shared.clone())?;
        shared.relist();
        let (for_indexer, for_background) = (shared.clone(), shared.clone());
        thread::spawn(move || watcher.run());
        thread::spawn(move || indexer::run(&for_indexer));
        thread::spawn(move || background::run(&for_background));
        Ok(Self(shared))
    }

    /// Waits for the move in hand, and lets no other begin.
    pub fn stop(&self) {
        let shared = &self.0;
        shared.is_stopped.store(true, SeqCst);
        for signal in [&shared.watcher, &shared.indexer, &shared.background] {
            signal.raise();
        }
        drop(locked(&shared.moving));
    }

    /// Its engine, whose models stay loaded.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// The folder's absolute path.
    pub fn folder(&self) -> &Path {
        &self.0.root
    }

    /// What it is doing, and what it has done.
    pub fn state(&self) -> State {
        locked(&self.0.board).state()
    }

    /// While it is paused it files nothing by itself, also after a restart. What arrives meanwhile
    /// is handled afterwards.
    pub fn set_paused(&self, is_paused: bool) {
        let shared = &self.0;
        shared.post(|board| (board.state.paused, board.is_pause_unsaved) = (is_paused, true));
        // If the folder is away, the watcher says so, and saves this when it is back.
        let _ = shared
            .place()
            .and_then(|_| shared.keep_pause(&shared.engine.inbox(&shared.root)?));
        shared.watcher.raise();
    }

    /// Makes the user's plan for all loose files.
    pub fn preview(&self) -> Result<Preview> {
        self.0.engine.preview(&self.0.root, &Selection::default())
    }

    fn plan(&self, id: Option<&str>) -> Result<Plan> {
        let plan = self.0.engine.saved_plan(&self.0.root, id)?;
        plan.ok_or_else(|| Error::Missing("this folder has no plan yet".into()))
    }

    /// Ticks or unticks the files called `names` in the plan `id`, or else in the user's latest.
    pub fn tick(&self, id: Option<&str>, names: &[PathBuf], is_ticked: bool) -> Result<()> {
        let mut plan = self.plan(id)?;
        let inbox = self.0.engine.inbox(&self.0.root)?;
        if is_ticked {
            inbox.approve(&mut plan, Some(names))?;
        } else {
            inbox.untick(&plan, names)?;
        }
        self.0.watcher.raise();
        Ok(())
    }

    /// Approves the held files in `approved`, and carries out the plan `id`, or else the user's
    /// latest, less the files in `skipped`. The watcher leaves those alone too.
    pub fn run(
        &self,
        id: Option<&str>,
        approved: &[PathBuf],
        skipped: &[PathBuf],
    ) -> Result<Report> {
        self.0.change_folder("Filing the plan.", || {
            let mut plan = self.plan(id)?;
            let inbox = self.0.engine.inbox_for_moving(&self.0.root)?;
            let skipped = inbox.leaders_named(&plan, skipped)?;
            inbox.approve(&mut plan, Some(approved))?;
            let kept = plan
                .items
                .iter()
                .filter(|item| item.is_ready() && skipped.contains(item.leader()));
            inbox
                .residents()
                .keep(&kept.map(|item| item.name.clone()).collect::<Vec<_>>())?;
            Ok(inbox.run(&plan.id, |item| !skipped.contains(item.leader()))?)
        })
    }

    /// Puts files back. They then stay where they are.
    pub fn undo(&self, undo: &Undo) -> Result<Report> {
        self.0.change_folder("Putting files back.", || {
            self.0.engine.undo(&self.0.root, undo)
        })
    }

    /// Puts the file called `name` back from the quarantine.
    pub fn restore(&self, name: &Path) -> Result<Report> {
        self.0.change_folder("Putting a file back.", || {
            Ok(self
                .0
                .engine
                .inbox(&self.0.root)?
                .quarantine()
                .restore(name)?)
        })
    }

    /// Sends the files in quarantine that are `meant` to the system's trash, but for any only copy.
    pub fn empty_quarantine(&self, is_meant: impl Fn(&Path) -> bool) -> Result<dz_filing::Emptied> {
        let _moving = self.0.begin_changing()?;
        let emptied = self.0.engine.empty_quarantine(&self.0.root, is_meant)?;
        self.0.post_history(&self.0.engine.inbox(&self.0.root)?)?;
        Ok(emptied)
    }

    /// Forgets the correction with this `id`. No file moves.
    pub fn withdraw_correction(&self, id: i64) -> Result<()> {
        let correction = self
            .0
            .engine
            .corrections()?
            .into_iter()
            .find(|correction| correction.id == id);
        let correction =
            correction.ok_or_else(|| Error::Missing("there is no such correction".into()))?;
        self.0.engine.remove_correction(&correction)?;
        self.0.watcher.raise();
        self.0.listing.wait_until_done(self.0.relist(), FOLLOW);
        self.0.post_history(&self.0.engine.inbox(&self.0.root)?)
    }

    /// Remembers that the file with this `id` in the index is a `kind`, and files it as one.
    pub fn correct(&self, id: &str, kind: &str) -> Result<Report> {
        self.0.correct(&self.path_of(id)?, kind)
    }

    /// Stops listing a follow-up.
    pub fn dismiss(&self, follow_up: &Path) -> Result<()> {
        let inbox = self.0.engine.inbox(&self.0.root)?;
        inbox.dismiss(follow_up)?;
        self.0.post_history(&inbox)
    }
}

impl Shared {
    fn is_stopped(&self) -> bool {
        self.is_stopped.load(SeqCst)
    }

    /// Changes the board, and tells the listener if that shows.
    fn post<T>(&self, change: impl FnOnce(&mut Board) -> T) -> T {
        let mut board = locked(&self.board);
        let before = board.summary();
        let value = change(&mut board);
        let is_changed = board.summary() != before;
        drop(board);
        if is_changed {
            self.engine.tell(Event::Changed);
        }
        value
    }

    /// Shows how a worker's `work` ends, and says a new trouble aloud. A panic is a trouble like
    /// any other: a thread that died of one would leave the service looking well.
    fn attempt<T>(&self, worker: Worker, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(Error::Refused("dz met a fault of its own".into())));
        let error = outcome.as_ref().err();
        if let (true, Some(error)) = (self.post(|board| board.set_trouble(worker, error)), error) {
            self.engine.note(format!("error: {error}"));
        }
        outcome.ok()
    }

    fn post_history(&self, inbox: &Inbox) -> Result<()> {
        let recent = inbox.recent(board::RECENT, Effort::Once)?;
        let (last_run, follow_ups) = (inbox.last_run()?, inbox.follow_ups()?);
        let quarantined = inbox.quarantine().names()?.len();
        let corrections = dz_filing::Correction::version(&self.engine.settings.home)?;
        self.post(|Board { state, .. }| {
            (state.recent, state.last_run, state.follow_ups) = (recent, last_run, follow_ups);
            (state.quarantined, state.corrections) = (quarantined, corrections);
        });
        Ok(())
    }

    fn place(&self) -> Result<Place> {
        Place::of(&self.root, self.was_mount_point)
    }

    /// Makes the journal and the board agree on the pause. The user's latest word wins.
    fn keep_pause(&self, inbox: &Inbox) -> Result<()> {
        let saved = inbox.is_paused()?;
        let is_paused = self.post(|board| {
            if !board.is_pause_unsaved {
                board.state.paused = saved;
            }
            board.state.paused
        });
        if is_paused != saved {
            inbox.set_paused(is_paused)?;
        }
        self.post(|board| board.is_pause_unsaved &= board.state.paused != is_paused);
        Ok(())
    }

    /// Has the indexer look at the folder again, and gives the turn to wait for.
    fn relist(&self) -> u64 {
        let turn = self.listing.raise();
        self.indexer.raise();
        turn
    }

    /// No other change to the folder begins while the result lives.
    fn begin_changing(&self) -> Result<MutexGuard<'_, ()>> {
        let moving = locked(&self.moving);
        if self.watch.no_move {
            Err(Error::Refused(SEARCH_ONLY.into()))
        } else if self.is_stopped() {
            Err(Error::Refused("dz is stopping".into()))
        } else {
            Ok(moving)
        }
    }

    /// Every move goes through here.
    fn change_folder(
        &self,
        message: &str,
        change: impl FnOnce() -> Result<Report>,
    ) -> Result<Report> {
        let _moving = self.begin_changing()?;
        self.post(|board| board.eating = Some(message.into()));
        let outcome = change().and_then(|report| {
            self.listing.wait_until_done(self.relist(), FOLLOW);
            self.post_history(&self.engine.inbox(&self.root)?)?;
            Ok(report)
        });
        self.post(|board| board.eating = None);
        self.watcher.raise();
        outcome.inspect(|report| self.engine.tell(Event::Moved(report)))
    }

    fn correct(&self, path: &Path, kind: &str) -> Result<Report> {
        self.change_folder("Refiling a file.", || {
            Ok(self.engine.correct(&self.root, path, kind, true)?.report)
        })
    }
}

/// Passes events on, with progress put on the board and a note that recurs said only once.
fn relay(
    board: Arc<Mutex<Board>>,
    listener: impl Fn(Event) + Send + Sync,
) -> impl Fn(Event) + Send + Sync {
    let said = Mutex::new(HashSet::new());
    let is_new = move |note: String| {
        let mut said = locked(&said);
        if said.len() >= REMEMBERED_NOTES {
            said.clear();
        }
        said.insert(note)
    };
    move |event| match event {
        Event::Note(note) if !note.starts_with("error") && !is_new(note.into()) => {}
        Event::File(file, note) if !is_new(format!("{}: {note}", file.display())) => {}
        Event::Progress(task, done, total) => {
            locked(&board).set_progress(task, done, total);
            listener(event);
            listener(Event::Changed);
        }
        event => listener(event),
    }
}
