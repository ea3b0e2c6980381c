//! The daemon's state.

use dz_core::Task;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    filing::{Recent, RunSize},
    values::text,
};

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
    fix: Option<String>,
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

impl From<crate::State> for State {
    fn from(state: crate::State) -> Self {
        let progress = state.progress.map(|(task, done, total)| {
            let task = match task {
                Task::Read | Task::Understand | Task::Deepen => Task::Classify.into(),
                task => task.into(),
            };
            Progress { task, done, total }
        });
        Self {
            folder: text(&state.folder),
            mood: state.mood.to_string(),
            message: state.message,
            fix: state.fix,
            paused: state.paused,
            moves: state.moves,
            engine: state.model.unwrap_or_else(|| "builtin".into()),
            kinds: state.kinds.into_iter().map(String::from).collect(),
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

impl From<&crate::Question> for Question {
    fn from(question: &crate::Question) -> Self {
        let item = question.item.as_ref();
        Self {
            kind: if item.is_some() { "review" } else { "batch" },
            id: question.id.clone(),
            title: question.title(),
            detail: question.detail(),
            file: item.map(|item| text(&item.name)),
            file_id: question.file_id.clone(),
            target: item
                .and_then(|item| item.target.as_ref())
                .map(ToString::to_string),
            category: item
                .and_then(|item| item.category.clone())
                .map(String::from),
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
