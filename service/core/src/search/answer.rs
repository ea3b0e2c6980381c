//! What a search gives.

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

use dz_index::{Folder, Query, WarmFolder};
use dz_types::{AnyKind, Hash, Money, Result};
use jiff::{Timestamp, civil::Date};

use super::{meaning, own_filters::OwnFilter, pages::Pages, query::Asked};
use crate::ingest::{Item, Record, Store};

const NEAR_MISSES: usize = 3;

/// A file that fits a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Names the file for as long as the index lives.
    pub id: String,
    /// Its path within `folder`.
    pub path: PathBuf,
    /// Higher is better.
    pub score: f32,
    /// What matched, with an excerpt of the file.
    pub why: String,
    /// What matched, in no words but the query's.
    pub gist: String,
    /// The file inside it that matched, if one did.
    pub member: Option<String>,
    /// The page that matched, from 1, if the file or that member has pages.
    pub page: Option<usize>,
    /// The place that matched.
    pub passage: Option<dz_index::Passage>,
    /// Its kind.
    pub category: Option<AnyKind>,
    /// Its own date.
    pub date: Option<Date>,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// What it comes to.
    pub total: Option<Money>,
    /// Its size in bytes.
    pub size: u64,
    /// The other paths with the same content: within `folder`, or else absolute.
    pub copies: Vec<PathBuf>,
    /// The indexed folder that holds it.
    pub folder: PathBuf,
    content: Option<(Hash, u64)>,
    /// Orders files that were only listed.
    newness: (Option<Date>, Timestamp),
}

/// The answer to a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Best first; none if nothing fits.
    pub hits: Vec<Hit>,
    /// The closest misses, if there is no hit.
    pub near: Vec<Hit>,
    /// The filters that the query itself stated.
    pub own_filters: Vec<OwnFilter>,
    /// Whether the index is incomplete.
    pub indexing: bool,
    /// The files that the models have yet to see.
    pub waiting: usize,
    /// The first day that was searched, from the filter and the query's time words.
    pub after: Option<Date>,
    /// The last day that was searched.
    pub before: Option<Date>,
}

impl Found {
    /// The best `limit` hits of several folders' answers to one search.
    pub fn merged(answers: Vec<Self>, limit: usize) -> Self {
        let (mut all, is_one) = (Self::default(), answers.len() == 1);
        for mut found in answers {
            if all.hits.is_empty() {
                (all.after, all.before, all.own_filters) =
                    (found.after, found.before, found.own_filters);
            }
            all.hits.append(&mut found.hits);
            all.near.append(&mut found.near);
            (all.indexing, all.waiting) =
                (all.indexing || found.indexing, all.waiting + found.waiting);
        }
        if !is_one {
            all.near.retain(|_| all.hits.is_empty());
            (all.hits, all.near) = (best(all.hits, limit), best(all.near, NEAR_MISSES));
        }
        all
    }
}

fn best(mut hits: Vec<Hit>, limit: usize) -> Vec<Hit> {
    hits.sort_by_key(|hit| Reverse((hit.score == 0.0).then_some(hit.newness)));
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut best, mut places) = (Vec::<Hit>::new(), HashMap::new());
    for hit in hits {
        // One indexed folder may lie inside another.
        let same = hit.content.ok_or_else(|| hit.folder.join(&hit.path));
        let place = *places.entry(same).or_insert(best.len());
        let Some(first) = best.get_mut(place) else {
            best.push(hit);
            continue;
        };
        for path in [&hit.path]
            .into_iter()
            .chain(&hit.copies)
            .map(|path| hit.folder.join(path))
        {
            if [&first.path]
                .into_iter()
                .chain(&first.copies)
                .all(|known| first.folder.join(known) != path)
            {
                first.copies.push(path);
            }
        }
    }
    best.truncate(limit);
    best
}

/// Searches `folders` as they are indexed.
pub(super) fn answer(
    store: &Store,
    asked: &Asked,
    vector: Option<&[f32]>,
    warm: Option<&WarmFolder>,
    folders: &[Folder],
) -> Result<Found> {
    let meaning = vector.map_or(Ok(None), |vector| meaning::of(store, vector))?;
    let mut query = Query::new(&asked.text);
    (query.vector, query.meaning, query.warm, query.limit) =
        (vector, meaning.as_ref(), warm, asked.limit);
    let mut answers = Vec::new();
    for folder in folders {
        query.filter = asked.filter.clone();
        let mut answer = store.index.search(folder, &query).answer()?;
        if answer.hits.is_empty() && asked.filter != asked.chosen && !asked.text.is_empty() {
            // The half-memory may be wrong about just that.
            query.filter = asked.chosen.clone();
            let wider = store.index.search(folder, &query).answer()?;
            answer
                .near
                .splice(..0, wider.hits.into_iter().take(NEAR_MISSES));
            answer.near.truncate(NEAR_MISSES);
        }
        let hits = |hits: Vec<_>| {
            hits.into_iter()
                .map(|hit| Hit::new(store, asked, folder, hit))
                .collect::<Result<Vec<_>>>()
        };
        let mut found = Found {
            hits: hits(answer.hits)?,
            near: hits(answer.near)?,
            ..Found::default()
        };
        let mut seen = std::collections::HashSet::new();
        found.near.retain(|hit| seen.insert(hit.id.clone()));
        let month = found
            .hits
            .first()
            .and_then(|hit| hit.date)
            .filter(|_| asked.filter.month.is_some());
        found.after = month.map(Date::first_of_month).or(asked.filter.dated.first);
        found.before = month.map(Date::last_of_month).or(asked.filter.dated.last);
        found.own_filters.clone_from(&asked.own_filters);
        answers.push(found);
    }
    Ok(Found::merged(answers, asked.limit))
}

impl Hit {
    fn new(store: &Store, asked: &Asked, folder: &Folder, hit: dz_index::Hit) -> Result<Self> {
        let dz_index::Hit {
            file,
            mut passage,
            mut why,
            gist,
            ..
        } = hit;
        let record = file
            .hash
            .filter(|_| passage.is_some())
            .map_or(Ok(None), |hash| Record::load(&store.index, &hash))?;
        let item = Item::new(&file.path, file.hash, record.unwrap_or_default());
        let pages = Pages::of(&item.record);
        // The passage that a file is judged by counts as its first, though a member holds it.
        if passage
            .as_ref()
            .is_some_and(|it| it.offset == 0 && it.marks.is_empty())
            && item.wrapped().is_some()
        {
            (passage, why) = (pages.opening_of(item.subject().1), gist.clone());
        }
        let (member, page) = passage
            .as_ref()
            .map(|it| pages.locate(it.offset))
            .unwrap_or_default();
        Ok(Self {
            id: file.id.to_string(),
            score: (hit.score * 1000.0).round() / 1000.0,
            why: member
                .as_ref()
                .map_or(why.clone(), |name| format!("in {name}, {why}")),
            content: file.content(),
            newness: (
                file.date.filter(|_| !asked.filter.is_by_arrival()),
                file.stamp.arrived(),
            ),
            size: file.stamp.size(),
            copies: hit.copies.into_iter().map(|copy| copy.path).collect(),
            folder: folder.path().into(),
            path: file.path,
            category: file.category,
            date: file.date,
            vendor: file.vendor,
            total: file.total,
            gist,
            member,
            page,
            passage,
        })
    }
}
