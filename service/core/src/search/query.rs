//! What is asked of a search, and what it gives.

use std::path::PathBuf;

use dz_filing::Rules;
use dz_index::{Filter, Folder, Index, Part, Query};
use dz_types::{AnyKind, Cause, Result};
use jiff::{ZonedDateTime, civil::Date};

use super::time_words;
use crate::{
    context::Context,
    decide::kind_in,
    ingest::{Item, Record, sections},
};

const LONGEST_QUERY: usize = 2000;

/// Whether a search waits until the models have seen every file. Keywords always come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wait {
    /// If at most 50 files are waiting, and no other process is indexing.
    #[default]
    IfBrief,
    /// However long it takes.
    Always,
    /// Not at all.
    Never,
}

/// What to find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// A description, an identifier or a name. Time words in it become a filter.
    pub query: String,
    /// The most hits to give.
    pub limit: usize,
    /// Only files of this kind, built in or from the folder's rules.
    pub kind: Option<String>,
    /// Only files of this day or later, by their own date or else their modification time.
    pub after: Option<Date>,
    /// Only files of this day or earlier.
    pub before: Option<Date>,
    /// Whether to finish indexing first.
    pub wait: Wait,
}

impl Search {
    /// A search for up to ten files.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            limit: 10,
            kind: None,
            after: None,
            before: None,
            wait: Wait::default(),
        }
    }
}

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
    /// Its kind.
    pub category: Option<AnyKind>,
    /// Its own date.
    pub date: Option<Date>,
    /// The indexed folder that holds it.
    pub folder: PathBuf,
}

/// The answer to a search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Best first; none if nothing fits.
    pub hits: Vec<Hit>,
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
        let mut all = Self::default();
        for mut found in answers {
            all.hits.append(&mut found.hits);
            (all.indexing, all.waiting) =
                (all.indexing || found.indexing, all.waiting + found.waiting);
            (all.after, all.before) = (found.after, found.before);
        }
        keep_best(&mut all.hits, limit);
        all
    }
}

fn keep_best(hits: &mut Vec<Hit>, limit: usize) {
    let is_mixed = hits.iter().any(|hit| hit.folder != hits[0].folder);
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.date.filter(|_| is_mixed)));
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    // One indexed folder may lie inside another.
    let mut seen = std::collections::HashSet::new();
    hits.retain(|hit| seen.insert(hit.folder.join(&hit.path)));
    hits.truncate(limit);
}

/// Splits a search into the words to look for and the filter.
pub(super) fn interpret(context: &Context, search: &Search) -> Result<(String, Filter)> {
    let mut filter = Filter::default();
    (filter.after, filter.before) = (search.after, search.before);
    filter.category = search.kind.as_ref().map(|kind| kind.as_str().into());
    if search.query.chars().count() > LONGEST_QUERY {
        return Err(Cause::Invalid.error("the query is longer than the limit of 2,000 characters"));
    } else if search.query.trim().is_empty() && filter == Filter::default() {
        return Err(Cause::Invalid.error("the query is empty; describe the file that you want"));
    } else if search
        .after
        .zip(search.before)
        .is_some_and(|(after, before)| after > before)
    {
        return Err(
            Cause::Invalid.error("no day is both after the first date and before the second")
        );
    }
    let Some(time) = time_words::find(&search.query, ZonedDateTime::now().date()) else {
        return Ok((search.query.clone(), filter));
    };
    // A date that was given outright wins.
    (filter.after, filter.before) = (filter.after.or(time.after), filter.before.or(time.before));
    let ends = [("from", filter.after), ("until", filter.before)];
    let ends: Vec<_> = ends
        .iter()
        .filter_map(|(word, day)| Some(format!("{word} {}", (*day)?)))
        .collect();
    context.note(format!(
        "Took \"{}\" as a filter: {}.",
        time.words,
        ends.join(" ")
    ));
    Ok((time.rest, filter))
}

/// Searches `folders` as they are indexed.
pub(super) fn answer(index: &Index, query: &Query, folders: &[Folder]) -> Result<Found> {
    let mut hits = Vec::new();
    for folder in folders {
        for hit in index.search(folder, query)? {
            let member = matching_member(index, &hit)?;
            hits.push(Hit {
                id: hit.file.id.to_string(),
                path: hit.file.path,
                score: (hit.score * 1000.0).round() / 1000.0,
                why: match &member {
                    // The index would quote the start of the outer file.
                    Some(name) if hit.offset.is_none() => format!("in {name}, {}", hit.gist),
                    Some(name) => format!("in {name}, {}", hit.why),
                    None => hit.why,
                },
                gist: hit.gist,
                member,
                category: hit.file.category,
                date: hit.file.date,
                folder: folder.path().into(),
            });
        }
    }
    keep_best(&mut hits, query.limit);
    Ok(Found {
        hits,
        after: query.filter.after,
        before: query.filter.before,
        ..Found::default()
    })
}

fn matching_member(index: &Index, hit: &dz_index::Hit) -> Result<Option<String>> {
    let Some(hash) = hit.file.hash else {
        return Ok(None);
    };
    let text = index.content(&hash)?.unwrap_or_default().text;
    Ok(match (hit.offset, hit.part) {
        (Some(offset), _) => sections::member_at(&text, offset).map(String::from),
        (None, Some(Part::Passage(number))) if sections::has_members(&text) => {
            let item = Item::new(
                &hit.file.path,
                Some(hash),
                Record::load(index, &hash)?.unwrap_or_default(),
            );
            item.passages()
                .into_iter()
                .nth(number.into())
                .and_then(|(member, _)| member)
        }
        _ => None,
    })
}

pub(super) fn check_kind(search: &Search, folders: &[Folder]) -> Result<()> {
    let rules = || {
        folders
            .iter()
            .filter_map(|folder| Rules::of(folder.path()).ok()?)
            .collect::<Vec<_>>()
    };
    search
        .kind
        .as_ref()
        .map_or(Ok(()), |kind| kind_in(&rules(), kind).map(drop))
}
