//! One pass over a file, whose findings the kind, the facts and the title share.

use std::collections::HashSet;

use dz_read::{Metadata, PAGE_BREAK};

use jiff::{ToSpan, civil::Date};

use crate::text::name::Name;
use crate::text::row::{self, Row};
use crate::text::{
    amounts::{self, Amount},
    dates::{self, Dated},
};
use crate::{Subject, codes::Code};

/// Under this legibility, what OCR gave is scraps.
const LEGIBLE: f32 = 0.5;
/// Digits can be read in any script, so a page of little else must reach this.
const LEGIBLE_DIGITS: f32 = 0.75;
/// With this many words of real text, unread pictures beside it do not matter.
const ENOUGH_WORDS: usize = 30;

/// A file's name and rows, with every date and amount that they print.
pub(crate) struct Reading<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) metadata: &'a Metadata,
    pub(crate) name: Name,
    pub(crate) rows: Vec<Row>,
    pub(crate) words: usize,
    /// Whether it holds print that OCR could not read, and little else.
    pub(crate) is_illegible: bool,
    /// How many rows of scraps were left out of `rows`.
    pub(crate) scraps: usize,
    /// In reading order.
    pub(crate) dates: Vec<Dated>,
    /// In reading order.
    pub(crate) amounts: Vec<Amount>,
    pub(crate) code: Code,
    /// The last day that a paper can plausibly be dated. It allows for a clock that is far behind.
    pub(crate) latest: Date,
    /// The median size of its type.
    usual_size: u32,
}

impl<'a> Reading<'a> {
    pub(crate) fn of(subject: &Subject<'a>) -> Self {
        let content = subject.content;
        let text = content.first_text();
        let pages = || (0..).zip(text.split(PAGE_BREAK));
        let mut rows = row::rows(pages(), &content.layout);
        let all_rows = rows.len();
        let has_scraps = content.metadata.legibility.is_some_and(|legibility| {
            legibility < LEGIBLE || legibility < LEGIBLE_DIGITS && is_mostly_digits(&rows)
        });
        if has_scraps {
            let scanned: HashSet<_> = content.picture_pages.iter().copied().collect();
            let is_typed = |number| !scanned.is_empty() && !scanned.contains(&number);
            rows = row::rows(
                pages().filter(|&(number, _)| is_typed(number)),
                &content.layout,
            );
        }
        let mut reading = Self::with(subject, rows);
        reading.is_illegible = has_scraps && reading.words < ENOUGH_WORDS;
        reading.scraps = all_rows.saturating_sub(reading.rows.len());
        reading
    }

    /// The same file, as if it printed no more than `rows`.
    pub(crate) fn with_rows(&self, rows: Vec<Row>) -> Self {
        Self::with(&self.subject, rows)
    }

    fn with(subject: &Subject<'a>, rows: Vec<Row>) -> Self {
        let latest = subject.today.saturating_add(1.year());
        let dates = dates::find(&rows, latest);
        let mut sizes: Vec<_> = rows
            .iter()
            .flat_map(Row::places)
            .map(|place| place.size)
            .collect();
        sizes.sort_unstable();
        Reading {
            subject: *subject,
            metadata: &subject.content.metadata,
            name: Name::new(subject.name),
            words: rows.iter().map(|row| row::word_count(&row.text)).sum(),
            is_illegible: false,
            scraps: 0,
            amounts: amounts::find(&rows, &dates),
            code: Code::first_of(subject.codes),
            usual_size: sizes.get(sizes.len() / 2).copied().unwrap_or_default(),
            latest,
            dates,
            rows,
        }
    }

    pub(crate) fn amounts_in(&self, row: usize) -> &[Amount] {
        let start = self.amounts.partition_point(|amount| amount.row < row);
        &self.amounts[start..self.amounts.partition_point(|amount| amount.row <= row)]
    }

    /// How much larger than usual the type at a byte offset is: 0 if no larger, and 1 from twice the size.
    pub(crate) fn prominence(&self, row: &Row, offset: usize) -> f32 {
        let ratio =
            |place: &dz_read::Cell| place.size.max(1) as f32 / self.usual_size.max(1) as f32;
        row.place_at(offset)
            .map_or(0.0, |place| ratio(place).log2().clamp(0.0, 1.0))
    }

    /// Whether the text goes on beyond `rows`.
    pub(crate) fn is_cut(&self) -> bool {
        let lines = self.subject.content.text.lines();
        lines
            .filter(|line| line.contains(char::is_alphanumeric))
            .nth(self.rows.len())
            .is_some()
    }

    /// Whether there is more text than a stray word or a watermark.
    pub(crate) fn has_text(&self) -> bool {
        self.words >= 3
    }
}

fn is_mostly_digits(rows: &[Row]) -> bool {
    let count = |test: fn(char) -> bool| -> usize {
        rows.iter().map(|row| row.text.matches(test).count()).sum()
    };
    count(char::is_numeric) > count(char::is_alphabetic)
}
