//! Gives each proposal the place that the user's tree, and their own choices, suggest.

use std::path::{Path, PathBuf};

use dz_classify::Classification;
use dz_filing::{Proposal, Tree};
use dz_types::{Kind, Place, Result};

use super::{
    host,
    tree::{Example, Learnt, Lessons, Survey, TreeState},
};
use crate::{
    Task, Wait,
    context::Context,
    ingest::{Item, Store},
    search::list_if_free,
    stages::Stages,
};

pub(super) struct Placer {
    survey: Option<Survey>,
    learnt: Learnt,
    lessons: Lessons,
    is_tree_unread: bool,
}

impl Placer {
    /// One for the files of `folder`. It reads what is new in `tree`, and runs the models there as `wait` says.
    pub(super) fn new(
        context: &Context,
        folder: &Path,
        tree: Option<&Path>,
        wait: Wait,
    ) -> Result<Self> {
        let choices = host::open(context, folder, Task::Scan)?
            .history()
            .choices()?;
        let mut inboxes = vec![folder.to_owned()];
        if tree.is_some() {
            let others = context.settings.config_file.read()?.folders.into_iter();
            inboxes.extend(others.filter(|it| !it.search_only).map(|it| it.path));
        }
        let inboxes: Vec<PathBuf> = inboxes.iter().flat_map(|it| it.canonicalize()).collect();
        Store::with(context, |store| {
            let survey = tree
                .map(|tree| Survey::of(store, tree, &inboxes, wait))
                .transpose()?;
            let inbox = store.folder(folder)?;
            if !choices.is_empty() {
                list_if_free(store, &inbox)?;
            }
            let can_recognise = context.models.expected_stages().contains(Stages::OCR);
            Ok(Self {
                learnt: survey
                    .as_ref()
                    .map_or(Ok(Learnt::nothing()), |it| Learnt::from(store, it))?,
                lessons: Lessons::from(store, &choices, &inbox, survey.as_ref())?,
                is_tree_unread: survey.iter().any(|it| it.is_mostly_unread(can_recognise)),
                survey,
            })
        })
    }

    pub(super) fn tree(&self) -> Option<&Tree> {
        self.survey.as_ref().map(|survey| &survey.tree)
    }

    pub(super) fn state(&self) -> Option<TreeState> {
        self.survey.as_ref().map(|survey| survey.state.clone())
    }

    /// The tree's files, with their sizes.
    pub(super) fn sizes(&self) -> Vec<(Place, u64)> {
        self.survey.as_ref().map(Survey::sizes).unwrap_or_default()
    }

    pub(super) fn place(
        &self,
        store: &Store,
        item: &Item,
        answer: &Classification,
        proposal: &mut Proposal,
    ) -> Result<()> {
        if self.survey.is_none() && self.lessons.is_empty() || answer.category == Kind::Temp {
            return Ok(());
        }
        let newcomer = Example::newcomer(&store.index, item.hash.as_ref(), answer)?;
        proposal.destination = self.lessons.place(&self.learnt, &newcomer);
        if proposal.destination.is_none() && self.is_tree_unread {
            proposal.doubt.get_or_insert(
                "it may belong in the tree, most of which has yet to be read".into(),
            );
        }
        Ok(())
    }
}
