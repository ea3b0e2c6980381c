//! One pass over a file, whose findings the kind, the facts and the title share.

use dz_read::Metadata;

use crate::Subject;
use crate::facts::{
    amounts::{self, Amount},
    dates::{self, Dated},
};
use crate::name::Name;
use crate::row::{self, Row};

/// A file's name and rows, with every date and amount that they print.
pub(crate) struct Reading<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) metadata: &'a Metadata,
    pub(crate) name: Name,
    pub(crate) rows: Vec<Row>,
    pub(crate) words: usize,
    /// In reading order.
    pub(crate) dates: Vec<Dated>,
    /// In reading order.
    pub(crate) amounts: Vec<Amount>,
}

impl<'a> Reading<'a> {
    pub(crate) fn of(subject: &Subject<'a>) -> Self {
        let rows = row::rows(&subject.content.text);
        let dates = dates::find(&rows);
        Reading {
            subject: *subject,
            metadata: &subject.content.metadata,
            name: Name::new(subject.name),
            words: rows.iter().map(|row| row::word_count(&row.text)).sum(),
            amounts: amounts::find(&rows, &dates),
            dates,
            rows,
        }
    }

    /// Whether there is more text than a stray word or a watermark.
    pub(crate) fn has_text(&self) -> bool {
        self.words >= 3
    }
}
