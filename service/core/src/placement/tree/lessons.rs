//! The places that the user chose themselves, which outrank what a tree suggests.

use std::sync::Arc;

use dz_filing::{Choice, Destination};
use dz_index::Folder;
use dz_types::{Place, Result, Root, name};

use super::{
    example::{Example, Print, sender_of},
    learnt::Learnt,
    names,
    ranking::Ranking,
    shelf::Shelf,
    survey::{Survey, is_managed},
};
use crate::{ingest::Store, search::classify_if_free};

/// Files that do not share a sender must be so alike for one to follow the other.
const ALIKE: f32 = 0.7;
/// A file follows an older choice, or the tree, if it is so much nearer to that.
const CLEAR_LEAD: f32 = 0.1;

/// A file whose path is the user's choice.
struct Lesson {
    root: Root,
    example: Example,
}

/// Oldest first.
pub(in crate::placement) struct Lessons(Vec<Lesson>);

impl Lessons {
    pub(in crate::placement) fn from(
        store: &Store,
        choices: &[Choice],
        inbox: &Folder,
        survey: Option<&Survey>,
    ) -> Result<Self> {
        let hashes: Vec<_> = choices.iter().map(|choice| choice.sha256).collect();
        let sizes: Vec<_> = choices.iter().filter_map(|choice| choice.size).collect();
        classify_if_free(store, inbox, &hashes, &sizes)?;
        let mut folders = vec![(Root::Inbox, inbox.clone())];
        if let Some(survey) = survey {
            folders.insert(
                0,
                (survey.tree.root.clone(), store.folder(&survey.state.path)?),
            );
        }
        let mut lessons = Vec::new();
        for Choice { sha256, edit, .. } in choices {
            let mut copies = Vec::new();
            for (root, folder) in &folders {
                let files = store
                    .index
                    .files()
                    .with_content(folder, sha256)?
                    .into_iter();
                copies.extend(files.map(|file| (root.join(&file.path), file)));
            }
            let is_loose = |place: &Place| {
                place.folder().is_root()
                    || (place.root != Root::Inbox && place.to_path().starts_with(inbox.path()))
            };
            let filed = copies
                .iter()
                .map(|(place, _)| place)
                .find(|place| !is_loose(place));
            let (Some(place), Some((_, file))) = (filed.or(edit.as_ref()), copies.first()) else {
                continue;
            };
            let is_managed = |folder: Place| {
                !folder.is_root() && is_managed(&inbox.path().join(folder.to_path()))
            };
            if folders.iter().any(|(root, _)| *root == place.root)
                && !place.folder().is_root()
                && !place.folders().any(is_managed)
            {
                let print = Arc::new(Print::load(&store.index, sha256)?);
                lessons.push(Lesson {
                    root: place.root.clone(),
                    example: Example {
                        path: place.path.clone(),
                        ..Example::filed(file, print, sender_of)
                    },
                });
            }
        }
        Ok(Self(lessons))
    }

    pub(in crate::placement) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where a choice of the user's sends `newcomer`, or else where it belongs in the tree.
    pub(in crate::placement) fn place(
        &self,
        learnt: &Learnt,
        newcomer: &Example,
    ) -> Option<Destination> {
        let ranking = learnt.rank(newcomer);
        match self.nearest(learnt, newcomer, &ranking) {
            Some(lesson) => Some(follow(lesson, learnt, newcomer, &ranking)),
            None => learnt.place(newcomer, &ranking),
        }
    }

    fn nearest(&self, learnt: &Learnt, newcomer: &Example, ranking: &Ranking) -> Option<&Lesson> {
        let to_newcomer = learnt.likeness.to(learnt.likeness.weigh(newcomer));
        let fitting = self.0.iter().filter_map(|lesson| {
            let Lesson { example, .. } = lesson;
            let likeness = to_newcomer(learnt.likeness.weigh(example));
            // Two photos look alike for many reasons that have nothing to do with their folders.
            let is_alike = likeness >= ALIKE
                && !newcomer.print.words.is_empty()
                && (example.sender.is_none() || newcomer.sender.is_none());
            (example.kind == newcomer.kind && (example.has_sender_of(newcomer) || is_alike))
                .then_some((likeness, lesson))
        });
        let fitting: Vec<_> = fitting.collect();
        let rivals =
            (ranking.candidates.iter().map(|it| it.nearest)).chain(fitting.iter().map(|it| it.0));
        let nearest = rivals.fold(0.0, f32::max);
        let latest = fitting
            .into_iter()
            .rfind(|(likeness, _)| likeness + CLEAR_LEAD >= nearest);
        latest.map(|(_, lesson)| lesson)
    }
}

fn follow(
    Lesson { root, example }: &Lesson,
    learnt: &Learnt,
    newcomer: &Example,
    ranking: &Ranking,
) -> Destination {
    let (folder, is_in_tree) = (example.folder(), *root == learnt.root);
    let known = learnt
        .shelves
        .iter()
        .find(|it| is_in_tree && it.holds(folder));
    let alone = Shelf::of(folder);
    let slot = known.unwrap_or(&alone).slot(newcomer);
    // A name that dz gave teaches nothing.
    let is_default = |date| {
        name::split(&example.path)
            .0
            .starts_with(&format!("{date}-"))
    };
    let after =
        (!example.date.is_some_and(is_default)).then(|| names::stem_after(newcomer, example));
    let like = format!(
        "like {}, which you put in {}",
        Place::from(&example.path).name().display(),
        folder.display()
    );
    Destination {
        stem: after.flatten().or_else(|| learnt.stem(newcomer, known?)),
        reason: slot
            .doubt
            .map_or(like.clone(), |doubt| format!("it is {like}, but {doubt}")),
        is_sure: slot.doubt.is_none(),
        alternatives: learnt.alternatives(newcomer, ranking, &slot.folder),
        folder: root.join(slot.folder),
    }
}
