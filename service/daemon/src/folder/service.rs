//! What a front end can ask of one watched folder.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use dz_core::{Engine, Filer, Files, Found, Run, Search, Wait};
use dz_filing::{Aspect, Emptied, Report, Undo};
use dz_types::Result;

use super::{
    answers, board::State, indexer, questions::Answer, searching, watched::Watched,
    watcher::Watcher,
};

/// A watched folder. Its methods may be called from any thread, and block.
#[derive(Clone)]
pub struct Service(Arc<Watched>);

impl Service {
    pub(crate) fn start(watched: Arc<Watched>) -> Result<Self> {
        let (watcher, indexed) = (Watcher::begin(watched.clone())?, watched.clone());
        watched.relist();
        thread::spawn(move || watcher.run());
        thread::spawn(move || indexer::run(&indexed));
        Ok(Self(watched))
    }

    /// The folder's absolute path.
    pub fn folder(&self) -> &Path {
        &self.0.root
    }

    /// What it is doing, and what it has done.
    pub fn state(&self) -> State {
        self.0.board.lock().state()
    }

    /// While it is paused it files nothing by itself, also after a restart. What arrives meanwhile
    /// is handled afterwards.
    pub fn set_paused(&self, is_paused: bool) {
        let watched = &self.0;
        watched
            .board
            .post(|board| (board.state.paused, board.is_pause_unsaved) = (is_paused, true));
        // If the folder is away, the watcher says so, and saves this when it is back.
        let _ = watched
            .mount()
            .and_then(|_| watched.keep_pause(&watched.filer().open()?));
        watched.watcher.raise();
    }

    /// Answers the question `id`. Only the first answer counts. One that fails leaves the question open.
    pub fn decide(&self, id: &str, answer: &Answer) -> Result<Report> {
        answers::decide(&self.0, id, answer)
    }

    /// Searches the index as it is, and waits only if that has to be mended first.
    pub fn search(&self, search: &Search) -> Result<Found> {
        searching::search(&self.0, search)
    }

    /// Waits until the index has the folder's keywords as they are now, and more as `wait` says.
    pub fn catch_up(&self, wait: Wait) {
        searching::catch_up(&self.0, wait);
    }

    /// Whether the question `id` is about this folder, be it open or lately closed.
    pub fn has_question(&self, id: &str) -> bool {
        self.0.board.lock().questions.knows(id)
    }

    pub(crate) fn watched(&self) -> &Arc<Watched> {
        &self.0
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(crate) fn files(&self) -> Files<'_> {
        self.0.engine.files(&self.0.root)
    }

    /// For what moves no file.
    pub(crate) fn filer(&self) -> Filer<'_> {
        self.0.filer()
    }

    /// Ticks or unticks the files called `names` in the plan `id`, or else in the user's latest.
    pub(crate) fn tick(&self, id: Option<&str>, names: &[PathBuf], is_ticked: bool) -> Result<()> {
        let filer = self.filer();
        let mut plan = filer.plan(id)?;
        if is_ticked {
            filer.approve(&mut plan, Some(names))?;
        } else {
            filer.untick(&plan, names)?;
        }
        self.0.watcher.raise();
        Ok(())
    }

    /// Gives the file called `name` in the plan `id`, or else in the user's latest, another folder or name.
    pub(crate) fn redirect(&self, id: Option<&str>, name: &Path, to: &Path) -> Result<()> {
        self.filer().redirect(id, name, to)?;
        self.0.watcher.raise();
        Ok(())
    }

    pub(crate) fn run(&self, run: &Run) -> Result<Report> {
        self.0
            .change_folder("Filing the plan.", |filer| filer.run(run))
    }

    pub(crate) fn undo(&self, undo: &Undo) -> Result<Report> {
        self.0
            .change_folder("Putting files back.", |filer| filer.undo(undo))
    }

    pub(crate) fn restore(&self, name: &Path) -> Result<Report> {
        self.0.change_folder("Putting a file back.", |filer| {
            filer.open()?.quarantine().restore(name)
        })
    }

    pub(crate) fn empty_quarantine(&self, is_meant: impl Fn(&Path) -> bool) -> Result<Emptied> {
        let _moving = self.0.begin_changing()?;
        let emptied = self.filer().empty_quarantine(is_meant)?;
        self.0.post_history(&self.filer().open()?).map(|()| emptied)
    }

    /// Remembers what the user has `typed` about the file with this `id` in the index, and files it accordingly.
    pub(crate) fn correct(&self, id: &str, typed: &[(Aspect, String)]) -> Result<Report> {
        let path = self.files().path_of(id)?;
        if !self.0.watch.no_move {
            return self.0.correct(&path, typed);
        }
        let report = self.filer().correct_in_place(&path, typed)?.report;
        self.0.let_the_index_follow();
        self.0.post_history(&self.filer().open()?).map(|()| report)
    }

    /// Follows a correction that was made through another folder, or that was withdrawn.
    pub(crate) fn follow_corrections(&self) -> Result<()> {
        self.0.watcher.raise();
        self.0.let_the_index_follow();
        if let Ok(_moving) = self.0.begin_changing() {
            self.filer().settle_bills(&mut Report::default());
        }
        self.0.post_history(&self.filer().open()?)
    }

    /// Stops listing a follow-up.
    pub(crate) fn dismiss(&self, follow_up: &Path) -> Result<()> {
        let inbox = self.filer().open()?;
        inbox.history().dismiss(follow_up)?;
        self.0.post_history(&inbox)
    }
}
