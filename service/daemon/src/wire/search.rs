//! Searches and their hits.

use dz_core::Period;
use dz_types::{Cause, Error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::values::text;

/// What to find.
#[derive(Default, Serialize, Deserialize, ToSchema, JsonSchema)]
pub struct Search {
    /// A description, a word in the file, or its name. It may be empty if there is a filter.
    #[schema(max_length = 2000)]
    pub query: String,
    /// The most hits to give; 10 by default.
    #[schema(minimum = 1)]
    pub limit: Option<u32>,
    /// Only files of this kind, such as `receipt`, `invoice` or `photo`.
    pub kind: Option<String>,
    /// Only files of this year, month or day (`2025`, `2025-03`, `2025-03-09`) or later.
    pub after: Option<String>,
    /// Only files of this year, month or day or earlier.
    pub before: Option<String>,
}

impl TryFrom<Search> for dz_core::Search {
    type Error = Error;

    fn try_from(asked: Search) -> Result<Self, Error> {
        let period = |typed: Option<String>| typed.map(|typed| typed.parse::<Period>()).transpose();
        let mut search = Self::new(asked.query);
        search.limit = match asked.limit {
            Some(0) => return Err(Cause::Invalid.error("the limit must be at least 1")),
            limit => limit.map_or(search.limit, |limit| limit as usize),
        };
        search.kind = asked.kind;
        search.after = period(asked.after)?.map(|period| period.first);
        search.before = period(asked.before)?.map(|period| period.last);
        Ok(search)
    }
}

/// The answer to a search.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Found {
    /// Best first; none if nothing fits.
    pub hits: Vec<Hit>,
    /// Whether the index is incomplete.
    pub indexing: bool,
    /// The files that the models have yet to see.
    pub waiting: usize,
    /// The first day that was searched, from the filter and the query's time words.
    pub after: Option<String>,
    /// The last day that was searched.
    pub before: Option<String>,
}

/// A file that fits.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Hit {
    /// Names the file for as long as the index lives.
    pub id: String,
    /// Its path within `folder`.
    pub path: String,
    /// Higher is better.
    pub score: f32,
    /// What matched.
    pub why: String,
    /// The attachment, entry or pasted picture that matched, if one did. It is a name to show, not a path.
    pub member: Option<String>,
    /// Its kind.
    pub category: Option<String>,
    /// Its own date.
    pub date: Option<String>,
    /// The indexed folder that holds it.
    pub folder: String,
}

impl From<dz_core::Found> for Found {
    fn from(found: dz_core::Found) -> Self {
        let day = |date: Option<jiff::civil::Date>| date.map(|date| date.to_string());
        let hits = found.hits.into_iter().map(|hit| Hit {
            id: hit.id,
            path: text(&hit.path),
            score: hit.score,
            why: hit.why,
            member: hit.member,
            category: hit.category.map(String::from),
            date: day(hit.date),
            folder: text(&hit.folder),
        });
        Self {
            hits: hits.collect(),
            indexing: found.indexing,
            waiting: found.waiting,
            after: day(found.after),
            before: day(found.before),
        }
    }
}
