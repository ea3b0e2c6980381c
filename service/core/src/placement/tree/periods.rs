//! Folders that stand for a year, a quarter, a month or a day.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use dz_types::name::fold;
use jiff::civil::Date;

use super::stems::Case;

const YEARS: std::ops::RangeInclusive<i16> = 1950..=2099;
const MONTHS: [&str; 7] = [
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
];

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Year,
    Quarter,
    /// In at least so many digits.
    Month(usize),
    Day(usize),
    /// As it is spelt.
    MonthName(String),
}

#[derive(Clone, Debug)]
enum Level {
    Named(OsString),
    Dated(Vec<Piece>),
}

/// The days that a folder is for. What it does not say is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Period {
    pub(super) year: Option<i16>,
    quarter: Option<i8>,
    month: Option<i8>,
    day: Option<i8>,
}

impl Period {
    pub(super) fn is_dated(self) -> bool {
        self.year.is_some()
    }

    pub(super) fn contains(self, date: Date) -> bool {
        self.year.is_none_or(|year| year == date.year())
            && self.quarter.is_none_or(|it| it == quarter_of(date))
            && self.month.is_none_or(|month| month == date.month())
            && self.day.is_none_or(|day| day == date.day())
    }

    /// Greater for a shorter one.
    pub(super) fn fineness(self) -> u8 {
        let parts = [
            self.is_dated(),
            self.quarter.is_some(),
            self.month.is_some(),
            self.day.is_some(),
        ];
        (1..)
            .zip(parts)
            .filter(|(_, is_there)| *is_there)
            .last()
            .map_or(0, |(it, _)| it)
    }
}

/// A folder's path, with its dated levels told from the others.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    levels: Vec<Level>,
    pub(super) period: Period,
}

impl Layout {
    pub(super) fn of(path: &Path) -> Self {
        let mut period = Period::default();
        let levels =
            path.iter().map(
                |name| match name.to_str().and_then(|name| dated(name, period)) {
                    Some((pieces, narrowed)) => {
                        period = narrowed;
                        Level::Dated(pieces)
                    }
                    None => Level::Named(name.into()),
                },
            );
        Self {
            levels: levels.collect(),
            period,
        }
    }

    /// What its names say beside their dates: `Taxes 2025/03/Receipts` gives `Taxes` and `Receipts`.
    pub(super) fn topic(&self) -> Vec<String> {
        let words = self.levels.iter().map(|level| match level {
            Level::Named(name) => name.to_string_lossy().into(),
            Level::Dated(pieces) => label(pieces),
        });
        words.filter(|name| !name.is_empty()).collect()
    }

    /// Whether a dated level has words too, as the name of a product or an event may.
    pub(super) fn has_label(&self) -> bool {
        (self.levels.iter()).any(|level| matches!(level, Level::Dated(it) if !label(it).is_empty()))
    }

    /// The months that it names.
    pub(super) fn month_names(&self) -> impl Iterator<Item = &str> {
        let pieces = self.levels.iter().flat_map(|level| match level {
            Level::Named(_) => &[][..],
            Level::Dated(pieces) => pieces,
        });
        pieces.filter_map(|piece| match piece {
            Piece::MonthName(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The same path for `date`. The months are named as those that are `known`.
    pub(super) fn for_date(&self, date: Date, known: &[&str]) -> PathBuf {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Year => date.year().to_string(),
            Piece::Quarter => quarter_of(date).to_string(),
            Piece::Month(width) => format!("{:0width$}", date.month()),
            Piece::Day(width) => format!("{:0width$}", date.day()),
            Piece::MonthName(model) => Case::of(model).apply(month_name(date.month(), known)),
        };
        let names = self.levels.iter().map(|level| match level {
            Level::Named(name) => name.clone(),
            Level::Dated(pieces) => pieces.iter().map(spell).collect::<String>().into(),
        });
        names.collect()
    }
}

fn quarter_of(date: Date) -> i8 {
    (date.month() + 2) / 3
}

/// The pieces of `name` if it narrows the `period` of the folders above, and what that then is.
fn dated(name: &str, above: Period) -> Option<(Vec<Piece>, Period)> {
    let letters: Vec<_> = name.chars().collect();
    let class = |c: &char| (c.is_ascii_digit(), c.is_alphabetic());
    let runs: Vec<String> = (letters.chunk_by(|a, b| class(a) == class(b)))
        .map(String::from_iter)
        .collect();
    let year_in = |run: &str| {
        run.get(..4)?
            .parse()
            .ok()
            .filter(|year| YEARS.contains(year) && [4, 6, 8].contains(&run.len()))
    };
    let mut period = above;
    if let Some(year) = runs.iter().find_map(|run| year_in(run)) {
        period.year = above
            .year
            .is_none_or(|known| known == year)
            .then_some(Some(year))?;
    }
    period.year?;

    let (mut pieces, mut has_month) = (Vec::new(), false);
    for (at, run) in runs.iter().enumerate() {
        let mut numbers = vec![run.as_str()];
        if !run.starts_with(|c: char| c.is_ascii_digit()) {
            let month = month_in(run).filter(|it| period.month.is_none_or(|known| known == *it));
            period.month = period.month.or(month);
            pieces.push(month.map_or(Piece::Text(run.clone()), |_| Piece::MonthName(run.clone())));
            continue;
        } else if year_in(run).is_some() && !pieces.contains(&Piece::Year) {
            pieces.push(Piece::Year);
            numbers = (4..run.len())
                .step_by(2)
                .map(|start| &run[start..start + 2])
                .collect();
        }
        for digits in numbers {
            let number: i8 = digits.parse().ok().filter(|_| digits.len() <= 2)?;
            let is_day = has_month
                || above.month.is_some() && period.year.is_some() && !pieces.contains(&Piece::Year);
            if at > 0 && runs[at - 1].eq_ignore_ascii_case("q") && (1..=4).contains(&number) {
                period.quarter = Some(number);
                pieces.push(Piece::Quarter);
            } else if is_day && period.day.is_none() && (1..=31).contains(&number) {
                period.day = Some(number);
                pieces.push(Piece::Day(digits.len()));
            } else if !is_day && (1..=12).contains(&number) {
                (period.month, has_month) = (Some(number), true);
                pieces.push(Piece::Month(digits.len()));
            } else {
                return None;
            }
        }
    }
    // Words beside a month or a day name an event.
    let is_event = !label(&pieces).is_empty() && period.fineness() > above.fineness().max(2);
    (period != above && !is_event).then_some((pieces, period))
}

/// The words of a dated level, less the marks of its units.
fn label(pieces: &[Piece]) -> String {
    let words = pieces.iter().filter_map(|piece| match piece {
        Piece::Text(text) if text.chars().count() > 1 && text.contains(char::is_alphabetic) => {
            Some(text.as_str())
        }
        _ => None,
    });
    Vec::from_iter(words).join(" ")
}

/// The months of each language, whole and then cut to three letters.
fn calendars() -> impl Iterator<Item = Vec<&'static str>> {
    [usize::MAX, 3].into_iter().flat_map(|length| {
        let cut = move |name: &'static str| {
            name.char_indices()
                .nth(length)
                .map_or(name, |(end, _)| &name[..end])
        };
        MONTHS.map(|months| months.split(' ').map(cut).collect())
    })
}

fn month_in(word: &str) -> Option<i8> {
    let word = fold(word);
    let position = calendars().find_map(|names| names.iter().position(|name| fold(name) == word));
    position.map(|at| at as i8 + 1)
}

fn month_name(month: i8, known: &[&str]) -> &'static str {
    let agreeing = |names: &Vec<&str>| {
        let is_its = |word: &&&str| names.iter().any(|name| fold(name) == fold(word));
        known.iter().filter(is_its).count()
    };
    let calendar = calendars().min_by_key(|names| std::cmp::Reverse(agreeing(names)));
    calendar.unwrap_or_default()[month as usize - 1]
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_next_folder_is_spelt_like_the_last() {
        for (last, next, topic) in [
            ("Home/Power/2025", "Home/Power/2026", "Home/Power"),
            ("2018/de/cafe", "2026/de/cafe", "de/cafe"),
            (
                "Taxes 2024/Receipts",
                "Taxes 2026/Receipts",
                "Taxes/Receipts",
            ),
            ("Bank/2025/11", "Bank/2026/03", "Bank"),
            ("Bank/2025/2025-11", "Bank/2026/2026-03", "Bank"),
            ("Bank/202511", "Bank/202603", "Bank"),
            ("Bank/11.2025", "Bank/03.2026", "Bank"),
            ("2025/11 November", "2026/03 March", ""),
            ("2025/Dezember", "2026/März", ""),
            ("Bills/OCT 2025", "Bills/MAR 2026", "Bills"),
            ("VAT/2025-Q4", "VAT/2026-Q1", "VAT"),
            ("Scans/2025/11/30", "Scans/2026/03/09", "Scans"),
            ("写真/2025年11月", "写真/2026年03月", "写真"),
            (
                "Photos/2025-08-14 Rome",
                "Photos/2025-08-14 Rome",
                "Photos/2025-08-14 Rome",
            ),
            ("2025/01 Bank", "2026/01 Bank", "01 Bank"),
            ("Family/May", "Family/May", "Family/May"),
            ("School/2024-25", "School/2024-25", "School/2024-25"),
            ("Forms/1099", "Forms/1099", "Forms/1099"),
        ] {
            let layout = Layout::of(last.as_ref());
            let known: Vec<_> = layout.month_names().collect();
            assert_eq!(layout.for_date(date(2026, 3, 9), &known), Path::new(next));
            assert_eq!(layout.topic().join("/"), topic);
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn only_dated_levels_change_and_no_level_is_added(
            path in "((20[0-9]{2}|[0-9]{1,2}|Q[1-4]|may|Mär|é|x)[-_ ]?){1,3}(/((20[0-9]{2}|[0-9]{1,2}|Q[1-4]|may|x)[-_ ]?){1,3}){0,2}"
        ) {
            let (layout, day) = (Layout::of(path.as_ref()), date(2026, 11, 11));
            let next = layout.for_date(day, &[]);
            prop_assert_eq!(next.iter().count(), Path::new(&path).iter().count());
            prop_assert!(layout.period.is_dated() || next == Path::new(&path));
        }
    }
}
