//! What a service's threads tell each other, and the state that front ends see of it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dz_filing::{Filed, RunSummary};
use serde::Serialize;

use super::{Question, questions::Questions};
use crate::{Error, Task, engine::count};

/// The moves that the state lists.
pub(super) const RECENT: usize = 30;

/// What a service is doing, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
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

/// What a service is doing, and what it has done.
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
    pub fix: Option<&'static str>,
    /// Whether it is paused.
    pub paused: bool,
    /// Whether it may change the folder.
    pub moves: bool,
    /// The chat model that classifies, or `None` for the built-in engine.
    pub model: Option<String>,
    /// The kinds of the folder, the user's own included.
    pub kinds: Vec<String>,
    /// The files in the index.
    pub files: usize,
    /// Those that the models have yet to see.
    pub waiting: usize,
    /// The long task in hand, with how much is done out of how much.
    pub progress: Option<(Task, u64, u64)>,
    /// The open questions, oldest first.
    pub pending: Vec<Question>,
    /// The latest moves, newest first.
    pub recent: Vec<Filed>,
    /// The latest run that can be undone.
    pub last_run: Option<RunSummary>,
    /// The calendar files that have not been dismissed.
    pub follow_ups: Vec<PathBuf>,
    /// The number of files in quarantine.
    pub quarantined: usize,
    /// A text that changes whenever the corrections do.
    pub corrections: String,
}

/// In the order in which their troubles matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worker {
    Watcher,
    Ollama,
    Indexer,
    Background,
}

#[derive(Default)]
pub(super) struct Board {
    /// All but the mood, the message, the fix and the questions.
    pub(super) state: State,
    pub(super) questions: Questions,
    pub(super) eating: Option<String>,
    pub(super) thinking: Option<String>,
    /// Said while there is nothing else to say.
    pub(super) remark: Option<String>,
    /// Files that the watcher is to plan again.
    pub(super) stale: Vec<PathBuf>,
    pub(super) awaiting_a_model: usize,
    /// Whether the journal has yet to hear of the latest pause or resume.
    pub(super) is_pause_unsaved: bool,
    /// Whether some listed file has not been read yet.
    pub(super) is_reading: bool,
    troubles: BTreeMap<Worker, (String, &'static str)>,
    tasks: Vec<(Task, u64, u64)>,
}

impl Board {
    pub(super) fn new(folder: &Path, moves: bool) -> Self {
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

    pub(super) fn state(&self) -> State {
        State {
            pending: self.questions.open.clone(),
            ..self.summary().0
        }
    }

    /// The state with its questions, which may be many, reduced to their revision.
    pub(super) fn summary(&self) -> (State, u64) {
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
            (Some((cause, _)), ..) => (Mood::Dizzy, cause.clone()),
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
            fix: trouble.map(|(_, fix)| *fix),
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
            ..self.state
        };
        (state, self.questions.revision)
    }

    pub(super) fn has_trouble(&self, worker: Worker) -> bool {
        self.troubles.contains_key(&worker)
    }

    /// Gives whether `error` is news.
    pub(super) fn set_trouble(&mut self, worker: Worker, error: Option<&Error>) -> bool {
        let Some(error) = error else {
            self.troubles.remove(&worker);
            return false;
        };
        // A task that was cut short never reports its end.
        self.tasks.clear();
        let cause = error.to_string();
        let is_news = self.troubles.values().all(|(known, _)| *known != cause);
        self.troubles.insert(worker, (cause, fix(error)));
        is_news
    }

    pub(super) fn set_progress(&mut self, task: Task, done: u64, total: u64) {
        self.tasks
            .retain(|&(other, _, size)| (other, size) != (task, total));
        self.tasks
            .extend((done < total).then_some((task, done, total)));
    }
}

fn fix(error: &Error) -> &'static str {
    use dz_filing::Error as Filing;
    match error {
        Error::Folder { .. } | Error::Filing(Filing::Disk { .. }) => {
            "Bring the folder back, or let dz read it (on macOS: System Settings, Privacy & Security, Files and Folders). dz keeps trying."
        }
        Error::IgnoreFile { .. } | Error::Filing(Filing::Rules(_)) => {
            "Mend or remove that file. Nothing moves until then."
        }
        Error::Model(_) => {
            "Start Ollama with that model, or restart dz with DZ_MODEL=builtin. dz keeps trying."
        }
        _ => "Run `dz doctor`, and check that the disk has room. dz keeps trying.",
    }
}
