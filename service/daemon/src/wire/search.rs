//! Searches and their hits.

use dz_core::Period;
use dz_types::{Cause, Error, Money};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::values::{Amount, text};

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
    /// Or of one of these kinds.
    pub kinds: Option<Vec<String>>,
    /// Only files of one of these types: an ending such as `pdf`, or `excel`, `word` or `powerpoint`.
    pub types: Option<Vec<String>>,
    /// Only files whose total is at least this, such as `500` or `"500 EUR"`.
    pub min: Option<Amount>,
    /// Only files whose total is at most this.
    pub max: Option<Amount>,
    /// With no query and no filter, list the newest arrivals.
    pub newest: Option<bool>,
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
        search.kinds = asked
            .kind
            .into_iter()
            .chain(asked.kinds.into_iter().flatten())
            .collect();
        search.types = asked.types.unwrap_or_default();
        (search.min, search.max) = (asked.min.map(String::from), asked.max.map(String::from));
        search.may_be_empty = asked.newest == Some(true);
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
    /// The closest misses, if there is no hit.
    pub near: Vec<Hit>,
    /// The filters that the query itself stated.
    pub filters: Vec<OwnFilter>,
    /// Whether the index is incomplete.
    pub indexing: bool,
    /// The files that the models have yet to see.
    pub waiting: usize,
    /// The first day that was searched, from the filter and the query's time words.
    pub after: Option<String>,
    /// The last day that was searched.
    pub before: Option<String>,
}

/// A filter that was taken from the words of the query.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct OwnFilter {
    /// Those words.
    pub words: String,
    /// What they were taken for.
    pub meaning: String,
    /// False if it has no file in common with a filter that was given outright, which then wins.
    pub applied: bool,
    /// The query without them.
    pub rest: String,
}

/// The place in a file that matched.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Passage {
    /// A few lines, as plain text.
    pub text: String,
    /// The query's words as they stand there and nearby.
    pub marks: Vec<String>,
    /// Where it starts, for `/files/{id}/page`.
    pub offset: usize,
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
    /// The page that matched, from 1, if the file or that member has pages.
    pub page: Option<usize>,
    /// The place that matched.
    pub passage: Option<Passage>,
    /// Its kind.
    pub category: Option<String>,
    /// Its own date.
    pub date: Option<String>,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// What it comes to, as a decimal number.
    pub total: Option<String>,
    /// The ISO 4217 code of that.
    pub currency: Option<String>,
    /// Its size in bytes.
    pub size: u64,
    /// The other paths with the same content: within `folder`, or else absolute.
    pub copies: Vec<String>,
    /// The indexed folder that holds it.
    pub folder: String,
}

fn day(date: Option<jiff::civil::Date>) -> Option<String> {
    date.map(|date| date.to_string())
}

impl From<dz_core::Hit> for Hit {
    fn from(hit: dz_core::Hit) -> Self {
        Self {
            id: hit.id,
            path: text(&hit.path),
            score: hit.score,
            why: hit.why,
            member: hit.member,
            page: hit.page,
            passage: hit.passage.map(|it| Passage {
                text: it.text,
                marks: it.marks,
                offset: it.offset,
            }),
            category: hit.category.map(String::from),
            date: day(hit.date),
            vendor: hit.vendor,
            total: hit.total.as_ref().map(Money::to_string),
            currency: hit
                .total
                .as_ref()
                .and_then(Money::currency)
                .map(String::from),
            size: hit.size,
            copies: hit.copies.iter().map(|path| text(path)).collect(),
            folder: text(&hit.folder),
        }
    }
}

impl From<dz_core::Found> for Found {
    fn from(found: dz_core::Found) -> Self {
        let filters = found.own_filters.into_iter().map(|it| OwnFilter {
            words: it.words,
            meaning: it.meaning,
            applied: it.is_applied,
            rest: it.rest,
        });
        Self {
            hits: found.hits.into_iter().map(Hit::from).collect(),
            near: found.near.into_iter().map(Hit::from).collect(),
            filters: filters.collect(),
            indexing: found.indexing,
            waiting: found.waiting,
            after: day(found.after),
            before: day(found.before),
        }
    }
}

/// One page of a file, or of a file inside it.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page {
    /// From 1.
    number: usize,
    /// The number of pages, those of the files inside included. A long text counts as several.
    count: usize,
    /// The file inside that it belongs to.
    member: Option<String>,
    /// Whether `/files/{id}/thumbnail` can draw it.
    has_picture: bool,
    rows: Vec<Row>,
}

#[derive(Serialize, ToSchema)]
struct Row {
    text: String,
    /// Where it ends, counted as a passage's `offset` is.
    end: usize,
    /// Its left, top, right and bottom on the picture, in widths of that picture.
    frame: Option<[f32; 4]>,
}

impl From<dz_core::Page> for Page {
    fn from(page: dz_core::Page) -> Self {
        let rows = page.rows.into_iter().map(|row| Row {
            text: row.text,
            end: row.end,
            frame: row.frame,
        });
        Self {
            number: page.number,
            count: page.count,
            member: page.member,
            has_picture: page.has_picture,
            rows: rows.collect(),
        }
    }
}
