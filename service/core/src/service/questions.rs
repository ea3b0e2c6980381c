//! What a service asks the user, and what follows from each answer.

use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

use dz_filing::Item;

use super::{Board, Service, Shared};
use crate::{Error, Event, Result, engine::count};

/// A move that waits for the user, or a batch of files that is too large to file unasked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// Names it. No later question gets the same, not even after a restart.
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

impl Question {
    pub(super) fn about_batch(names: Vec<PathBuf>) -> Self {
        Self {
            id: format!("{:016x}", RandomState::new().hash_one(&names)),
            names,
            item: None,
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
            "that is more than dz files at once without asking".into(),
            |item| item.reason.clone(),
        )
    }
}

impl Board {
    /// A question stands only for the files as they were when it was asked.
    pub(super) fn withdraw(&mut self, changed: &HashSet<PathBuf>) {
        self.state.pending.retain_mut(|question| {
            let before = question.names.len();
            question.names.retain(|name| !changed.contains(name));
            if question.item.is_some() && question.names.len() < before {
                self.stale.append(&mut question.names);
            }
            !question.names.is_empty()
        });
    }
}

impl Shared {
    /// One question for each file, or set of files.
    pub(super) fn questions_about(&self, items: Vec<&Item>) -> Vec<Question> {
        let mut sets: BTreeMap<_, Vec<&Item>> = BTreeMap::new();
        items
            .into_iter()
            .for_each(|item| sets.entry(item.leader()).or_default().push(item));
        let mut questions: Vec<_> = (sets.into_iter())
            .map(|(leader, items)| Question {
                item: items
                    .iter()
                    .find(|item| item.name == leader)
                    .or(items.first())
                    .map(|&item| item.clone()),
                ..Question::about_batch(items.iter().map(|item| item.name.clone()).collect())
            })
            .collect();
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
        questions
    }

    pub(super) fn ask(&self, questions: Vec<Question>) {
        if !questions.is_empty() {
            self.post(|board| board.state.pending.extend_from_slice(&questions));
            self.engine.tell(Event::Asked(&questions));
        }
    }

    /// The file is planned again, since its place may have been taken while the question waited.
    /// The approval stands if that changes no more than the number in its name.
    fn move_approved(&self, asked: &Item, names: &[PathBuf]) -> Result<()> {
        let mut plan = self.engine.preview_arrivals(&self.root, names)?;
        let essence = |item: &Item| {
            (
                item.name.clone(),
                item.sha256().to_owned(),
                item.target
                    .as_ref()
                    .map(|target| target.parent().map(PathBuf::from)),
            )
        };
        if !plan
            .items
            .iter()
            .any(|item| essence(item) == essence(asked))
        {
            return Err(Error::Missing(
                "the file or its move has changed since the question was asked".into(),
            ));
        }
        let report = self.change_folder(&format!("Filing {}.", asked.name.display()), || {
            self.engine.inbox(&self.root)?.approve(&mut plan, None)?;
            self.engine.run(&self.root, &plan.id, &[], true)
        })?;
        let failure = report
            .failures
            .iter()
            .find(|failure| names.contains(&failure.file));
        failure.map_or(Ok(()), |failure| {
            Err(Error::Refused(format!(
                "{} was left alone, since {}",
                failure.file.display(),
                failure.reason
            )))
        })
    }

    fn act_on(&self, question: &Question, answer: &Answer) -> Result<()> {
        match (answer, &question.item) {
            (Answer::Move, Some(item)) => self.move_approved(item, &question.names),
            (Answer::Move, None) => {
                self.post(|board| board.released.push(question.names.clone()));
                Ok(())
            }
            (Answer::Kind(kind), Some(item)) => self.correct(&item.name, kind).map(drop),
            (Answer::Kind(_), None) => Err(Error::Invalid("a batch cannot be given a kind".into())),
            (Answer::Leave, item) => {
                let inbox = self.engine.inbox(&self.root)?;
                inbox.refuse(item.as_slice())?;
                Ok(inbox.leave_alone(&question.names)?)
            }
        }
    }
}

impl Service {
    /// Answers the question `id`. Only the first answer counts.
    pub fn decide(&self, id: &str, answer: &Answer) -> Result<()> {
        let shared = &self.0;
        let question = shared.post(|board| {
            board
                .state
                .pending
                .extract_if(.., |question| question.id == id)
                .next()
        });
        let question = question.ok_or_else(|| {
            Error::Missing("there is no such question, or it has been answered".into())
        })?;
        let outcome = shared.act_on(&question, answer);
        shared.post(|board| match &outcome {
            // The move is no longer what was asked, so the watcher plans it anew.
            Err(Error::Missing(_)) => board.stale.extend(question.names),
            Err(_) => board.state.pending.insert(0, question),
            Ok(()) => {}
        });
        shared.watcher.raise();
        outcome
    }
}
