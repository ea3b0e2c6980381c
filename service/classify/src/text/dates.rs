//! Every date in a document, with its day and month settled and its role labelled.

use std::{ops::Range, sync::LazyLock};

use jiff::civil::Date;
use regex::Regex;

use super::column::Cell;
use super::lexicon::{DateRole, Mark, Tag};
use super::order::Convention;
use super::pattern::pattern;
use super::row::{Row, word_count};
use super::spelling::{self, Form, Spelt};

static STAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^*])\* ?$"));

/// A date in a document.
#[derive(Debug)]
pub(crate) struct Dated {
    pub(crate) row: usize,
    pub(crate) spelt: Spelt,
    /// `None` where nothing tells the day from the month.
    pub(crate) date: Option<Date>,
    /// Whether the signs of its order disagree.
    pub(crate) is_disputed: bool,
    pub(crate) role: Option<DateRole>,
    /// Whether the role comes from another row.
    pub(crate) headed: bool,
    pub(crate) starts_range: bool,
    pub(crate) ends_range: bool,
}

/// The dates in `rows`, in reading order. A short one is not read so that it falls after `latest`.
pub(crate) fn find(rows: &[Row], latest: Date) -> Vec<Dated> {
    let in_row = |row: &Row| {
        spelling::find(&row.text)
            .into_iter()
            .map(|it| it.not_after(latest))
            .collect()
    };
    let spelt: Vec<Vec<_>> = rows.iter().map(in_row).collect();
    let convention = Convention::of(rows, &spelt);
    let mut dates: Vec<Dated> = Vec::new();
    for (index, in_row) in spelt.iter().enumerate() {
        let row = &rows[index];
        for (position, own) in in_row.iter().enumerate() {
            let previous = dates.last_mut().filter(|previous| previous.row == index);
            let lead = previous
                .as_ref()
                .map_or(0, |previous| previous.spelt.span.end)
                ..own.span.start;
            let opener = previous.filter(|_| joins_range(&row.text[lead.clone()], lead.is_empty()));
            let ends_range = opener.is_some();
            let labelled = match opener {
                Some(opener) => {
                    opener.starts_range = true;
                    opener.role
                }
                // Germans mark a birth with a star.
                None if STAR.is_match(&row.text[lead.clone()])
                    && !row.text[own.span.end..].contains('*') =>
                {
                    Some(DateRole::Birth)
                }
                None => role_in(row, lead),
            };
            let role = labelled.or_else(|| {
                let above = index
                    .checked_sub(1)
                    .filter(|&above| spelt[above].is_empty());
                above
                    .and_then(|above| role_in_turn(&rows[above], position, in_row.len()))
                    .or_else(|| role_above(rows, &Cell::at(rows, index, own.span.start), own))
                    // A form prints its captions under the entries.
                    .or_else(|| {
                        let below = rows
                            .get(index + 1)
                            .filter(|_| spelt[index + 1].is_empty())?;
                        below
                            .has(Tag::Date(DateRole::Birth))
                            .then_some(DateRole::Birth)
                    })
            });
            if own.form == Form::Compact
                && role.is_none()
                && !continues_column(rows, index, own, &dates)
            {
                continue;
            }
            dates.push(Dated {
                row: index,
                spelt: own.clone(),
                date: convention.read(own),
                is_disputed: convention.disputes(own),
                role,
                headed: labelled.is_none() && role.is_some(),
                starts_range: false,
                ends_range,
            });
        }
    }
    dates
}

/// Whether eight digits fill a cell under a date that is spelt the same way.
fn continues_column(rows: &[Row], index: usize, spelt: &Spelt, earlier: &[Dated]) -> bool {
    let column = rows[index].column_at(spelt.span.start);
    let mut above = earlier
        .iter()
        .rev()
        .take_while(|other| other.row + 1 >= index);
    rows[index].cell_at(spelt.span.start) == spelt.span
        && above.any(|other| {
            other.spelt.form == Form::Compact
                && rows[other.row].column_at(other.spelt.span.start) == column
        })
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

/// The role named by the column heading above a date. A label with a value of its own heads nothing.
fn role_above(rows: &[Row], cell: &Cell, spelt: &Spelt) -> Option<DateRole> {
    let heading = cell
        .above(rows)
        .next()
        .filter(|heading| heading.index + 2 >= cell.index)?;
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let next = heading
        .row
        .cells()
        .find(|next| next.start > heading.span.start);
    let has_value = next.is_some_and(|next| {
        let text = &heading.row.text[next];
        has_digit(text)
            && word_count(text) <= 1
            && cell.row.cells().count() < heading.row.cells().count()
    });
    let lead = &cell.row.text[cell.span.start.min(spelt.span.start)..spelt.span.start];
    let is_heading = word_count(heading.text()) <= 7 && !has_digit(heading.text()) && !has_value;
    (is_heading && word_count(lead) <= 1).then(|| role_in(heading.row, heading.span))?
}
