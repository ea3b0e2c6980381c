//! Finds where the first receipt or invoice in a file begins and ends, so that all facts come from it.

use dz_types::Kind;

use crate::facts::number;
use crate::reading::Reading;
use crate::text::amounts::Amount;
use crate::text::lexicon::{AmountRole, Tag};
use crate::text::row::{Row, word_count};

/// How many rows of letterhead may stand above a title.
const LETTERHEAD_ROWS: usize = 5;
/// How many rows a cover sheet has at most.
const COVER_ROWS: usize = 8;
/// How many places are tried.
const ATTEMPTS: usize = 8;

/// The part of a file that its facts are taken from.
pub(crate) struct Document<'a> {
    pub(crate) reading: Reading<'a>,
    /// Whether the file goes on to another.
    pub(crate) is_one_of_several: bool,
}

/// The first receipt or invoice in a file, unless that is all of it.
pub(crate) fn first<'a>(reading: &Reading<'a>, kind: Kind) -> Option<Document<'a>> {
    if !matches!(kind, Kind::Receipt | Kind::Invoice) || reading.metadata.invoice.is_some() {
        return None;
    }
    let own =
        left_half(reading).or_else(|| Some(reading.rows[..second_start(reading, kind)?].to_vec()));
    let (is_one_of_several, cover) = (own.is_some(), cover_rows(reading));
    let mut rows = own.or_else(|| (cover > 0).then(|| reading.rows.clone()))?;
    rows.drain(..cover.min(rows.len()));
    Some(Document {
        reading: reading.with_rows(rows),
        is_one_of_several,
    })
}

/// The rows of a first page that only announces the rest, as a fax's does.
fn cover_rows(reading: &Reading) -> usize {
    let rows = reading
        .rows
        .iter()
        .take_while(|row| row.page == reading.rows[0].page)
        .count();
    let is_bare = reading
        .amounts
        .first()
        .is_some_and(|first| first.row >= rows)
        && !reading.rows[..rows]
            .iter()
            .any(|row| row.titles().next().is_some());
    if is_bare && rows <= COVER_ROWS {
        rows
    } else {
        0
    }
}

fn is_total(amount: &&Amount) -> bool {
    amount.role.is_some_and(AmountRole::is_total)
        && !amount.bare
        && !amount.headed
        && amount.value.0 != 0
}

/// The rows of the left one of two that lie side by side. Each has a total and a date, and no cell spans both.
fn left_half(reading: &Reading) -> Option<Vec<Row>> {
    let page: Vec<_> = reading
        .rows
        .iter()
        .take_while(|row| row.page == reading.rows[0].page)
        .collect();
    let left = |row: usize, offset| Some(page.get(row)?.place_at(offset)?.left);
    let places = || page.iter().flat_map(|row| row.places());
    let totals: Vec<_> = reading
        .amounts
        .iter()
        .filter(is_total)
        .filter_map(|it| Some((left(it.row, it.span.start)?, it.value)))
        .collect();
    let dates: Vec<_> = reading
        .dates
        .iter()
        .filter_map(|it| left(it.row, it.spelt.span.start))
        .collect();
    let (first, last) = (totals.iter().min()?, totals.iter().max()?);
    let mut edges: Vec<_> = places()
        .map(|place| place.left)
        .filter(|&edge| first.0 < edge && edge <= last.0)
        .collect();
    edges.sort_unstable();
    let is_gutter = |&edge: &u32| {
        let has_words = |is_right: bool| {
            let cells = page.iter().flat_map(|row| {
                row.cells()
                    .zip(row.places())
                    .map(|(cell, place)| (word_count(&row.text[cell]), place.left >= edge))
            });
            cells
                .filter(|&(words, side)| words > 0 && side == is_right)
                .count()
                >= 4
        };
        !places().any(|place| place.left < edge && edge < place.right)
            && dates.iter().any(|&date| date < edge)
            && dates.iter().any(|&date| date >= edge)
            && has_words(false)
            && has_words(true)
    };
    let edge = edges
        .into_iter()
        .find(is_gutter)
        .filter(|_| first.1 != last.1)?;
    // The right one must label its total itself, or this is one table with two columns.
    let labels_total = |row: &&Row| {
        row.marks.iter().any(|mark| {
            matches!(mark.tag, Tag::Amount(role) if role.is_total())
                && row
                    .place_at(mark.span.start)
                    .is_some_and(|place| place.left >= edge)
        })
    };
    page.iter()
        .any(labels_total)
        .then(|| page.iter().filter_map(|row| row.left_of(edge)).collect())
}

/// The row at which another document follows the first.
fn second_start(reading: &Reading, kind: Kind) -> Option<usize> {
    let rows = &reading.rows;
    let is_title = |row: &Row| {
        row.titles().any(|(said, mark)| {
            matches!(said, Kind::Receipt | Kind::Invoice)
                && row.cell_at(mark.span.start).start == mark.span.start
                && word_count(&row.text[row.cell_at(mark.span.start)]) <= 3
        })
    };
    let first_total = reading.amounts.iter().find(is_total)?.row;
    let starts = (first_total + 1..rows.len()).filter_map(|index| {
        let is_page_start = |at: usize| rows[at - 1].page != rows[at].page;
        let is_bare =
            |&at: &usize| reading.amounts_in(at).is_empty() && rows[at].page == rows[index].page;
        let top = (index.saturating_sub(LETTERHEAD_ROWS)..index)
            .rev()
            .take_while(is_bare)
            .last();
        if is_page_start(index) {
            Some(index)
        } else {
            is_title(&rows[index]).then(|| top.unwrap_or(index))
        }
    });
    starts.take(ATTEMPTS).find(|&start| {
        let (before, after) = reading
            .amounts
            .split_at(reading.amounts.partition_point(|it| it.row < start));
        let largest = |amounts: &[Amount]| {
            amounts
                .iter()
                .filter(is_total)
                .map(|it| it.value.abs())
                .max()
        };
        let lacks = |amounts: &[Amount], other: &[Amount]| {
            largest(other).is_some_and(|total| amounts.iter().all(|it| it.value.abs() != total))
        };
        let is_dated = reading.dates.first().is_some_and(|it| it.row < start)
            && reading.dates.last().is_some_and(|it| it.row >= start);
        let is_another = match (
            number::first_in(&rows[..start], kind),
            number::first_in(&rows[start..], kind),
        ) {
            (Some((label, first)), Some((its_label, second))) => {
                let is_like_first = label == its_label
                    && rows[start..].iter().all(|row| !row.text.contains(&first));
                first != second && (lacks(after, before) || is_like_first)
            }
            // A card slip repeats its receipt's total, and a bill's later pages explain the first.
            _ => {
                lacks(before, after)
                    && lacks(after, before)
                    && (kind == Kind::Receipt
                        || rows[start].text != rows[0].text
                            && rows[start..].iter().take(2 * LETTERHEAD_ROWS).any(is_title)
                            && largest(after) > largest(before))
            }
        };
        is_dated && is_another && largest(after).is_some()
    })
}
