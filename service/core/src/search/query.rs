//! What is asked of a search.

use dz_filing::Rules;
use dz_index::{Days, Filter, Folder, has_only_fillers};
use dz_types::{Cause, Result};
use jiff::{ZonedDateTime, civil::Date};

use super::own_filters::{self, OwnFilter};
use crate::decide::kind_in;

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
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// A description, an identifier or a name. Words for a time, an amount or a type become filters.
    pub query: String,
    /// The most hits to give.
    pub limit: usize,
    /// Only files of one of these kinds, built in or from the folder's rules.
    pub kinds: Vec<String>,
    /// Only files of one of these types, such as `pdf` or `excel`.
    pub types: Vec<String>,
    /// Only files of this day or later, by their own date or else their modification time.
    pub after: Option<Date>,
    /// Only files of this day or earlier.
    pub before: Option<Date>,
    /// Only files whose total is at least this, as it was typed.
    pub min: Option<String>,
    /// Only files whose total is at most this.
    pub max: Option<String>,
    /// Whether no words and no filter ask for the newest arrivals, and are no mistake.
    pub may_be_empty: bool,
    /// Whether to finish indexing first.
    pub wait: Wait,
}

/// A search, split into the words to look for and the filter.
pub(super) struct Asked {
    pub(super) text: String,
    pub(super) filter: Filter,
    /// The filter as it was given outright.
    pub(super) chosen: Filter,
    pub(super) own_filters: Vec<OwnFilter>,
    pub(super) limit: usize,
}

impl Search {
    /// A search for up to ten files.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            limit: 10,
            ..Self::default()
        }
    }

    pub(super) fn interpret(&self) -> Result<Asked> {
        let chosen = self.chosen()?;
        if self.query.chars().count() > LONGEST_QUERY {
            return Err(
                Cause::Invalid.error("the query is longer than the limit of 2,000 characters")
            );
        } else if self.query.trim().is_empty() && chosen == Filter::default() && !self.may_be_empty
        {
            return Err(Cause::Invalid.error("the query is empty; describe the file that you want"));
        }
        let mut filter = chosen.clone();
        let (mut text, own_filters) =
            own_filters::take(&self.query, &mut filter, ZonedDateTime::now().date());
        if own_filters.is_empty() {
            text.clone_from(&self.query);
        } else if has_only_fillers(&text) {
            text.clear();
        }
        Ok(Asked {
            text,
            filter,
            chosen,
            own_filters,
            limit: self.limit,
        })
    }

    fn chosen(&self) -> Result<Filter> {
        let bound =
            |typed: &Option<String>| typed.as_deref().map(own_filters::typed_bound).transpose();
        let mut filter = Filter::default();
        filter.kinds = self.kinds.iter().map(|kind| kind.as_str().into()).collect();
        for name in &self.types {
            filter.endings.extend(own_filters::endings_of(name)?);
        }
        (filter.least, filter.most) = (bound(&self.min)?, bound(&self.max)?);
        if filter
            .least
            .as_ref()
            .zip(filter.most.as_ref())
            .is_some_and(|(least, most)| least.amount() > most.amount())
        {
            return Err(Cause::Invalid.error("the least total is above the greatest"));
        }
        let dated = Days::default().shared_with(Days {
            first: self.after,
            last: self.before,
        });
        filter.dated = dated.ok_or_else(|| {
            Cause::Invalid.error("no day is both after the first date and before the second")
        })?;
        Ok(filter)
    }

    pub(super) fn check_kinds(&self, folders: &[Folder]) -> Result<()> {
        let rules = || {
            Vec::from_iter(
                folders
                    .iter()
                    .filter_map(|folder| Rules::of(folder.path()).ok()?),
            )
        };
        self.kinds
            .iter()
            .try_for_each(|kind| kind_in(&rules(), kind).map(drop))
    }
}

impl Asked {
    /// What the embedder is given. Punctuation alone means nothing.
    pub(super) fn text_to_embed(&self) -> Option<String> {
        let says_something = self
            .text
            .contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace());
        says_something.then(|| dz_index::without_fillers(&self.text))
    }
}
