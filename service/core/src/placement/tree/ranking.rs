//! Gives each shelf its chance of being a newcomer's, and keeps a chance for none of them.
//!
//! A ridge regression over the nearest files gives each of them a share in the newcomer. A shelf
//! scores by the share of its own files, by that of its weakest level wherever that name recurs in
//! the tree, and by its name. `docs/measurements.md` says which files the weights have not seen.

use std::collections::HashMap;

use ndarray::{Array1, Array2};

use super::{
    example::{Example, words_of},
    likeness::{Likeness, Weighed},
    shelf::Shelf,
};

/// The shelves that are looked at closely: so many for their nearest file, and so many for their name.
const BY_FILES: usize = 14;
const BY_NAME: usize = 6;
const FILES_A_SHELF: usize = 16;
const RIDGE: f32 = 0.2;
/// The cosine of a file with a name that has nothing to do with it, and how many such are assumed.
const UNRELATED: (f32, f32) = (0.6, 3.0);
/// A file counts as like the newcomer if it comes this close to the nearest on its shelf.
const ALIKE: f32 = 0.6;

const OWN_SHARE: f32 = 11.4;
const LEVEL_SHARE: f32 = 5.2;
/// Makes up for the small share that a shelf of few files can win.
const FEW_FILES: f32 = 13.8;
const NO_FILES: f32 = -1.4;
const SAME_SENDER: f32 = 0.6;
const SAME_KIND: f32 = 0.3;
const NOTHING_AKIN: f32 = -2.7;
const NAME_MEANS_IT: f32 = 37.0;
const NAME_OF_EMPTY_MEANS_IT: f32 = 11.0;
const NAME_IS_A_FACT: f32 = 2.3;
const NAME_IS_IN_TEXT: f32 = 3.0;
const NO_VECTORS: f32 = 1.3;
const NOWHERE: f32 = 16.5;

pub(super) struct Candidate<'a> {
    pub(super) shelf: &'a Shelf,
    pub(super) chance: f32,
    /// How many of its files are like the newcomer.
    pub(super) alike: usize,
    /// The likeness of the nearest.
    pub(super) nearest: f32,
}

pub(super) struct Ranking<'a> {
    /// The likeliest first.
    pub(super) candidates: Vec<Candidate<'a>>,
    pub(super) nowhere: f32,
}

/// A shelf beside the newcomer.
struct Entrant<'a> {
    shelf: &'a Shelf,
    /// Its files with their likeness, the nearest first.
    files: Vec<(f32, Weighed<'a>)>,
    /// By how much its name's vector is nearer than the usual one.
    lead: Option<f32>,
    /// The share of its name's words that are in the vendor or the kind, and in the text.
    in_facts: f32,
    in_text: f32,
}

impl Entrant<'_> {
    fn nearest(&self) -> f32 {
        self.files.first().map_or(0.0, |(likeness, _)| *likeness)
    }

    fn near_files(&self) -> &[(f32, Weighed<'_>)] {
        &self.files[..self.files.len().min(FILES_A_SHELF)]
    }

    fn fit_of_name(&self) -> f32 {
        10.0 * self.lead.unwrap_or(0.0) + self.in_facts + self.in_text
    }
}

/// `shelves` come with their files.
pub(super) fn rank<'a>(
    likeness: &Likeness,
    shelves: impl Iterator<Item = (&'a Shelf, Vec<Weighed<'a>>)>,
    newcomer: &Example,
) -> Ranking<'a> {
    let entrants = shortlist(enter(likeness, shelves, newcomer));
    let mut shares = shares(likeness, &entrants).into_iter();
    let own: Vec<f32> = (entrants.iter())
        .map(|it| shares.by_ref().take(it.near_files().len()).sum())
        .collect();
    let mut levels: HashMap<&str, f32> = HashMap::new();
    for (entrant, share) in entrants
        .iter()
        .zip(&own)
        .filter(|(it, _)| !it.files.is_empty())
    {
        (entrant.shelf.topic.iter()).for_each(|name| *levels.entry(name).or_default() += share);
    }

    let is_plain = !likeness.uses_vectors || !newcomer.print.is_embedded();
    let score = |entrant: &Entrant, own: f32| {
        let (files, root) = (entrant.near_files(), |share: f32| share.max(0.0).sqrt());
        let of_levels = entrant
            .shelf
            .topic
            .iter()
            .filter_map(|name| levels.get(name.as_str()));
        let any = |holds: &dyn Fn(&Example) -> bool| files.iter().any(|(_, it)| holds(it.example));
        let is_empty = f32::from(files.is_empty());
        OWN_SHARE * root(own)
            + LEVEL_SHARE
                * root(of_levels.copied().reduce(f32::min).unwrap_or(
                    if entrant.shelf.topic.is_empty() {
                        own
                    } else {
                        0.0
                    },
                ))
            + FEW_FILES / (files.len() as f32 + 1.0).sqrt()
            + NO_FILES * is_empty
            + SAME_SENDER * f32::from(any(&|it| it.has_sender_of(newcomer)))
            + SAME_KIND * f32::from(any(&|it| it.kind == newcomer.kind))
            + NOTHING_AKIN * f32::from(!files.is_empty() && !any(&|it| it.is_akin_to(newcomer)))
            + NAME_IS_A_FACT * entrant.in_facts
            + entrant
                .lead
                .map_or(NAME_IS_IN_TEXT * entrant.in_text, |lead| {
                    lead * (NAME_MEANS_IT + NAME_OF_EMPTY_MEANS_IT * is_empty)
                })
            + NO_VECTORS * f32::from(is_plain)
    };
    let odds = entrants
        .iter()
        .zip(own)
        .map(|(it, own)| (score(it, own) - NOWHERE).exp());
    let odds: Vec<_> = odds.collect();
    let nowhere = 1.0 / (1.0 + odds.iter().sum::<f32>());
    let candidates = entrants.iter().zip(odds).map(|(entrant, odds)| Candidate {
        shelf: entrant.shelf,
        chance: odds * nowhere,
        alike: (entrant.files).partition_point(|(it, _)| *it >= ALIKE * entrant.nearest()),
        nearest: entrant.nearest(),
    });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ranking {
        candidates,
        nowhere,
    }
}

fn enter<'a>(
    likeness: &Likeness,
    shelves: impl Iterator<Item = (&'a Shelf, Vec<Weighed<'a>>)>,
    newcomer: &Example,
) -> Vec<Entrant<'a>> {
    let to_newcomer = likeness.to(likeness.weigh(newcomer));
    let facts = words_of(&format!(
        "{} {}",
        newcomer.vendor.as_deref().unwrap_or_default(),
        newcomer.kind
    ));
    let text = newcomer.arrival.as_ref().map_or(&[][..], |it| &it.words);
    let entrants = shelves.map(|(shelf, files)| {
        let mut files: Vec<_> = files.into_iter().map(|it| (to_newcomer(it), it)).collect();
        files.sort_by(|a, b| b.0.total_cmp(&a.0));
        let cosine = newcomer
            .meaning()
            .filter(|_| !shelf.meanings.is_empty())
            .map(|own| {
                let cosines = shelf.meanings.iter().map(|name| name.cosine(own));
                cosines.sum::<f32>() / shelf.meanings.len() as f32
            });
        Entrant {
            shelf,
            files,
            lead: cosine,
            in_facts: share_among(&shelf.words, &facts),
            in_text: share_among(&shelf.words, text),
        }
    });
    let mut entrants: Vec<_> = entrants.collect();
    let cosines = entrants.iter().filter_map(|it| it.lead);
    let usual = (cosines.clone().sum::<f32>() + UNRELATED.0 * UNRELATED.1)
        / (cosines.count() as f32 + UNRELATED.1);
    (entrants.iter_mut().flat_map(|it| &mut it.lead)).for_each(|cosine| *cosine -= usual);
    entrants
}

fn shortlist(mut entrants: Vec<Entrant>) -> Vec<Entrant> {
    entrants.sort_by(|a, b| b.fit_of_name().total_cmp(&a.fit_of_name()));
    let mut entrants: Vec<_> = entrants.into_iter().enumerate().collect();
    entrants.sort_by(|a, b| b.1.nearest().total_cmp(&a.1.nearest()));
    let is_listed = |(by_files, (by_name, entrant)): &(usize, (usize, Entrant))| {
        *by_files < BY_FILES && !entrant.files.is_empty() || *by_name < BY_NAME
    };
    let listed = entrants.into_iter().enumerate().filter(is_listed);
    listed.map(|(_, (_, entrant))| entrant).collect()
}

/// The share of `name` that is among `words`, but for a plural's or a case's ending.
fn share_among(name: &[String], words: &[String]) -> f32 {
    let is_among = |word: &&String| {
        let stem = &word[..word.ceil_char_boundary(word.len().saturating_sub(2).max(4))];
        (words.iter()).any(|other| other.starts_with(stem) && other.len() <= word.len() + 3)
    };
    name.iter().filter(is_among).count() as f32 / name.len().max(1) as f32
}

/// The mix of the entrants' near files, in their order, that comes closest to the newcomer.
fn shares(likeness: &Likeness, entrants: &[Entrant]) -> Array1<f32> {
    let files: Vec<_> = entrants.iter().flat_map(Entrant::near_files).collect();
    let mut kernel = Array2::eye(files.len()) * (1.0 + RIDGE);
    for (row, (_, file)) in files.iter().enumerate() {
        let to_file = likeness.to(*file);
        for (column, (_, other)) in files[..row].iter().enumerate() {
            kernel[[row, column]] = to_file(*other);
        }
    }
    crate::ridge::solve(
        kernel,
        files.iter().map(|(likeness, _)| *likeness).collect(),
        RIDGE,
    )
}
