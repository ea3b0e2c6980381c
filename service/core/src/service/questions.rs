//! What a service asks the user, and what follows from each answer.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use dz_filing::{Item, Report, Rules, Standing};
use dz_index::Hash;

use super::{Service, Shared};
use crate::{Error, Event, Result, engine::count};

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
#[non_exhaustive]
pub enum Answer {
    /// Move it; of a batch, move what the guard allows.
    Move,
    /// Leave it where it is, for good.
    Leave,
    /// It is of this other kind, and is to be filed as one.
    Kind(String),
}

/// What the journal knows a question by.
pub(super) fn new_token() -> String {
    format!("{:016x}", RandomState::new().hash_one(0))
}

impl Question {
    /// An answer is about this content going to this folder, so the id changes with either.
    pub(super) fn about_move(token: &str, set: &[&Item]) -> Self {
        let leader = set.iter().find(|item| item.leads()).unwrap_or(&set[0]);
        let contents: String = set.iter().map(|item| item.id() + item.sha256()).collect();
        let about = format!("{token} {contents} {}", destination(leader).display());
        Self {
            id: Hash::of(about.as_bytes()).to_string()[..16].into(),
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

fn destination(item: &Item) -> &Path {
    item.target
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(Path::new(""))
}

/// Why a question is no longer open.
#[derive(Clone)]
enum Closure {
    Answered,
    Gone,
    Changed,
    /// It is now asked of a move to this folder.
    Redirected(PathBuf),
}

impl Closure {
    fn error(&self) -> Error {
        match self {
            Self::Answered => Error::Missing("that question has been answered already".into()),
            Self::Gone => Error::Missing(
                "that question is closed, since its file has gone or was dealt with".into(),
            ),
            Self::Changed => Error::Refused(
                "nothing was moved, since the file has changed; dz asks again once it is still"
                    .into(),
            ),
            Self::Redirected(folder) => Error::Refused(format!(
                "nothing was moved, since your rules or corrections have changed: it would now go to {}",
                folder.display()
            )),
        }
    }
}

/// The open questions, oldest first, and what became of the last few others.
#[derive(Default)]
pub(super) struct Questions {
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
    fn replace(&mut self, names: &HashSet<&PathBuf>, questions: Vec<Question>) -> Vec<Question> {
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
                    Closure::Redirected(destination(new).into())
                }
                Some(_) => Closure::Changed,
                None => Closure::Gone,
            })
        });
        self.put(questions)
    }

    fn put(&mut self, questions: impl IntoIterator<Item = Question>) -> Vec<Question> {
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
    fn take(&mut self, id: &str) -> Result<Question> {
        let taken = self
            .close(|question| (question.id == id).then_some(Closure::Answered))
            .pop();
        taken.ok_or_else(
            || match self.closed.iter().find(|(closed, _)| closed == id) {
                Some((_, closure)) => closure.error(),
                None => Error::Missing("there is no such question, or it has been answered".into()),
            },
        )
    }
}

impl Shared {
    /// Makes `questions` all that is asked of the moves of `names`.
    pub(super) fn ask(&self, names: &[PathBuf], mut questions: Vec<Question>) {
        // Without its id a question only lacks a thumbnail.
        let _ = self.engine.with_pipeline(|pipeline| {
            let folder = pipeline.folder(&self.root)?;
            for question in &mut questions {
                let listed = question
                    .item
                    .as_ref()
                    .map(|item| pipeline.index.file_at(&folder, &item.name))
                    .transpose()?;
                question.file_id = listed.flatten().map(|file| file.id.to_string());
            }
            Ok(())
        });
        let new = self.post(|board| board.questions.replace(&names.iter().collect(), questions));
        self.announce(&new);
    }

    pub(super) fn announce(&self, questions: &[Question]) {
        if !questions.is_empty() {
            self.engine.tell(Event::Asked(questions));
        }
    }

    /// The file is planned again, since its place may have been taken while the question waited.
    /// The approval stands if that changes no more than the number in its name.
    fn move_approved(&self, asked: &Item, names: &[PathBuf]) -> Result<Report> {
        let mut plan = self.engine.preview_arrivals(&self.root, names)?;
        match plan.items.iter().find(|item| item.name == asked.name) {
            None => return Err(Closure::Gone.error()),
            Some(item) if item.target.is_none() => {
                return Err(left_alone(&item.name, &item.reason));
            }
            Some(item) if item.sha256() != asked.sha256() => return Err(Closure::Changed.error()),
            Some(item) if destination(item) != destination(asked) => {
                return Err(Closure::Redirected(destination(item).into()).error());
            }
            Some(_) => {}
        }
        self.change_folder(&format!("Filing {}.", asked.name.display()), || {
            let inbox = self.engine.inbox_for_moving(&self.root)?;
            inbox.approve(&mut plan, None)?;
            Ok(inbox.run(&plan.id, |_| true)?)
        })
    }

    fn act_on(&self, question: &Question, answer: &Answer) -> Result<Report> {
        let Question {
            id, names, item, ..
        } = question;
        let report = match (answer, item) {
            (Answer::Move, Some(item)) => self.move_approved(item, names)?,
            (Answer::Kind(kind), Some(item)) => {
                let report = self.correct(&item.name, kind)?;
                if Rules::of(&self.root)?
                    .is_some_and(|rules| rules.leaves(&kind.trim().to_lowercase()))
                {
                    self.engine.inbox(&self.root)?.residents().keep(names)?;
                    return Ok(report);
                }
                report
            }
            (Answer::Kind(_), None) => {
                return Err(Error::Invalid("a batch cannot be given a kind".into()));
            }
            (Answer::Move | Answer::Leave, _) => {
                let inbox = self.engine.inbox(&self.root)?;
                let standing = if *answer == Answer::Move {
                    Standing::Released
                } else {
                    Standing::Kept
                };
                inbox.refuse(item.as_slice())?;
                inbox
                    .residents()
                    .stand(names.iter().map(|name| (name, standing.clone())))?;
                // The watcher may have put the batch up again while the folder was free.
                let _ = self.post(|board| board.questions.take(id));
                return Ok(Report::default());
            }
        };
        let mut stays = report.failures.iter().chain(&report.stayed);
        match stays.find(|stay| names.contains(&stay.file)) {
            Some(stay) => Err(left_alone(&stay.file, &stay.reason)),
            None => Ok(report),
        }
    }
}

fn left_alone(file: &Path, reason: &str) -> Error {
    Error::Refused(format!("{} was left alone, since {reason}", file.display()))
}

impl Service {
    /// Answers the question `id`. Only the first answer counts. One that fails leaves the question open.
    pub fn decide(&self, id: &str, answer: &Answer) -> Result<Report> {
        let shared = &self.0;
        let question = shared.post(|board| board.questions.take(id))?;
        let outcome = shared.act_on(&question, answer);
        if outcome.is_err() {
            shared.post(|board| {
                // The watcher plans it anew, and withdraws it if it no longer holds.
                board
                    .stale
                    .extend(question.item.iter().flat_map(|_| question.names.clone()));
                board.questions.put([question]);
            });
        }
        shared.watcher.raise();
        outcome
    }
}
