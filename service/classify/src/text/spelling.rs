//! The ways in which a date is written: numeric, with a month's name, and CJK.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use jiff::civil::Date;
use regex::{Captures, Regex};

use super::lexicon::{self, Order, fold};
use super::pattern::pattern;

/// A date as printed.
#[derive(Clone, Debug)]
pub(crate) struct Spelt {
    pub(crate) span: Range<usize>,
    pub(crate) form: Form,
    /// Each order in which it is a real date, the most usual first. Never empty.
    pub(crate) readings: Vec<(Order, Date)>,
}

/// How a date is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// With a full year first, so that the order is fixed.
    YearFirst,
    /// Eight digits, year first, which only a label tells from a serial number.
    Compact,
    /// With the month's name.
    Written,
    /// Three numbers between full stops.
    Dotted,
    /// Three numbers between slashes or hyphens.
    Numeric,
}

impl Spelt {
    pub(crate) fn read(&self, order: Order) -> Option<Date> {
        self.readings
            .iter()
            .find(|(its, _)| *its == order)
            .map(|&(_, date)| date)
    }

    /// Drops the readings after `latest`, unless there is no other.
    pub(crate) fn not_after(mut self, latest: Date) -> Self {
        if self.readings.iter().any(|(_, date)| *date <= latest) {
            self.readings.retain(|(_, date)| *date <= latest);
        }
        self
    }

    /// The date, if it needs no evidence from elsewhere. A short year first is only a last resort.
    pub(crate) fn certain(&self) -> Option<Date> {
        match (self.read(Order::Day), self.read(Order::Month)) {
            (Some(day), Some(month)) => (day == month || self.form == Form::Dotted).then_some(day),
            _ => Some(self.readings[0].1),
        }
    }
}

static MONTHS: LazyLock<HashMap<String, i8>> = LazyLock::new(|| {
    lexicon::entries(include_str!("../../data/months.txt"))
        .filter_map(|(month, name)| Some((fold(name), month.parse().ok()?)))
        .collect()
});

/// The spellings, in order of precedence. Groups: `y`, `m` and `d`; `name` for a month's name;
/// `era`; `first` and `second` where the order is open; `from` and `from_name` for the start of a
/// range that shares its end's year.
static SPELLINGS: LazyLock<Vec<(Form, Order, Regex)>> = LazyLock::new(|| {
    let (n, word, nth) = (
        "[0-9]{1,2}",
        "[A-Za-zÀ-žа-я]{3,12}",
        "(?:st|nd|rd|th|ST|ND|RD|TH|er|o)?",
    );
    let (year, to) = (
        "[0-9]{4}|[0-9]{2}",
        " ?(?:[-–—~]|to|through|bis|au|al|t/m|tot) ?",
    );
    [
        (Form::YearFirst, Order::Year, format!("(?:(?<era>令和|平成|民國|民国) ?)?(?<y>[0-9]{{1,4}}|元) *[年년] *(?<m>{n}) *[月월] *(?<d>{n}) *[日일号]?")),
        (Form::YearFirst, Order::Year, format!("(?<y>[0-9]{{4}}) ?[-/.] ?(?<m>{n}) ?[-/.] ?(?<d>{n})")),
        (Form::YearFirst, Order::Year, format!(r"(?<era>令和|民國|(?-u:\b)R) ?(?<y>[0-9]{{1,3}})[./](?<m>{n})[./](?<d>{n})")),
        (Form::YearFirst, Order::Year, "(?<y>1[01][0-9])[./](?<m>[01][0-9])[./](?<d>[0-3][0-9])".to_owned()),
        (Form::Compact, Order::Year, "(?<y>20[0-9]{2})(?<m>[01][0-9])(?<d>[0-3][0-9])".to_owned()),
        (Form::Written, Order::Day, format!("(?<d>{n}) [Tt]háng (?<m>{n}),? (?:[Nn]ăm )?(?<y>[0-9]{{4}})")),
        (Form::Written, Order::Month, format!("(?<name>{word}) ?(?<d>{n}) ?['’](?<y>[0-9]{{2}})")),
        (Form::Written, Order::Year, format!("(?<y>[0-9]{{4}})[-/](?<name>{word})[-/](?<d>{n})")),
        (Form::Dotted, Order::Day, format!(r"(?<first>{n})\. ?(?<second>{n})\. ?(?<y>{year})")),
        (Form::Numeric, Order::Day, format!("(?<first>{n})(?: ?/ ?|-)(?<second>{n})(?: ?/ ?|-)(?<y>{year})")),
        (Form::Written, Order::Month, format!(r"(?:(?<from_name>{word})\.? (?<from>{n}){to})?(?<name>{word})[ ./-]{{0,2}}(?<d>{n}){nth}[ ,/-]{{1,3}}(?<y>[0-9]{{4}})")),
        (Form::Written, Order::Month, format!(r"(?<name>{word})\.? (?<from>{n}){to}(?<d>{n}),? (?<y>[0-9]{{4}})")),
        (Form::Written, Order::Day, format!(r"(?:(?<from>{n})\.?(?: (?<from_name>{word}))?{to})?(?<d>{n}){nth}[ ./-]{{0,2}}(?:de |of )?(?<name>{word})[.,]?[ /-]?'?(?:del? )?(?<y>{year})")),
    ]
    .into_iter()
    .map(|(form, order, source)| (form, order, pattern(&source)))
    .collect()
});

/// The dates in a row, from left to right.
pub(crate) fn find(text: &str) -> Vec<Spelt> {
    let mut found: Vec<Spelt> = Vec::new();
    if text.bytes().filter(u8::is_ascii_digit).count() < 3 {
        return found;
    }
    for (form, order, spelling) in SPELLINGS.iter() {
        let mut at = 0;
        while let Some(parts) = spelling.captures_at(text, at) {
            let span = parts.get_match().range();
            let free = found
                .iter()
                .all(|other| other.span.end <= span.start || span.end <= other.span.start);
            let dates = if free && stands_alone(text, &parts, *form) {
                read(&parts, *form, *order)
            } else {
                None
            };
            at = if dates.is_some() {
                span.end
            } else {
                text.ceil_char_boundary(span.start + 1)
            };
            found.extend(dates.into_iter().flatten());
        }
    }
    found.sort_by_key(|spelt| spelt.span.start);
    found
}

/// Whether the match is not a piece of a longer number, a code, a time or an amount.
fn stands_alone(text: &str, parts: &Captures, form: Form) -> bool {
    let span = parts.get_match().range();
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let digit = |c: char| c.is_ascii_digit();
    let joiners: &[char] = match form {
        Form::Dotted => &['.', ','],
        Form::Numeric | Form::YearFirst | Form::Compact => &['/', '.'],
        Form::Written => &[':'],
    };
    let continues_left = before
        .strip_suffix(joiners)
        .is_some_and(|rest| rest.ends_with(digit));
    let continues_right = after
        .strip_prefix(joiners)
        // A time may follow after any mark.
        .is_some_and(|rest| {
            rest.starts_with(digit)
                && (form == Form::Written || rest.as_bytes().get(2) != Some(&b':'))
        });
    let short_year = parts["y"].len() == 2 && form != Form::YearFirst;
    // OCR often drops the space between a date and its time.
    let glued_time = after.as_bytes().get(2) == Some(&b':') && !short_year;
    let in_code = short_year
        && (after
            .strip_prefix([':', ',', '.'])
            .is_some_and(|rest| rest.starts_with(digit))
            || (after.starts_with('-') && parts[0].contains('-')));
    let in_word = before.ends_with(|c: char| c.is_ascii_alphabetic())
        && parts[0].starts_with(|c: char| c.is_ascii_alphabetic());
    // Only Taiwan's own papers count its years.
    if parts["y"].len() == 3 && !text.contains(lexicon::is_cjk) {
        return false;
    }
    !(before.ends_with(digit) || continues_left || continues_right || in_code || in_word)
        && (!after.starts_with(digit) || glued_time)
}

/// The date of a match, after the start of its range if it has one.
fn read(parts: &Captures, form: Form, order: Order) -> Option<Vec<Spelt>> {
    let number = |group: &str| parts.name(group)?.as_str().parse::<i8>().ok();
    let month_named = |group: &str| MONTHS.get(&fold(parts.name(group)?.as_str())).copied();
    let span = parts.get_match().range();
    if let (Some(first), Some(second)) = (number("first"), number("second")) {
        let short = parts["y"].len() == 2;
        // `1.2.10` is a version, and `4.10.20` a section.
        if short && form == Form::Dotted && parts[0].len() < 8 {
            return None;
        }
        let year_first = if short {
            date(full_year(&parts["first"]), Some(second), number("y"))
        } else {
            None
        };
        let readings = [
            (
                Order::Day,
                date(full_year(&parts["y"]), Some(second), Some(first)),
            ),
            (
                Order::Month,
                date(full_year(&parts["y"]), Some(first), Some(second)),
            ),
            (Order::Year, year_first),
        ];
        let readings: Vec<_> = readings
            .into_iter()
            .filter_map(|(order, date)| Some((order, date?)))
            .collect();
        return (!readings.is_empty()).then(|| {
            vec![Spelt {
                span,
                form,
                readings,
            }]
        });
    }
    let year = match parts.name("era") {
        Some(era) => Some(year_before_era(era.as_str()) + parts["y"].parse().unwrap_or(1)),
        None => full_year(&parts["y"]),
    };
    let end = date(
        year,
        number("m").or_else(|| month_named("name")),
        number("d"),
    )?;
    let spelt = |span, date| Spelt {
        span,
        form,
        readings: vec![(order, date)],
    };
    let Some(from) = parts.name("from") else {
        return Some(vec![spelt(span, end)]);
    };
    let month = if parts.name("from_name").is_some() {
        month_named("from_name")?
    } else {
        end.month()
    };
    let start = date(
        Some(end.year() - i16::from(month > end.month())),
        Some(month),
        number("from"),
    )?;
    (start <= end).then(|| {
        vec![
            spelt(span.start..from.end(), start),
            spelt(from.end()..span.end, end),
        ]
    })
}

fn year_before_era(era: &str) -> i16 {
    match era {
        "令和" | "R" => 2018,
        "平成" => 1988,
        _ => 1911,
    }
}

/// A year of four digits, of two from 1970 to 2049, or as Taiwan and Thailand count.
fn full_year(digits: &str) -> Option<i16> {
    match (digits.len(), digits.parse().ok()?) {
        (2, year @ 0..50) => Some(2000 + year),
        (2, year @ 70..) => Some(1900 + year),
        (3, year @ 100..140) => Some(1911 + year),
        (4, year @ 1900..2100) => Some(year),
        (4, year @ 2540..2600) => Some(year - 543),
        _ => None,
    }
}

fn date(year: Option<i16>, month: Option<i8>, day: Option<i8>) -> Option<Date> {
    Date::new(year?, month?, day?).ok()
}
