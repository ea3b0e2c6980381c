//! Whether a document's numeric dates put the day, the month or the year first.

use std::{cmp::Ordering, collections::HashSet, sync::LazyLock};

use jiff::civil::Date;
use regex::Regex;

use super::lexicon::{Order, Tag, is_cjk};
use super::row::{Row, word_count};
use super::spelling::{Form, Spelt};
use super::{pattern::pattern, region, signs};

/// Habits of print, and how far each speaks for the day first (above 0) or the month (below).
static HABITS: LazyLock<[(Regex, i32); 7]> = LazyLock::new(|| {
    [
        // A US state and ZIP code, or a North American phone number.
        (region::US_ADDRESS, -4),
        (r"\([2-9][0-9]{2}\) ?[0-9]{3}[- ][0-9]{4}", -3),
        (
            r"(?:^|[^0-9-])(?:1-)?[2-9][0-9]{2}[-.][0-9]{3}[-.][0-9]{4}(?:$|[^0-9-])",
            -2,
        ),
        // A calling code of Europe, Africa, Latin America or southern Asia; a number with a trunk 0.
        (r"\+ ?(?:[2-5][0-9]|6[0-24-6]|9[0-9])[0-9 )-]{7}", 3),
        (r"(?i:tel|phone|ph|fax)[.: ]*\(?0[1-9][0-9 )/-]{7}", 2),
        // A British postcode.
        (
            r"(?-u:\b)[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][ABD-HJLNP-UW-Z]{2}(?:$|,|  )",
            2,
        ),
        // A decimal comma.
        (r"  [0-9.]+,[0-9]{2}$", 1),
    ]
    .map(|(source, weight)| (pattern(source), weight))
});

/// A date within a serial number, such as `R20260403-17`.
static STAMP: LazyLock<Regex> =
    LazyLock::new(|| pattern("(20[0-9]{2})(0[1-9]|1[0-2])([0-3][0-9])"));

/// How a document orders its numeric dates.
pub(super) struct Convention {
    year_first: bool,
    order: Option<Order>,
    /// Whether only hints show the order, and some of them point the other way.
    is_disputed: bool,
}

impl Convention {
    /// Goes by the document's other dates, else by its language, money and addresses.
    /// `spelt` holds the dates of each row.
    pub(super) fn of(rows: &[Row], spelt: &[Vec<Spelt>]) -> Convention {
        let dates = || spelt.iter().flatten();
        if dates().all(|date| date.readings.len() == 1) {
            return Convention {
                year_first: false,
                order: None,
                is_disputed: false,
            };
        }
        let written: i32 = dates()
            .filter(|date| date.form == Form::Written)
            .map(|date| sign(date.readings[0].0))
            .sum();
        let (for_day, for_month) = hints(rows);
        let hints = written.clamp(-2, 2) + for_day - for_month;
        let shown = proof(dates())
            .cmp(&0)
            .then_with(|| echoes(rows, spelt).cmp(&0));
        let order = match shown.then(hints.cmp(&0)) {
            Ordering::Greater => Some(Order::Day),
            Ordering::Less => Some(Order::Month),
            Ordering::Equal => None,
        };
        // Shops in Hong Kong, Singapore and Malaysia print Chinese too, and put the day first.
        let cjk: usize = rows
            .iter()
            .map(|row| row.text.matches(is_cjk).count())
            .sum();
        let words: usize = rows.iter().map(|row| word_count(&row.text)).sum();
        let is_abroad = rows
            .iter()
            .flat_map(|row| signs::named_in(&row.text))
            .any(|(code, _)| matches!(code, "HKD" | "SGD" | "MYR"));
        let habit = Tag::Order(Order::Year);
        let is_habit = rows
            .iter()
            .any(|row| row.has(habit) || signs::named_in(&row.text).any(|(code, _)| code == "HUF"));
        Convention {
            year_first: cjk * 2 > words && !is_abroad || is_habit || years_agree(spelt),
            order,
            is_disputed: shown.is_eq() && for_day.min(for_month) * 3 > for_day.max(for_month),
        }
    }

    /// Whether `spelt` may well mean another day than [`read`](Self::read) gives.
    pub(super) fn disputes(&self, spelt: &Spelt) -> bool {
        self.is_disputed && !self.year_first && spelt.certain().is_none()
    }

    /// The date that `spelt` means here, if anything shows it.
    pub(super) fn read(&self, spelt: &Spelt) -> Option<Date> {
        spelt
            .read(Order::Year)
            .filter(|_| self.year_first)
            .or_else(|| spelt.certain())
            .or_else(|| spelt.read(self.order?))
    }
}

/// Whether a short date, read with the year first, is one that the document also spells in full.
fn years_agree(spelt: &[Vec<Spelt>]) -> bool {
    let dates = || spelt.iter().flatten();
    let known: HashSet<_> = dates()
        .filter(|it| it.readings.len() == 1)
        .map(|it| it.readings[0].1)
        .collect();
    let is_known = |it: &Spelt, order| it.read(order).is_some_and(|date| known.contains(&date));
    dates().any(|it| {
        it.readings.len() > 1
            && is_known(it, Order::Year)
            && !is_known(it, Order::Day)
            && !is_known(it, Order::Month)
    })
}

fn sign(order: Order) -> i32 {
    if order == Order::Day { 1 } else { -1 }
}

/// The votes of numeric dates that are real in one order only.
fn proof<'a>(dates: impl Iterator<Item = &'a Spelt>) -> i32 {
    dates
        .filter(|spelt| spelt.form != Form::Written)
        .map(
            |spelt| match (spelt.read(Order::Day), spelt.read(Order::Month)) {
                (Some(_), None) => 1,
                (None, Some(_)) => -1,
                _ => 0,
            },
        )
        .sum()
}

/// The votes of open dates that the document repeats: by their weekday, in another spelling, or
/// in a serial number.
fn echoes(rows: &[Row], spelt: &[Vec<Spelt>]) -> i32 {
    let stamps = rows.iter().flat_map(|row| STAMP.captures_iter(&row.text));
    let known: HashSet<Date> = stamps
        .filter_map(|parts| {
            Date::new(
                parts[1].parse().ok()?,
                parts[2].parse().ok()?,
                parts[3].parse().ok()?,
            )
            .ok()
        })
        .chain(spelt.iter().flatten().filter_map(Spelt::certain))
        .collect();
    let mut votes = 0;
    for (row, dates) in rows.iter().zip(spelt) {
        for open in dates.iter().filter(|spelt| spelt.certain().is_none()) {
            let beside = open.span.start.saturating_sub(16)..open.span.end + 4;
            for order in [Order::Day, Order::Month] {
                let fits = open.read(order).is_some_and(|date| {
                    let weekday = Tag::Weekday(date.weekday().to_monday_one_offset());
                    known.contains(&date)
                        || row.marks_in(beside.clone()).any(|mark| mark.tag == weekday)
                });
                votes += sign(order) * i32::from(fits);
            }
        }
    }
    votes
}

/// The weight of the different signs of where the document comes from: for the day first, and for the month.
fn hints(rows: &[Row]) -> (i32, i32) {
    let mut signs = HashSet::new();
    for row in rows {
        signs.extend(row.marks.iter().filter_map(|mark| match mark.tag {
            Tag::Order(order) if order != Order::Year => Some((mark.phrase, 2 * sign(order))),
            _ => None,
        }));
        // Outside North America nearly everyone puts the day first.
        signs.extend(signs::named_in(&row.text).map(|(code, _)| match code {
            "USD" | "PHP" => (code, -1),
            "CAD" | "JPY" | "CNY" | "KRW" | "TWD" => (code, 0),
            _ => (code, 2),
        }));
        let habits = HABITS.iter().filter(|(habit, _)| habit.is_match(&row.text));
        signs.extend(habits.map(|(habit, weight)| (habit.as_str(), *weight)));
    }
    let towards = |side: i32| signs.iter().map(|(_, weight)| (side * weight).max(0)).sum();
    (towards(1), towards(-1))
}
