//! Every date in a document, with its day and month settled and its role labelled.

use std::ops::Range;

use jiff::civil::Date;

use super::lexicon::{DateRole, Mark, Tag};
use super::order::Convention;
use super::row::{Row, word_count};
use super::spelling::{self, Form, Spelt};

/// A date in a document.
#[derive(Debug)]
pub(crate) struct Dated {
    pub(crate) row: usize,
    pub(crate) spelt: Spelt,
    /// `None` where nothing tells the day from the month.
    pub(crate) date: Option<Date>,
    pub(crate) role: Option<DateRole>,
    pub(crate) starts_range: bool,
    pub(crate) ends_range: bool,
}

/// The dates in `rows`, in reading order.
pub(crate) fn find(rows: &[Row]) -> Vec<Dated> {
    let spelt: Vec<_> = rows.iter().map(|row| spelling::find(&row.text)).collect();
    let convention = Convention::of(rows, &spelt);
    let mut dates: Vec<Dated> = Vec::new();
    for (index, in_row) in spelt.iter().enumerate() {
        let spelt_below = spelt.get(index + 1);
        for (position, spelt) in in_row.iter().enumerate() {
            let previous = dates.last_mut().filter(|previous| previous.row == index);
            let lead = previous
                .as_ref()
                .map_or(0, |previous| previous.spelt.span.end)
                ..spelt.span.start;
            let opener =
                previous.filter(|_| joins_range(&rows[index].text[lead.clone()], lead.is_empty()));
            let ends_range = opener.is_some();
            let role = match opener {
                Some(opener) => {
                    opener.starts_range = true;
                    opener.role
                }
                None => role_in(&rows[index], lead).or_else(|| {
                    let above_has_date = dates
                        .iter()
                        .rev()
                        .take_while(|other| other.row + 1 >= index)
                        .any(|other| other.row < index);
                    let above = rows
                        .get(index.checked_sub(1)?)
                        .filter(|_| !above_has_date)?;
                    role_in_turn(above, position, in_row.len())
                        .or_else(|| role_above(above, &rows[index], spelt.span.start))
                }),
            };
            // A form prints its captions under the entries.
            let is_captioned_birth = role.is_none()
                && spelt_below.is_some_and(Vec::is_empty)
                && rows[index + 1].has(Tag::Date(DateRole::Birth));
            let role = if is_captioned_birth {
                Some(DateRole::Birth)
            } else {
                role
            };
            if spelt.form == Form::Compact && role.is_none() {
                continue;
            }
            dates.push(Dated {
                row: index,
                spelt: spelt.clone(),
                date: convention.read(spelt),
                role,
                starts_range: false,
                ends_range,
            });
        }
    }
    dates
}

fn joins_range(between: &str, adjacent: bool) -> bool {
    const JOINERS: [&str; 20] = [
        "-", "–", "—", "~", "〜", "to", "through", "thru", "until", "bis", "au", "al", "a", "t/m",
        "tot", "do", "至", "到", "から", "부터",
    ];
    adjacent || JOINERS.contains(&between.trim().to_lowercase().as_str())
}

/// The role named nearest the end of `span`. A bare "date" yields to a fuller label in its cell.
fn role_in(row: &Row, span: Range<usize>) -> Option<DateRole> {
    let mut roles = row
        .marks_in(span.clone())
        .rev()
        .filter_map(|mark| match mark.tag {
            Tag::Date(role) if role != DateRole::Deadline => Some((role, mark.span.clone())),
            _ => None,
        });
    let Some((role, at)) = roles.next() else {
        let is_deadline = |mark: &Mark| {
            mark.tag == Tag::Date(DateRole::Deadline) && mark.span.end + 1 == span.end
        };
        return row.marks.iter().any(is_deadline).then_some(DateRole::Due);
    };
    let between = &row.text[at.end.min(span.end)..span.end];
    if word_count(between) > 5 {
        return None;
    }
    let qualifier = roles
        .next()
        .filter(|(_, other)| role == DateRole::Plain && other.end + 1 >= at.start);
    Some(qualifier.map_or(role, |(role, _)| role))
}

/// Columns rarely line up, but a row of headings that names as many dates as follow names them in turn.
fn role_in_turn(above: &Row, position: usize, dates: usize) -> Option<DateRole> {
    if !(2..=6).contains(&dates) {
        return None;
    }
    let roles: Vec<_> = above
        .cells()
        .filter_map(|cell| role_in(above, cell))
        .collect();
    (roles.len() == dates).then(|| roles[position])
}

/// The role named by the column heading above a date.
fn role_above(above: &Row, row: &Row, offset: usize) -> Option<DateRole> {
    let cell = above.cell_above(row, offset)?;
    let is_heading = word_count(&above.text[cell.clone()]) <= 4
        && !above.text[cell.clone()].contains(|c: char| c.is_ascii_digit());
    let leads_cell = word_count(&row.text[row.cell_at(offset).start.min(offset)..offset]) <= 1;
    (is_heading && leads_cell)
        .then(|| role_in(above, cell))
        .flatten()
}
