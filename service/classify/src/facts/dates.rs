//! Every date in a document, with its day and month settled and its role labelled.

use std::{cmp::Ordering, collections::HashSet, ops::Range, sync::LazyLock};

use jiff::civil::Date;
use regex::Regex;

use super::spelling::{self, Form, Spelt};
use super::{currency, pattern};
use crate::lexicon::{DateRole, Mark, Order, Tag, is_cjk};
use crate::row::{Row, word_count};

static US_ADDRESS_OR_PHONE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[A-Za-z],? [A-Z]{2},? [0-9]{5}(?:$|[- ])|\([0-9]{3}\) ?[0-9]{3}-[0-9]{4}")
});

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
    let order = usual_order(rows, spelt.iter().flatten());
    let mut dates: Vec<Dated> = Vec::new();
    for (index, in_row) in spelt.iter().enumerate() {
        for spelt in in_row {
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
                    role_above(
                        rows.get(index.checked_sub(1)?)
                            .filter(|_| !above_has_date)?,
                        &rows[index],
                        spelt.span.start,
                    )
                }),
            };
            let date = match order {
                Some(Order::Year) => spelt.read(Order::Year).or(spelt.certain()),
                _ => spelt.certain().or_else(|| spelt.read(order?)),
            };
            dates.push(Dated {
                row: index,
                spelt: spelt.clone(),
                date,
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

/// How this document orders numeric dates: by its other dates, else by its language and money.
fn usual_order<'a>(rows: &[Row], dates: impl Iterator<Item = &'a Spelt>) -> Option<Order> {
    let sign = |order| if order == Order::Day { 1 } else { -1 };
    let (mut proof, mut hints) = (0, 0);
    for spelt in dates {
        match (spelt.form, spelt.read(Order::Day), spelt.read(Order::Month)) {
            (Form::Written, ..) => hints += sign(spelt.readings[0].0),
            (_, Some(_), None) => proof += 1,
            (_, None, Some(_)) => proof -= 1,
            _ => {}
        }
    }
    let mut signs = HashSet::new();
    let mut cjk = 0;
    for row in rows {
        cjk += row.text.chars().filter(|&c| is_cjk(c)).count();
        signs.extend(row.marks.iter().filter_map(|mark| match mark.tag {
            Tag::Order(order) => Some((mark.phrase, 2 * sign(order))),
            _ => None,
        }));
        // Outside North America nearly everyone puts the day first.
        signs.extend(currency::named_in(&row.text).map(|code| {
            (
                code,
                match code {
                    "USD" => -1,
                    "CAD" | "PHP" => 0,
                    _ => 2,
                },
            )
        }));
        if US_ADDRESS_OR_PHONE.is_match(&row.text) {
            signs.insert(("address", -3));
        }
    }
    if cjk * 2 > rows.iter().map(|row| word_count(&row.text)).sum() {
        return Some(Order::Year);
    }
    let hints = hints.clamp(-2, 2) + signs.iter().map(|(_, weight)| weight).sum::<i32>();
    match proof.cmp(&0).then(hints.cmp(&0)) {
        Ordering::Greater => Some(Order::Day),
        Ordering::Less => Some(Order::Month),
        Ordering::Equal => None,
    }
}
