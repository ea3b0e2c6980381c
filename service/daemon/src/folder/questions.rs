//! What the user is asked about a folder.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use dz_filing::Item;
use dz_types::{Cause, Error, Hash, Place, Result, count};

/// So many closed questions can still say why they were closed.
const REMEMBERED: usize = 256;

/// A move that waits for the user, or a batch of files that is too large to file unasked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// Names it, across restarts too. No other question gets the same.
    pub id: String,
    /// The files.
    pub names: Vec<PathBuf>,
    /// The move, unless this is a batch. With a set of files, the move of the first.
    pub item: Option<Item>,
    /// That file's id in the index.
    pub file_id: Option<String>,
}

/// What the user says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Move it; of a batch, move what the guard allows.
    Move,
    /// Leave it where it is, for good.
    Leave,
    /// It is of this other kind, and is to be filed as one.
    Kind(String),
    /// Move it to this other folder or name.
    To(PathBuf),
}

/// What the journal knows a question by.
pub(super) fn new_token() -> String {
    format!("{:016x}", RandomState::new().hash_one(0))
}

impl Question {
    /// An answer is about this content going to this folder, so the id changes with either.
    pub(super) fn about_move(token: &str, set: &[&Item]) -> Self {
        let leader = set.iter().find(|item| item.leads()).unwrap_or(&set[0]);
        let contents: String = set
            .iter()
            .map(|item| item.id() + &item.sha256.map(String::from).unwrap_or_default())
            .collect();
        let about = format!("{token} {contents} {}", destination(leader));
        Self {
            id: format!("{:.16}", Hash::of(about)),
            names: set.iter().map(|item| item.name.clone()).collect(),
            item: Some((*leader).clone()),
            file_id: None,
        }
    }

    /// What it is about, in a few words.
    pub fn title(&self) -> String {
        self.item.as_ref().map_or_else(
            || count(self.names.len(), "new file"),
            |item| item.name.to_string_lossy().into(),
        )
    }

    /// Why it is asked.
    pub fn detail(&self) -> String {
        self.item.as_ref().map_or(
            "they came in a batch that is larger than dz files without asking".into(),
            |item| item.reason.clone(),
        )
    }
}

pub(super) fn destination(item: &Item) -> Place {
    item.target.as_ref().map(Place::folder).unwrap_or_default()
}

/// Why a question is no longer open.
#[derive(Clone)]
pub(super) enum Closure {
    Answered,
    Gone,
    Changed,
    /// It is now asked of a move to this folder.
    Redirected(Place),
}

impl Closure {
    pub(super) fn error(&self) -> Error {
        match self {
            Self::Answered => Cause::Missing.error("that question has been answered already"),
            Self::Gone => Cause::Missing.error(
                "that question is closed, since its file has gone or was dealt with",
            ),
            Self::Changed => Cause::Refused.error(
                "nothing was moved, since the file has changed; dz asks again once it is still",
            ),
            Self::Redirected(folder) => Cause::Refused.error(format!(
                "nothing was moved, since your rules, corrections or folders have changed: it would now go to {folder}"
            )),
        }
    }
}

/// The open questions, oldest first, and what became of the last few others.
#[derive(Default)]
pub(crate) struct Questions {
    pub(super) open: Vec<Question>,
    closed: VecDeque<(String, Closure)>,
    /// Rises with every change.
    pub(super) revision: u64,
}

impl Questions {
    fn close(&mut self, why: impl Fn(&Question) -> Option<Closure>) -> Vec<Question> {
        let closed: Vec<_> = self
            .open
            .extract_if(.., |question| why(question).is_some())
            .collect();
        for question in &closed {
            self.closed
                .push_front((question.id.clone(), why(question).unwrap_or(Closure::Gone)));
            self.revision += 1;
        }
        self.closed.truncate(REMEMBERED);
        closed
    }

    /// A question about a move stands only for the files as they were when it was asked. Gives the
    /// files of those that it closes.
    pub(super) fn withdraw(
        &mut self,
        changed: &HashSet<PathBuf>,
        is_present: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let closed = self.close(|question| {
            let item = question
                .item
                .as_ref()
                .filter(|_| question.names.iter().any(|name| changed.contains(name)))?;
            Some(if is_present(&item.name) {
                Closure::Changed
            } else {
                Closure::Gone
            })
        });
        closed
            .into_iter()
            .flat_map(|question| question.names)
            .collect()
    }

    pub(super) fn knows(&self, id: &str) -> bool {
        self.open.iter().any(|it| it.id == id) || self.closed.iter().any(|(closed, _)| closed == id)
    }

    /// The files that moves are asked about.
    pub(super) fn held_files(&self) -> Vec<PathBuf> {
        let about_moves = self.open.iter().filter(|question| question.item.is_some());
        about_moves
            .flat_map(|question| question.names.clone())
            .collect()
    }

    /// Makes these the batches, each with its token. Gives the questions that are new.
    pub(super) fn set_batches(&mut self, batches: BTreeMap<String, Vec<PathBuf>>) -> Vec<Question> {
        self.close(|question| {
            (question.item.is_none() && !batches.contains_key(&question.id))
                .then_some(Closure::Gone)
        });
        self.put(batches.into_iter().map(|(id, names)| Question {
            id,
            names,
            item: None,
            file_id: None,
        }))
    }

    /// Makes `questions` all that is asked of the moves of `names`. Gives those that are new.
    pub(super) fn replace(
        &mut self,
        names: &HashSet<&PathBuf>,
        questions: Vec<Question>,
    ) -> Vec<Question> {
        let ids: HashSet<_> = questions.iter().map(|question| &question.id).collect();
        self.close(|old| {
            let item = old
                .item
                .as_ref()
                .filter(|item| names.contains(&item.name) && !ids.contains(&old.id))?;
            let new = questions
                .iter()
                .filter_map(|new| new.item.as_ref())
                .find(|new| new.name == item.name);
            Some(match new {
                Some(new) if destination(new) != destination(item) => {
                    Closure::Redirected(destination(new))
                }
                Some(_) => Closure::Changed,
                None => Closure::Gone,
            })
        });
        self.put(questions)
    }

    pub(super) fn put(&mut self, questions: impl IntoIterator<Item = Question>) -> Vec<Question> {
        let (known, mut new) = (self.open.len(), Vec::new());
        for question in questions {
            match self.open[..known]
                .iter_mut()
                .find(|open| open.id == question.id)
            {
                Some(open) if *open == question => continue,
                Some(open) => *open = question,
                None => {
                    self.open.push(question.clone());
                    new.push(question);
                }
            }
            self.revision += 1;
        }
        new
    }

    /// Closes the question `id`, so that only one answer counts.
    pub(super) fn take(&mut self, id: &str) -> Result<Question> {
        let taken = self
            .close(|question| (question.id == id).then_some(Closure::Answered))
            .pop();
        taken.ok_or_else(
            || match self.closed.iter().find(|(closed, _)| closed == id) {
                Some((_, closure)) => closure.error(),
                None => Cause::Missing.error("there is no such question, or it has been answered"),
            },
        )
    }
}
