//! The daemon's state.

use dz_core::Task;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Recent, RunSize, text, word};

/// A question names so many of its files.
const MOST_NAMES: usize = 50;

/// What the daemon is doing, and what it has done.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    folder: String,
    /// `sleeping`, `thinking`, `eating`, `asking`, `dizzy` or `paused`.
    mood: String,
    /// The same as a sentence; when dizzy, the cause.
    message: String,
    /// What the user can do about the cause.
    fix: Option<&'static str>,
    paused: bool,
    /// False under `--no-move`.
    moves: bool,
    /// `builtin`, or the model that classifies.
    engine: String,
    kinds: Vec<String>,
    /// The files in the index.
    files: usize,
    /// Those that the models have yet to see.
    waiting: usize,
    progress: Option<Progress>,
    pending: Vec<Question>,
    recent: Vec<Recent>,
    last_run: Option<RunSize>,
    follow_ups: Vec<FollowUp>,
    /// The number of files in quarantine.
    quarantined: usize,
    /// A text that changes whenever the corrections do.
    corrections: String,
}

#[derive(Serialize, ToSchema)]
struct Progress {
    /// `download`, counted in bytes, or `scan`, `classify` or `move`.
    task: &'static str,
    done: u64,
    total: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Question {
    /// `review` or `batch`.
    kind: &'static str,
    id: String,
    title: String,
    detail: String,
    file: Option<String>,
    file_id: Option<String>,
    target: Option<String>,
    category: Option<String>,
    /// The number of files.
    count: usize,
    /// The first 50 of them.
    files: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct FollowUp {
    file: String,
}

impl From<dz_core::State> for State {
    fn from(state: dz_core::State) -> Self {
        let progress = state.progress.map(|(task, done, total)| {
            let task = match task {
                Task::Download(_) => "download",
                Task::Scan => "scan",
                Task::Move => "move",
                _ => "classify",
            };
            Progress { task, done, total }
        });
        Self {
            folder: text(&state.folder),
            mood: word(state.mood),
            message: state.message,
            fix: state.fix,
            paused: state.paused,
            moves: state.moves,
            engine: state.model.unwrap_or_else(|| "builtin".into()),
            kinds: state.kinds,
            files: state.files,
            waiting: state.waiting,
            progress,
            pending: state.pending.iter().map(Question::from).collect(),
            recent: state.recent.iter().map(Recent::from).collect(),
            last_run: state.last_run.as_ref().map(RunSize::from),
            quarantined: state.quarantined,
            corrections: state.corrections,
            follow_ups: state
                .follow_ups
                .iter()
                .map(|file| FollowUp { file: text(file) })
                .collect(),
        }
    }
}

impl From<&dz_core::Question> for Question {
    fn from(question: &dz_core::Question) -> Self {
        let item = question.item.as_ref();
        Self {
            kind: if item.is_some() { "review" } else { "batch" },
            id: question.id.clone(),
            title: question.title(),
            detail: question.detail(),
            file: item.map(|item| text(&item.name)),
            file_id: question.file_id.clone(),
            target: item.and_then(|item| item.target.as_deref()).map(text),
            category: item.and_then(|item| item.category.clone()),
            count: question.names.len(),
            files: question
                .names
                .iter()
                .take(MOST_NAMES)
                .map(|name| text(name))
                .collect(),
        }
    }
}
