//! Turns the time words of a query, such as "from last year", into a range of days.
//!
//! A bare year or month is left alone: in "tax guide 2024" or "March on Washington" it says what
//! the file is about, not when it is from.

use jiff::{Span, ToSpan, civil::Date};

use super::period::Period;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Phrases of other languages, each with its English.
const TRANSLATIONS: &[(&str, &[&str])] = &[
    (
        "last year",
        &[
            "letztes jahr",
            "letzten jahr",
            "letztem jahr",
            "l'année dernière",
            "l'an dernier",
            "año pasado",
            "l'anno scorso",
            "dell'anno scorso",
            "vorig jaar",
            "ano passado",
            "작년",
            "지난해",
            "去年",
            "昨年",
        ],
    ),
    (
        "this year",
        &[
            "dieses jahr",
            "diesem jahr",
            "cette année",
            "este año",
            "quest'anno",
            "dit jaar",
            "este ano",
            "올해",
            "今年",
        ],
    ),
    (
        "last month",
        &[
            "letzten monat",
            "letztem monat",
            "mois dernier",
            "mes pasado",
            "mese scorso",
            "vorige maand",
            "mês passado",
            "지난달",
            "先月",
            "上个月",
        ],
    ),
    (
        "this month",
        &[
            "diesen monat",
            "diesem monat",
            "ce mois-ci",
            "este mes",
            "questo mese",
            "deze maand",
            "este mês",
            "이번 달",
            "今月",
            "这个月",
        ],
    ),
    (
        "last week",
        &[
            "letzte woche",
            "letzter woche",
            "semaine dernière",
            "semana pasada",
            "settimana scorsa",
            "vorige week",
            "semana passada",
            "지난주",
            "先週",
            "上周",
        ],
    ),
    (
        "yesterday",
        &[
            "gestern", "d'hier", "ayer", "ieri", "gisteren", "ontem", "어제", "昨日", "昨天",
        ],
    ),
];

/// The time words of a query.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TimeWords {
    pub(crate) words: String,
    pub(crate) after: Option<Date>,
    pub(crate) before: Option<Date>,
    /// Whether they name a month and no year.
    pub(crate) is_any_year: bool,
    /// The query without them.
    pub(crate) rest: String,
}

pub(crate) fn find(query: &str, today: Date) -> Option<TimeWords> {
    let typed: Vec<_> = query.split_whitespace().collect();
    let plain = |word: &&str| {
        word.trim_matches([',', '.', '?', '!'])
            .trim_end_matches("'s")
            .replace('’', "'")
            .to_lowercase()
    };
    let words: Vec<_> = typed.iter().map(plain).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    (0..words.len())
        .find_map(|start| {
            // The longest reading wins: "in march 2024" over "in march".
            (start + 1..=words.len().min(start + 5))
                .rev()
                .find_map(|end| {
                    let (after, before) = range(&words[start..end], today)?;
                    let rest = [&typed[..start], &typed[end..]].concat().join(" ");
                    Some(TimeWords {
                        words: typed[start..end].join(" "),
                        is_any_year: matches!(words[start..end], [first, name] if first != "last" && month(name).is_some() && after.is_some() && before.is_some()),
                        after,
                        before,
                        rest,
                    })
                })
        })
        .or_else(|| unspaced(query, today))
}

/// Chinese and Japanese put no space after the word.
fn unspaced(query: &str, today: Date) -> Option<TimeWords> {
    let phrases = TRANSLATIONS.iter().flat_map(|(_, phrases)| phrases.iter());
    phrases
        .filter(|phrase| phrase.starts_with(|c| c >= '\u{4E00}'))
        .find_map(|phrase| {
            let rest = query
                .trim()
                .strip_prefix(phrase)?
                .trim_start_matches(['の', '的', '의', ' '])
                .into();
            let (after, before) = range(&[phrase], today)?;
            Some(TimeWords {
                words: (*phrase).into(),
                is_any_year: false,
                after,
                before,
                rest,
            })
        })
}

fn range(words: &[&str], today: Date) -> Option<(Option<Date>, Option<Date>)> {
    let any = |words| relative(words, today).or_else(|| named(words, today));
    let whole = |period: Period| (Some(period.first), Some(period.last));
    match words {
        ["since", rest @ ..] => Some((Some(any(rest)?.first), None)),
        ["after", rest @ ..] => Some((Some(any(rest)?.last.tomorrow().ok()?), None)),
        ["before", rest @ ..] => Some((None, Some(any(rest)?.first.yesterday().ok()?))),
        ["until", rest @ ..] => Some((None, Some(any(rest)?.last))),
        [
            "from" | "in" | "during" | "dated" | "vom" | "von" | "aus",
            rest @ ..,
        ] => any(rest).map(whole),
        ["of" | "for" | "de" | "du" | "del" | "van" | "do", rest @ ..] => {
            relative(rest, today).map(whole)
        }
        _ => relative(words, today).map(whole),
    }
}

/// A period counted from today.
fn relative(words: &[&str], today: Date) -> Option<Period> {
    let back = |unit: &str, count: i16| today.checked_sub(span(unit, count)?).ok();
    match words {
        ["today"] => around(today, "day"),
        ["yesterday"] => around(back("day", 1)?, "day"),
        ["this", unit] => around(today, unit),
        ["last", name] if month(name).is_some() => latest(month(name)?, back("month", 1)?),
        ["last", unit] if *unit != "day" => around(back(unit, 1)?, unit),
        ["the", "last" | "past", unit] | ["past", unit] if *unit != "day" => {
            Some(Period::days(back(unit, 1)?, today))
        }
        ["the", "last" | "past", count, unit] | ["last" | "past", count, unit] => {
            Some(Period::days(back(unit, number(count)?)?, today))
        }
        [count, unit, "ago"] => around(back(unit, number(count)?)?, unit),
        _ => {
            let phrase = words.join(" ");
            let (english, _) = TRANSLATIONS
                .iter()
                .find(|(_, phrases)| phrases.contains(&phrase.as_str()))?;
            relative(&english.split(' ').collect::<Vec<_>>(), today)
        }
    }
}

/// A period given by its month or year.
fn named(words: &[&str], today: Date) -> Option<Period> {
    let dated = |text: &str| {
        text.parse::<Period>()
            .ok()
            .filter(|period| (1970..=today.year() + 5).contains(&period.first.year()))
    };
    match words {
        [one] => dated(one).or_else(|| latest(month(one)?, today)),
        [name, year @ ..] => {
            let year = if let [year] = year {
                dated(year)
            } else {
                relative(year, today)
            }?;
            let is_year = year == Period::year_of(year.first);
            Date::new(year.first.year(), month(name)?, 1)
                .ok()
                .filter(|_| is_year)
                .map(Period::month_of)
        }
        [] => None,
    }
}

fn around(day: Date, unit: &str) -> Option<Period> {
    match unit.trim_end_matches('s') {
        "day" => Some(Period::days(day, day)),
        "week" => {
            let monday = day
                .checked_sub(day.weekday().to_monday_zero_offset().days())
                .ok()?;
            Some(Period::days(monday, monday.checked_add(6.days()).ok()?))
        }
        "month" => Some(Period::month_of(day)),
        "year" => Some(Period::year_of(day)),
        _ => None,
    }
}

fn span(unit: &str, count: i16) -> Option<Span> {
    match unit.trim_end_matches('s') {
        "day" => Span::new().try_days(count).ok(),
        "week" => Span::new().try_weeks(count).ok(),
        "month" => Span::new().try_months(count).ok(),
        "year" => Span::new().try_years(count).ok(),
        _ => None,
    }
}

fn number(word: &str) -> Option<i16> {
    let spelt = ["one", "two", "three", "four", "five", "six"]
        .iter()
        .zip(1..)
        .find(|(name, _)| **name == word);
    spelt
        .map(|(_, number)| number)
        .or((word == "a").then_some(1))
        .or_else(|| word.parse().ok())
}

fn month(word: &str) -> Option<i8> {
    MONTHS
        .iter()
        .zip(1..)
        .find(|(name, _)| **name == word || name[..3] == *word)
        .map(|(_, month)| month)
}

/// The latest such month that has begun by `day`.
fn latest(month: i8, day: Date) -> Option<Period> {
    Date::new(day.year() - i16::from(month > day.month()), month, 1)
        .ok()
        .map(Period::month_of)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;

    const TODAY: Date = date(2026, 3, 11);

    fn read(query: &str) -> Option<String> {
        let day = |day: Option<Date>| day.map(|day| day.to_string()).unwrap_or_default();
        find(query, TODAY)
            .map(|found| format!("{}|{}..{}", found.rest, day(found.after), day(found.before)))
    }

    #[test]
    fn time_words_become_a_range() {
        for (query, expected) in [
            ("invoice from last year", "invoice|2025-01-01..2025-12-31"),
            (
                "Last month's power bill",
                "power bill|2026-02-01..2026-02-28",
            ),
            ("photos from last week", "photos|2026-03-02..2026-03-08"),
            ("receipt from June", "receipt|2025-06-01..2025-06-30"),
            (
                "receipt in March 2024 for paint",
                "receipt for paint|2024-03-01..2024-03-31",
            ),
            (
                "ticket from march last year",
                "ticket|2025-03-01..2025-03-31",
            ),
            ("scans in the last 3 days", "scans|2026-03-08..2026-03-11"),
            ("lease two years ago", "lease|2024-01-01..2024-12-31"),
            ("statements before 2020", "statements|..2019-12-31"),
            ("statements since 2024-06", "statements|2024-06-01.."),
            (
                "Rechnung vom letzten Jahr",
                "Rechnung|2025-01-01..2025-12-31",
            ),
            ("작년 영수증", "영수증|2025-01-01..2025-12-31"),
            ("先月の請求書", "請求書|2026-02-01..2026-02-28"),
            ("yesterday", "|2026-03-10..2026-03-10"),
        ] {
            assert_eq!(read(query).as_deref(), Some(expected), "{query}");
        }
    }

    #[test]
    fn words_that_only_look_like_time_are_left_alone() {
        for query in [
            "tax guide 2024",
            "March on Washington",
            "last will",
            "my last day at work",
            "flow in 1500 pipes",
            "INV-2024-77",
        ] {
            assert_eq!(read(query), None, "{query}");
        }
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn the_rest_never_gains_words(query in "((from|last|the|ago|years|may|-?[0-9]{1,6}|去年|\\PC{1,4}) ){0,6}") {
            if let Some(found) = find(&query, TODAY) {
                prop_assert!(found.rest.len() < query.len());
            }
        }
    }
}
