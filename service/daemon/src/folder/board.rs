//! What a folder's threads tell each other, and the state that front ends see of it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dz_core::Task;
use dz_filing::{Filed, RunSummary};
use dz_types::{AnyKind, Error, count};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use super::questions::{Question, Questions};

/// The moves that the state lists.
pub(crate) const RECENT: usize = 30;

/// What dz is doing in a folder, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Mood {
    /// Nothing is to be filed.
    #[default]
    Sleeping,
    /// It is reading a new file.
    Thinking,
    /// It is moving files.
    Eating,
    /// Questions are waiting.
    Asking,
    /// Something is wrong. It keeps trying.
    Dizzy,
    /// It files nothing by itself.
    Paused,
}

/// What dz is doing in a folder, and what it has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The watched folder.
    pub folder: PathBuf,
    /// What it is doing.
    pub mood: Mood,
    /// The same as a sentence; when it is dizzy, the cause.
    pub message: String,
    /// What the user can do about the cause.
    pub fix: Option<String>,
    /// Whether it is paused.
    pub paused: bool,
    /// Whether it may change the folder.
    pub moves: bool,
    /// The chat model that classifies, or `None` for the built-in engine.
    pub model: Option<String>,
    /// The kinds of the folder, the user's own included.
    pub kinds: Vec<AnyKind>,
    /// The files in the index.
    pub files: usize,
    /// Those that the models have yet to see.
    pub waiting: usize,
    /// A text that changes whenever a file is added, renamed, changed or removed.
    pub revision: String,
    /// The long task in hand, with how much is done out of how much.
    pub progress: Option<(Task, u64, u64)>,
    /// The open questions, oldest first.
    pub pending: Vec<Question>,
    /// The latest moves, newest first.
    pub recent: Vec<Filed>,
    /// The latest run that can be undone.
    pub last_run: Option<RunSummary>,
    /// The calendar files that have not been dismissed, in order of date.
    pub follow_ups: Vec<dz_filing::Reminder>,
    /// The number of files in quarantine.
    pub quarantined: usize,
    /// A text that changes whenever the corrections do.
    pub corrections: String,
}

/// In the order in which their troubles matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Worker {
    Watcher,
    Ollama,
    Indexer,
    Queue,
}

#[derive(Default)]
pub(crate) struct Board {
    /// All but the mood, the message, the fix and the questions.
    pub(crate) state: State,
    pub(crate) questions: Questions,
    pub(crate) eating: Option<String>,
    pub(crate) thinking: Option<String>,
    /// Said while there is nothing else to say.
    pub(crate) remark: Option<String>,
    /// Files that the watcher is to plan again.
    pub(crate) stale: Vec<PathBuf>,
    pub(crate) awaiting_a_model: usize,
    /// Whether the journal has yet to hear of the latest pause or resume.
    pub(crate) is_pause_unsaved: bool,
    /// Whether some listed file has not been read yet.
    pub(crate) is_reading: bool,
    troubles: BTreeMap<Worker, Error>,
    tasks: Vec<(Task, u64, u64)>,
}

impl Board {
    fn new(folder: &Path, moves: bool) -> Self {
        Self {
            state: State {
                folder: folder.into(),
                moves,
                ..State::default()
            },
            is_reading: true,
            ..Self::default()
        }
    }

    pub(crate) fn state(&self) -> State {
        State {
            pending: self.questions.open.clone(),
            ..self.summary().0
        }
    }

    /// The state with its questions, which may be many, reduced to their revision.
    fn summary(&self) -> (State, u64) {
        let pending = &self.questions.open;
        let State {
            folder,
            model,
            kinds,
            recent,
            last_run,
            follow_ups,
            corrections,
            ..
        } = &self.state;
        let trouble = self.troubles.values().next();
        let (mood, message) = match (trouble, &self.eating, &self.thinking) {
            (Some(error), ..) => (Mood::Dizzy, error.to_string()),
            (_, Some(message), _) => (Mood::Eating, message.clone()),
            _ if self.state.paused => (
                Mood::Paused,
                "Paused. New files wait until you resume.".into(),
            ),
            (.., Some(message)) => (Mood::Thinking, message.clone()),
            _ if !pending.is_empty() => (
                Mood::Asking,
                format!("{} for you.", count(pending.len(), "question")),
            ),
            _ if !self.tasks.is_empty() => (Mood::Thinking, "Reading your files.".into()),
            _ if self.awaiting_a_model > 0 => (
                Mood::Sleeping,
                format!(
                    "{} cannot be read until a model has been downloaded. dz keeps trying.",
                    count(self.awaiting_a_model, "new file")
                ),
            ),
            _ if self.state.waiting > 0 => (
                Mood::Sleeping,
                format!(
                    "Nothing new to file. {} still to index.",
                    count(self.state.waiting, "file")
                ),
            ),
            _ => (
                Mood::Sleeping,
                self.remark
                    .clone()
                    .unwrap_or_else(|| "Nothing new to file.".into()),
            ),
        };
        let state = State {
            folder: folder.clone(),
            mood,
            message,
            fix: trouble.map(fix_for),
            model: model.clone(),
            kinds: kinds.clone(),
            // A download holds up everything else.
            progress: self
                .tasks
                .iter()
                .max_by_key(|(task, _, total)| (matches!(task, Task::Download(_)), *total))
                .copied(),
            pending: Vec::new(),
            recent: recent.clone(),
            last_run: last_run.clone(),
            follow_ups: follow_ups.clone(),
            corrections: corrections.clone(),
            revision: self.state.revision.clone(),
            ..self.state
        };
        (state, self.questions.revision)
    }

    pub(crate) fn has_trouble(&self, worker: Worker) -> bool {
        self.troubles.contains_key(&worker)
    }

    /// Gives whether `error` is news.
    pub(crate) fn set_trouble(&mut self, worker: Worker, error: Option<&Error>) -> bool {
        let Some(error) = error else {
            self.troubles.remove(&worker);
            return false;
        };
        // A task that was cut short never reports its end.
        self.tasks.clear();
        let is_news = self.troubles.values().all(|known| known != error);
        self.troubles.insert(worker, error.clone());
        is_news
    }

    fn set_progress(&mut self, task: Task, done: u64, total: u64) {
        self.tasks
            .retain(|&(other, _, size)| (other, size) != (task, total));
        self.tasks
            .extend((done < total).then_some((task, done, total)));
    }
}

/// What the user can do about a trouble.
pub(crate) fn fix_for(error: &Error) -> String {
    format!("{} dz keeps trying.", error.cause().hint())
}

/// A board that threads share, and that tells of its changes.
pub(crate) struct SharedBoard {
    board: Mutex<Board>,
    changes: watch::Sender<()>,
}

impl SharedBoard {
    pub(crate) fn new(folder: &Path, moves: bool, changes: watch::Sender<()>) -> Self {
        Self {
            board: Mutex::new(Board::new(folder, moves)),
            changes,
        }
    }

    /// For reading it.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Board> {
        self.board.lock()
    }

    /// Changes it, and tells of that if it shows.
    pub(crate) fn post<T>(&self, change: impl FnOnce(&mut Board) -> T) -> T {
        let mut board = self.board.lock();
        let before = board.summary();
        let value = change(&mut board);
        if board.summary() != before {
            self.changes.send_replace(());
        }
        value
    }

    pub(crate) fn show_progress(&self, event: dz_core::Event) {
        if let dz_core::Event::Progress(task, done, total) = event {
            self.board.lock().set_progress(task, done, total);
            self.changes.send_replace(());
        }
    }
}
