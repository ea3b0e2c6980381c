//! Narrows a search to the files of some kind, type, time or amount.

use std::cmp::Reverse;

use dz_types::{AnyKind, Money, name::ending};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use rusqlite::Row;

use crate::{FileId, catalogue::path_in};

/// A run of days. Both ends belong to it, and either may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Days {
    /// The first day.
    pub first: Option<Date>,
    /// The last day.
    pub last: Option<Date>,
}

impl Days {
    /// Whether `day` is one of them.
    pub fn holds(self, day: Date) -> bool {
        self.first.is_none_or(|first| first <= day) && self.last.is_none_or(|last| day <= last)
    }

    /// The days that both have, if there are any.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let (first, last) = (
            self.first.max(other.first),
            self.last.into_iter().chain(other.last).min(),
        );
        first
            .zip(last)
            .is_none_or(|(first, last)| first <= last)
            .then_some(Self { first, last })
    }
}

/// Which files may be found. An empty list lets all pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only files of one of these kinds.
    pub kinds: Vec<AnyKind>,
    /// Only files with one of these endings, in lower case.
    pub endings: Vec<String>,
    /// By a file's own date, else its modification time.
    pub dated: Days,
    /// Likewise, only files of this month, in the latest year that has a good hit.
    pub month: Option<i8>,
    /// By when a file came into its folder.
    pub arrived: Days,
    /// Only files whose total is at least this, in its currency if it has one.
    pub least: Option<Money>,
    /// Only files whose total is at most this.
    pub most: Option<Money>,
}

/// What a filter looks at in a file.
#[derive(Clone)]
pub(crate) struct Traits {
    pub(crate) id: FileId,
    pub(crate) day: Date,
    arrived: i64,
    kind: Option<AnyKind>,
    ending: String,
    total: Option<Money>,
}

impl Traits {
    pub(crate) const COLUMNS: &str =
        "id, coalesce(date, modified_on), arrived, category, path, total, currency";

    pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let total = row
            .get_ref(5)?
            .as_str_or_null()?
            .and_then(Money::from_decimal);
        let currency = row.get(6)?;
        Ok(Self {
            id: FileId(row.get(0)?),
            day: row.get_ref(1)?.as_str()?.parse().unwrap_or_default(),
            arrived: row.get(2)?,
            kind: row.get_ref(3)?.as_str_or_null()?.map(AnyKind::from),
            ending: ending(path_in(row, 4)?),
            total: total.map(|total| total.in_currency(currency)),
        })
    }
}

impl Filter {
    pub(crate) fn passes(&self, file: &Traits, zone: &TimeZone) -> bool {
        let arrived = || {
            zone.to_datetime(Timestamp::from_nanosecond(file.arrived.into()).unwrap_or_default())
                .date()
        };
        // A refund of 600 is over 500 too.
        let is_within = |bound: &Option<Money>, holds: fn(&i64, &i64) -> bool| {
            bound.as_ref().is_none_or(|bound| {
                file.total.as_ref().is_some_and(|total| {
                    let currencies = total.currency().zip(bound.currency());
                    holds(&total.amount().abs(), &bound.amount())
                        && currencies.is_none_or(|(its, wanted)| its == wanted)
                })
            })
        };
        (self.kinds.is_empty()
            || file
                .kind
                .as_ref()
                .is_some_and(|kind| self.kinds.contains(kind)))
            && (self.endings.is_empty() || self.endings.contains(&file.ending))
            && self.dated.holds(file.day)
            && self.month.is_none_or(|month| month == file.day.month())
            && (self.arrived == Days::default() || self.arrived.holds(arrived()))
            && is_within(&self.least, i64::ge)
            && is_within(&self.most, i64::le)
    }

    /// Whether a list goes by arrival. Otherwise the filter is about what the files say, and it goes by their dates.
    pub fn is_by_arrival(&self) -> bool {
        *self == Self::default() || self.arrived != Days::default()
    }

    /// Puts the newest first.
    pub(crate) fn sort(&self, files: &mut [&Traits]) {
        let is_by_arrival = self.is_by_arrival();
        files.sort_by_key(|file| Reverse(((!is_by_arrival).then_some(file.day), file.arrived)));
    }
}
