//! A tree with all that is known of it, which places newcomers.

use std::{
    collections::HashMap,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use dz_filing::Destination;
use dz_types::{Hash, Result, Root, count};

use super::{
    example::{Example, Print, Vector, sender_of},
    likeness::{Lengths, Likeness},
    names,
    ranking::{Candidate, Ranking, rank},
    shelf::Shelf,
    survey::Survey,
};
use crate::ingest::Store;

/// The least chance at which a file goes unasked.
const SURE: f32 = 0.75;
/// The least chance of belonging nowhere at which a file gets its default place.
const ASTRAY: f32 = 0.6;
const ALTERNATIVES: usize = 3;
/// How long one plan spends on embedding folders' names. The next goes on where it stopped.
const NAMING_TIME: Duration = Duration::from_secs(3);

pub(in crate::placement) struct Learnt {
    pub(super) root: Root,
    pub(super) examples: Vec<Example>,
    pub(super) likeness: Likeness,
    lengths: Vec<Lengths>,
    pub(super) shelves: Vec<Shelf>,
}

impl Learnt {
    /// What is known with no tree: nothing.
    pub(in crate::placement) fn nothing() -> Self {
        Self::new(Root::Inbox, Vec::new(), Vec::new())
    }

    pub(in crate::placement) fn from(store: &Store, survey: &Survey) -> Result<Self> {
        // A change of model drops the old vectors now, and not half-way.
        store.embedder()?;
        let mut caches = store.context.prints.lock();
        let cache = caches.entry(survey.state.path.clone()).or_default();
        let (old, mut senders, mut examples) = (std::mem::take(cache), HashMap::new(), Vec::new());
        for file in survey.files.iter().filter(|file| file.category.is_some()) {
            let print = match file.hash.map(|hash| (hash, file.pending)) {
                None => Arc::default(),
                Some(key) => {
                    let known = old.get(&key).cloned();
                    let print = known
                        .map_or_else(|| Print::load(&store.index, &key.0).map(Arc::new), Ok)?;
                    cache.entry(key).or_insert(print).clone()
                }
            };
            examples.push(Example::filed(file, print, |vendor| {
                senders
                    .entry(vendor.to_owned())
                    .or_insert_with(|| sender_of(vendor))
                    .clone()
            }));
        }
        drop(caches);
        let mut shelves = Shelf::all(&survey.folders, &examples);
        embed_names(store, &mut shelves)?;
        Ok(Self::new(survey.tree.root.clone(), examples, shelves))
    }

    fn new(root: Root, examples: Vec<Example>, shelves: Vec<Shelf>) -> Self {
        let likeness = Likeness::among(&examples);
        Self {
            lengths: examples.iter().map(|it| likeness.lengths(it)).collect(),
            root,
            examples,
            likeness,
            shelves,
        }
    }

    /// A file of the tree is ranked as if it were not there.
    pub(super) fn rank(&self, newcomer: &Example) -> Ranking<'_> {
        let shelves = self.shelves.iter().map(|shelf| {
            let others = shelf
                .files
                .iter()
                .filter(|at| !self.is_same(**at, newcomer));
            (
                shelf,
                others
                    .map(|at| self.lengths[*at].of(&self.examples[*at]))
                    .collect(),
            )
        });
        rank(&self.likeness, shelves, newcomer)
    }

    fn is_same(&self, at: usize, newcomer: &Example) -> bool {
        Arc::ptr_eq(&self.examples[at].print, &newcomer.print)
    }

    /// `None` if it belongs nowhere in the tree.
    pub(super) fn place(&self, newcomer: &Example, ranking: &Ranking) -> Option<Destination> {
        let best = ranking
            .candidates
            .first()
            .filter(|_| ranking.nowhere < ASTRAY)?;
        let Candidate { shelf, alike, .. } = best;
        let (slot, topic) = (shelf.slot(newcomer), shelf.names.join("/"));
        let topic = if topic.is_empty() {
            slot.folder.display().to_string()
        } else {
            topic
        };
        let reason = match (best.chance >= SURE, slot.doubt, alike) {
            (false, ..) => format!("it may belong in {topic}, but that is not sure"),
            (_, Some(doubt), _) => format!("it belongs in {topic}, but {doubt}"),
            (.., 0) => format!("the name of {topic} fits it"),
            _ => format!("like {} in {topic}", count(*alike, "file")),
        };
        Some(Destination {
            stem: self.stem(newcomer, shelf),
            is_sure: best.chance >= SURE && slot.doubt.is_none(),
            alternatives: self.alternatives(newcomer, ranking, &slot.folder),
            folder: self.root.join(slot.folder),
            reason,
        })
    }

    pub(super) fn stem(&self, newcomer: &Example, shelf: &Shelf) -> Option<String> {
        let others = |at: &usize| !self.is_same(*at, newcomer);
        let neighbours = shelf.files.iter().copied().filter(others);
        let all = (0..self.examples.len())
            .filter(others)
            .map(|at| &self.examples[at]);
        let kin: Vec<_> = all.filter(|it| it.has_sender_of(newcomer)).collect();
        names::stem_for(
            newcomer,
            &Vec::from_iter(neighbours.map(|at| &self.examples[at])),
            &kin,
        )
    }

    /// The likeliest folders after `chosen`. Where the date is in doubt, one is for another date.
    pub(super) fn alternatives(
        &self,
        newcomer: &Example,
        ranking: &Ranking,
        chosen: &Path,
    ) -> Vec<dz_types::Place> {
        let folders = ranking
            .candidates
            .iter()
            .enumerate()
            .flat_map(|(rank, it)| {
                let slot = it.shelf.slot(newcomer);
                let mut others = it.shelf.folders().filter(|folder| **folder != slot.folder);
                let other = others
                    .next()
                    .cloned()
                    .filter(|_| rank == 0 && slot.doubt.is_some());
                [Some(slot.folder), other].into_iter().flatten()
            });
        let others = folders.filter(|folder| folder != chosen).take(ALTERNATIVES);
        others.map(|folder| self.root.join(folder)).collect()
    }
}

/// Shelves of few files come first, since their names are most of what is known of them.
fn embed_names(store: &Store, shelves: &mut [Shelf]) -> Result<()> {
    let Some(embedder) = store.embedder()? else {
        return Ok(());
    };
    let mut named: Vec<_> = shelves
        .iter_mut()
        .filter(|it| !it.names.is_empty())
        .collect();
    named.sort_by_key(|shelf| shelf.files.len());
    let mut spent = Duration::ZERO;
    for shelf in named {
        let mut texts = vec![
            shelf.names[shelf.names.len() - 1].clone(),
            shelf.names.join(" "),
        ];
        texts.dedup();
        for text in texts {
            // The index outlives a folder, and so must not hold its name.
            let key = format!("folder {}", Hash::of(&text));
            let start = Instant::now();
            if spent < NAMING_TIME
                && store.index.vectors().phrase(&key)?.is_none()
                && let Some(vector) = store.embedded(embedder.phrase(&text))
            {
                store
                    .index
                    .vectors()
                    .put_phrase(&embedder.id(), &key, &vector)?;
                spent += start.elapsed();
            }
            shelf.meanings.extend(
                store
                    .index
                    .vectors()
                    .phrase(&key)?
                    .map(|it| Vector::new(&it)),
            );
        }
    }
    Ok(())
}
