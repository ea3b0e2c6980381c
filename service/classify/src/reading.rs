//! One pass over a file, whose findings the kind, the facts and the title share.

use std::collections::HashSet;

use dz_read::{Metadata, PAGE_BREAK};

use crate::Subject;
use crate::text::name::Name;
use crate::text::row::{self, Row};
use crate::text::{
    amounts::{self, Amount},
    dates::{self, Dated},
};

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
}

impl<'a> Reading<'a> {
    pub(crate) fn of(subject: &Subject<'a>) -> Self {
        let content = subject.content;
        let text = content.first_text();
        let pages = || text.split(PAGE_BREAK);
        let mut rows = row::rows(pages());
        let all_rows = rows.len();
        let has_scraps = content.metadata.legibility.is_some_and(|legibility| {
            legibility < LEGIBLE || legibility < LEGIBLE_DIGITS && is_mostly_digits(&rows)
        });
        if has_scraps {
            let scanned: HashSet<_> = content.picture_pages.iter().copied().collect();
            let is_typed = |number| !scanned.is_empty() && !scanned.contains(&number);
            let typed = pages().zip(0..).filter(|&(_, number)| is_typed(number));
            rows = row::rows(typed.map(|(page, _)| page));
        }
        let words = rows.iter().map(|row| row::word_count(&row.text)).sum();
        let dates = dates::find(&rows);
        Reading {
            subject: *subject,
            metadata: &subject.content.metadata,
            name: Name::new(subject.name),
            words,
            is_illegible: has_scraps && words < ENOUGH_WORDS,
            scraps: all_rows.saturating_sub(rows.len()),
            amounts: amounts::find(&rows, &dates),
            dates,
            rows,
        }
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
