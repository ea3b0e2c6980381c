//! The daemon's state.

use std::path::Path;

use dz_core::Task;
use dz_types::count;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    filing::{Recent, RunSize, Whereto},
    folders::Folder,
    values::text,
};
use crate::{Mood, Roster, Service};

/// A question names so many of its files.
const MOST_NAMES: usize = 50;

/// What the daemon is doing, and what it has done. The mood, the counts of files and the questions
/// are those of all its folders, and the rest is about `folder`.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    folder: String,
    folders: Vec<Folder>,
    /// Whether folders can be added and removed. False under `--no-move`.
    changes_folders: bool,
    /// `choosing` or `trying`, until a new user has agreed to some folders.
    first_run: Option<&'static str>,
    /// `sleeping`, `thinking`, `eating`, `asking`, `dizzy` or `paused`.
    mood: String,
    /// The same as a sentence; when dizzy, the cause.
    message: String,
    /// What the user can do about the cause.
    fix: Option<String>,
    paused: bool,
    /// False under `--no-move`, and in a folder that is only searched.
    moves: bool,
    /// `builtin`, or the model that classifies.
    engine: String,
    kinds: Vec<String>,
    /// The files in the index.
    files: usize,
    /// Those that the models have yet to see.
    waiting: usize,
    /// A text that changes whenever a file is added, renamed, changed or removed.
    revision: String,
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
    /// The watched folder that it is about.
    folder: String,
    title: String,
    detail: String,
    file: Option<String>,
    file_id: Option<String>,
    #[serde(flatten)]
    whereto: Whereto,
    category: Option<String>,
    /// The number of files.
    count: usize,
    /// The first 50 of them.
    files: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct FollowUp {
    file: String,
    title: String,
    date: Option<String>,
}

/// Adds to `own` what the other folders are doing.
fn join(own: &mut crate::State, others: &[crate::State], roster: &Roster) {
    let urgency = |mood| {
        let moods = [
            Mood::Sleeping,
            Mood::Asking,
            Mood::Thinking,
            Mood::Paused,
            Mood::Eating,
            Mood::Dizzy,
        ];
        moods.iter().position(|it| *it == mood)
    };
    let mut questions = own.pending.len();
    for other in others {
        if other.mood != Mood::Paused && urgency(other.mood) > urgency(own.mood) {
            (own.mood, own.message, own.fix) =
                (other.mood, other.message.clone(), other.fix.clone());
        }
        own.progress = own.progress.or(other.progress);
        (own.files, own.waiting) = (own.files + other.files, own.waiting + other.waiting);
        own.revision.push_str(&other.revision);
        questions += other.pending.len();
    }
    let unwatched = || {
        roster
            .entries()
            .into_iter()
            .find_map(|entry| entry.service.err())
    };
    if let Some(error) = roster
        .trouble()
        .or_else(unwatched)
        .filter(|_| own.mood != Mood::Dizzy)
    {
        (own.mood, own.message, own.fix) = (
            Mood::Dizzy,
            error.to_string(),
            Some(crate::folder::fix_for(&error)),
        );
    } else if own.mood == Mood::Asking {
        own.message = format!("{} for you.", count(questions, "question"));
    }
}

impl State {
    pub(crate) fn of(service: &Service, roster: &Roster) -> Self {
        let others = roster
            .services()
            .into_iter()
            .filter(|it| it.folder() != service.folder());
        let (mut state, others) = (service.state(), Vec::from_iter(others.map(|it| it.state())));
        join(&mut state, &others, roster);
        let pending = std::iter::once(&state).chain(&others).flat_map(|state| {
            (state.pending.iter()).map(|question| Question::new(question, &state.folder))
        });
        let pending = pending.collect();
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
            revision: state.revision,
            progress,
            pending,
            folders: roster.entries().iter().map(Folder::from).collect(),
            first_run: roster
                .trying()
                .map(|is_trying| if is_trying { "trying" } else { "choosing" }),
            changes_folders: roster.may_change(),
            recent: state.recent.iter().map(Recent::from).collect(),
            last_run: state.last_run.as_ref().map(RunSize::from),
            quarantined: state.quarantined,
            corrections: state.corrections,
            follow_ups: state
                .follow_ups
                .iter()
                .map(|it| FollowUp {
                    file: text(&it.file),
                    title: it.title.clone(),
                    date: it.about.map(|(_, date)| date.to_string()),
                })
                .collect(),
        }
    }
}

impl Question {
    fn new(question: &crate::Question, folder: &Path) -> Self {
        let item = question.item.as_ref();
        Self {
            kind: if item.is_some() { "review" } else { "batch" },
            id: question.id.clone(),
            title: question.title(),
            detail: question.detail(),
            file: item.map(|item| text(&item.name)),
            file_id: question.file_id.clone(),
            folder: text(folder),
            whereto: item.map(Whereto::from).unwrap_or_default(),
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
