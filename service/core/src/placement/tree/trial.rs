//! Files a tree's own files again, each as if it were not there.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use dz_types::{Result, name};
use parking_lot::Mutex;
use serde::Serialize;

use super::{Example, Learnt, Survey};
use crate::{
    Task, Wait,
    context::Context,
    decide::{Effort, Judge},
    ingest::{Store, work_through},
};

/// Of a larger tree, so many files are tried, evenly spread.
const MOST_FILES: usize = 1000;

/// How well dz would file a tree's own files.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trial {
    /// The files that were tried.
    pub files: usize,
    /// The folders that they could go to, with those that differ only in their dates as one.
    pub folders: usize,
    /// Those that got their own folder.
    pub right: usize,
    /// Those whose own folder was chosen, or among the alternatives.
    pub offered: usize,
    /// Those that would move unasked.
    pub unasked: usize,
    /// Those of them that would go to another folder.
    pub unasked_wrong: usize,
    /// Those that would be taken to belong nowhere in the tree.
    pub nowhere: usize,
    /// Those that would be named by their folder's pattern.
    pub named: usize,
    /// Those of them that would get their own name.
    pub named_right: usize,
    /// How long learning the indexed tree took.
    pub learning_ms: u128,
    /// The longest that placing one file took.
    pub slowest_placing_ms: u128,
    /// The files that did not get their own folder.
    pub misses: Vec<Misplaced>,
}

/// A file that would go elsewhere.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Misplaced {
    /// Its path in the tree.
    pub file: String,
    /// The folder that it would get, if any in the tree.
    pub got: Option<String>,
    /// Whether the user would be asked first.
    pub asked: bool,
}

pub(crate) fn try_out(context: &Context, tree: &Path) -> Result<Trial> {
    Store::with(context, |store| {
        Survey::of(store, tree, &[], Wait::Always)?;
        let start = Instant::now();
        let survey = Survey::of(store, tree, &[], Wait::Never)?;
        let learnt = Learnt::from(store, &survey)?;
        let trial = Mutex::new(Trial {
            folders: learnt.shelves.len(),
            learning_ms: start.elapsed().as_millis(),
            ..Trial::default()
        });

        let mut filed: Vec<_> = learnt
            .shelves
            .iter()
            .flat_map(|shelf| &shelf.files)
            .collect();
        filed = filed
            .iter()
            .copied()
            .step_by(filed.len().div_ceil(MOST_FILES).max(1))
            .collect();
        let (folder, judge) = (store.folder(tree)?, Judge::new(store));
        work_through(store, Task::Classify, &filed, |ingest, _, at| {
            let own = &learnt.examples[**at];
            let Some(file) = store.index.files().at(&folder, &own.path)? else {
                return Ok(());
            };
            let mut item = ingest.read_listed(&folder, &file)?;
            // A download would not come with the name that its owner gave it.
            item.name = PathBuf::from("download")
                .with_extension(name::ending(&own.path))
                .display()
                .to_string();
            let answer = judge.decide(ingest, &mut item, None, Effort::Stored)?;
            let start = Instant::now();
            let newcomer = Example {
                print: own.print.clone(),
                ..Example::newcomer(&store.index, item.hash.as_ref(), &answer)?
            };
            let destination = learnt.place(&newcomer, &learnt.rank(&newcomer));
            trial
                .lock()
                .count(own, destination, start.elapsed().as_millis());
            Ok(())
        })?;
        let mut trial = trial.into_inner();
        trial.misses.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(trial)
    })
}

impl Trial {
    fn count(
        &mut self,
        own: &Example,
        destination: Option<dz_filing::Destination>,
        milliseconds: u128,
    ) {
        let place = destination.as_ref();
        let is_right = place.is_some_and(|it| it.folder.path == own.folder());
        let is_sure = place.is_some_and(|it| it.is_sure);
        let mut others = place.iter().flat_map(|it| &it.alternatives);
        let stem = place.and_then(|it| it.stem.as_ref());
        for (count, holds) in [
            (&mut self.files, true),
            (&mut self.right, is_right),
            (
                &mut self.offered,
                is_right || others.any(|it| it.path == own.folder()),
            ),
            (&mut self.unasked, is_sure),
            (&mut self.unasked_wrong, is_sure && !is_right),
            (&mut self.nowhere, place.is_none()),
            (&mut self.named, stem.is_some()),
            (
                &mut self.named_right,
                stem == Some(&name::split(&own.path).0),
            ),
        ] {
            *count += usize::from(holds);
        }
        self.slowest_placing_ms = self.slowest_placing_ms.max(milliseconds);
        self.misses.extend((!is_right).then(|| Misplaced {
            file: own.path.to_string_lossy().into(),
            got: place.map(|it| it.folder.path.to_string_lossy().into()),
            asked: place.is_some() && !is_sure,
        }));
    }
}
