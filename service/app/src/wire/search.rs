//! Searches and their hits.

use dz_core::{Error, Period};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::text;

/// What to find.
#[derive(Default, Serialize, Deserialize, ToSchema, JsonSchema)]
pub(crate) struct Search {
    /// A description, a word in the file, or its name. It may be empty if there is a filter.
    #[schema(max_length = 2000)]
    pub(crate) query: String,
    /// The most hits to give; 10 by default.
    #[schema(minimum = 1)]
    pub(crate) limit: Option<u32>,
    /// Only files of this kind, such as `receipt`, `invoice` or `photo`.
    pub(crate) kind: Option<String>,
    /// Only files of this year, month or day (`2025`, `2025-03`, `2025-03-09`) or later.
    pub(crate) after: Option<String>,
    /// Only files of this year, month or day or earlier.
    pub(crate) before: Option<String>,
}

impl TryFrom<Search> for dz_core::Search {
    type Error = Error;

    fn try_from(asked: Search) -> Result<Self, Error> {
        let period = |typed: Option<String>| typed.map(|typed| typed.parse::<Period>()).transpose();
        let mut search = Self::new(asked.query);
        search.limit = match asked.limit {
            Some(0) => return Err(Error::Invalid("the limit must be at least 1".into())),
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
pub(crate) struct Found {
    /// Best first; none if nothing fits.
    pub(crate) hits: Vec<Hit>,
    /// Whether the index is incomplete.
    pub(crate) indexing: bool,
    /// The files that the models have yet to see.
    pub(crate) waiting: usize,
    /// The first day that was searched, from the filter and the query's time words.
    pub(crate) after: Option<String>,
    /// The last day that was searched.
    pub(crate) before: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Hit {
    /// Names the file for as long as the index lives.
    pub(crate) id: String,
    pub(crate) path: String,
    pub(crate) score: f32,
    /// What matched.
    pub(crate) why: String,
    pub(crate) category: Option<String>,
    /// Its own date.
    pub(crate) date: Option<String>,
    /// The indexed folder that holds it.
    pub(crate) folder: String,
}

impl From<dz_core::Found> for Found {
    fn from(found: dz_core::Found) -> Self {
        let day = |date: Option<jiff::civil::Date>| date.map(|date| date.to_string());
        let hits = found.hits.into_iter().map(|hit| Hit {
            id: hit.id,
            path: text(&hit.path),
            score: hit.score,
            why: hit.why,
            category: hit.category,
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
