//! The filters that a query states itself: a time, an arrival, an amount, a type of file.

use std::ops::Range;

use dz_index::{Days, Filter};
use dz_types::{Cause, Money, Result, currency_code};
use jiff::civil::Date;

use super::time_words;

/// With one of these, time words are about when a file came.
const ARRIVING: &str = "added arrived downloaded saved descargado gedownload heruntergeladen scaricato téléchargé téléchargée";
/// With one of these, a bare number after "over" is money.
const ABOUT_MONEY: &str = "amount bill cost expense facture factura invoice order paid payment purchase quittung receipt rechnung rechnungen refund spent ticket total";
const AT_LEAST: [&str; 11] = [
    "more than",
    "greater than",
    "at least",
    "mehr als",
    "plus de",
    "más de",
    "over",
    "above",
    "über",
    ">",
    ">=",
];
const AT_MOST: [&str; 12] = [
    "less than",
    "cheaper than",
    "at most",
    "up to",
    "weniger als",
    "moins de",
    "menos de",
    "under",
    "below",
    "unter",
    "<",
    "<=",
];
const CURRENCY_NAMES: [(&str, Option<&str>); 5] = [
    ("dollar", None),
    ("buck", None),
    ("euro", Some("EUR")),
    ("pound", Some("GBP")),
    ("yen", Some("JPY")),
];

/// The names of a type, and its endings.
const TYPES: [(&str, &str); 9] = [
    ("excel xls xlsx", "xls xlsx xlsm xlsb"),
    ("word doc docx", "doc docx docm"),
    ("powerpoint ppt pptx", "ppt pptx"),
    ("jpg jpeg", "jpg jpeg jpe jfif"),
    ("tif tiff", "tif tiff"),
    ("markdown md", "md markdown"),
    ("heic heif", "heic heif"),
    ("htm html", "htm html"),
    ("eml", "eml emlx"),
];
/// Endings that a query may name by themselves. `--type` takes any.
const PLAIN_TYPES: &str =
    "7z csv dmg epub exe gif ics json mov mp3 mp4 odp ods odt pdf png rtf svg txt webp zip";
/// These mean other things too, so they are a type only before "file" or the like, or at the end.
const AMBIGUOUS_TYPES: &str = "doc html json markdown md word zip";
const AFTER_A_TYPE: &str = "archive deck doc document file sheet spreadsheet workbook";

/// A filter that was taken from the words of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnFilter {
    /// Those words.
    pub words: String,
    /// What they were taken for.
    pub meaning: String,
    /// False if it has no file in common with a filter that was given outright, which then wins.
    pub is_applied: bool,
    /// The query as it would be without them.
    pub rest: String,
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed == word || word.strip_suffix('s') == Some(listed))
}

/// The endings of a type such as `excel` or `.pdf`.
pub(super) fn endings_of(name: &str) -> Result<Vec<String>> {
    let name = name.trim().trim_start_matches('.').to_lowercase();
    if name.is_empty() || !name.chars().all(char::is_alphanumeric) {
        return Err(
            Cause::Invalid.error("a type is an ending such as pdf, or excel, word or powerpoint")
        );
    }
    let known = TYPES.iter().find(|(names, _)| lists(names, &name));
    let plain = PLAIN_TYPES.split(' ').find(|ending| lists(ending, &name));
    let endings = known
        .map(|(_, endings)| *endings)
        .or(plain)
        .unwrap_or(&name);
    Ok(endings.split(' ').map(String::from).collect())
}

/// Such as "over 500".
struct Comparison {
    places: Range<usize>,
    least: Option<Money>,
    most: Option<Money>,
    /// Whether it names money.
    has_unit: bool,
}

/// Takes a query apart.
struct Reading<'a> {
    typed: Vec<&'a str>,
    /// In lower case, and empty where a filter has taken the word.
    plain: Vec<String>,
    filter: &'a mut Filter,
    found: Vec<OwnFilter>,
}

/// Narrows `filter` by what `query` states, and gives the words that are left.
pub(super) fn take(query: &str, filter: &mut Filter, today: Date) -> (String, Vec<OwnFilter>) {
    let typed: Vec<_> = query.split_whitespace().collect();
    let plain = typed
        .iter()
        .map(|word| word.trim_end_matches([',', '.', '?', '!']).to_lowercase())
        .collect();
    let mut reading = Reading {
        typed,
        plain,
        filter,
        found: Vec::new(),
    };
    let unspaced_rest = reading.time(query, today);
    reading.types();
    reading.amount();
    let rest = reading
        .typed
        .iter()
        .zip(&reading.plain)
        .filter(|(_, plain)| !plain.is_empty());
    let rest =
        unspaced_rest.unwrap_or_else(|| Vec::from_iter(rest.map(|(typed, _)| *typed)).join(" "));
    (rest, reading.found)
}

impl Reading<'_> {
    fn word(&self, at: usize) -> &str {
        self.plain.get(at).map_or("", String::as_str)
    }

    fn claim(&mut self, places: &[usize], meaning: String, is_applied: bool) {
        let joined = |is_own| {
            let words = self
                .typed
                .iter()
                .enumerate()
                .filter(|(at, _)| places.contains(at) == is_own);
            Vec::from_iter(words.map(|(_, word)| *word)).join(" ")
        };
        self.found.push(OwnFilter {
            words: joined(true),
            rest: joined(false),
            meaning,
            is_applied,
        });
        places.iter().for_each(|at| self.plain[*at].clear());
    }

    /// Gives the rest of the query if the time words are not set off by spaces.
    fn time(&mut self, query: &str, today: Date) -> Option<String> {
        let time = time_words::find(query, today)?;
        let own: Vec<_> = time.words.split(' ').collect();
        let start = self.typed.windows(own.len()).position(|words| words == own);
        let verb = (0..self.plain.len()).find(|at| lists(ARRIVING, self.word(*at)));
        let days = Days {
            first: time.after,
            last: time.before,
        };
        let ends = [("from", days.first), ("until", days.last)];
        let ends = Vec::from_iter(
            ends.iter()
                .filter_map(|(word, day)| Some(format!("{word} {}", (*day)?))),
        )
        .join(" ");
        let (meaning, is_applied) = match (verb, days.first.filter(|_| time.is_any_year)) {
            (Some(_), _) => {
                self.filter.arrived = days;
                (format!("arrived {ends}"), true)
            }
            (None, Some(day)) => {
                self.filter.month = Some(day.month());
                (
                    format!("the latest {} that has a match", day.strftime("%B")),
                    true,
                )
            }
            (None, None) => {
                let shared = self.filter.dated.shared_with(days);
                self.filter.dated = shared.unwrap_or(self.filter.dated);
                (ends, shared.is_some())
            }
        };
        let Some(start) = start else {
            self.found.push(OwnFilter {
                words: time.words,
                meaning,
                is_applied,
                rest: time.rest.clone(),
            });
            return Some(time.rest);
        };
        self.claim(
            &Vec::from_iter((start..start + own.len()).chain(verb)),
            meaning,
            is_applied,
        );
        None
    }

    fn types(&mut self) {
        let chosen = self.filter.endings.clone();
        let mut own = Vec::new();
        for at in 0..self.plain.len() {
            let name = self.word(at).trim_start_matches('.');
            let has_noun = lists(AFTER_A_TYPE, self.word(at + 1));
            let is_known =
                lists(PLAIN_TYPES, name) || TYPES.iter().any(|(names, _)| lists(names, name));
            // "Docs" and a lone "word" are any documents, and any word.
            let is_clear = !lists(AMBIGUOUS_TYPES, name)
                || has_noun
                || self.word(at + 1).is_empty() && !lists("doc word", name);
            let Some(mut endings) = endings_of(name).ok().filter(|_| is_known && is_clear) else {
                continue;
            };
            let meaning = format!("ending in .{}", endings.join(", ."));
            endings.retain(|ending| chosen.is_empty() || chosen.contains(ending));
            self.claim(
                &Vec::from_iter(at..=at + usize::from(has_noun)),
                meaning,
                !endings.is_empty(),
            );
            own.extend(endings);
        }
        if !own.is_empty() {
            self.filter.endings = own;
        }
    }

    fn amount(&mut self) {
        for at in 0..self.plain.len() {
            let Some(Comparison {
                places,
                least,
                most,
                has_unit,
            }) = self.comparison_at(at)
            else {
                continue;
            };
            let mut others = self
                .plain
                .iter()
                .enumerate()
                .filter(|(other, word)| !places.contains(other) && !word.is_empty());
            if !(has_unit
                || others.clone().next().is_none()
                || others.any(|(_, word)| lists(ABOUT_MONEY, word)))
            {
                continue;
            }
            let shown = |word: &str, bound: &Option<Money>| {
                let bound = bound.as_ref()?;
                Some(
                    format!("{word} {bound} {}", bound.currency().unwrap_or_default())
                        .trim_end()
                        .to_owned(),
                )
            };
            let meaning = Vec::from_iter(
                shown("at least", &least)
                    .into_iter()
                    .chain(shown("at most", &most)),
            )
            .join(" and ");
            let least = least
                .into_iter()
                .chain(self.filter.least.clone())
                .max_by_key(Money::amount);
            let most = most
                .into_iter()
                .chain(self.filter.most.clone())
                .min_by_key(Money::amount);
            let is_applied = least
                .as_ref()
                .zip(most.as_ref())
                .is_none_or(|(least, most)| least.amount() <= most.amount());
            if is_applied {
                (self.filter.least, self.filter.most) = (least, most);
            }
            self.claim(
                &Vec::from_iter(places),
                format!("a total of {meaning}"),
                is_applied,
            );
        }
    }

    fn comparison_at(&self, at: usize) -> Option<Comparison> {
        let comparison = |end, least, most, has_unit| Comparison {
            places: at..end,
            least,
            most,
            has_unit,
        };
        if self.word(at) == "between" {
            let (least, middle, has_unit) = self.money_at(at + 1)?;
            let (most, end, also) = self
                .money_at(middle + 1)
                .filter(|_| self.word(middle) == "and")?;
            let least = least.in_currency(most.currency().map(String::from));
            return Some(comparison(end, Some(least), Some(most), has_unit || also));
        }
        let after = |phrases: &[&str]| {
            let phrase = phrases.iter().find(|phrase| {
                phrase
                    .split(' ')
                    .zip(at..)
                    .all(|(word, at)| word == self.word(at))
            })?;
            self.money_at(at + phrase.split(' ').count())
        };
        let at_least = after(&AT_LEAST)
            .map(|(bound, end, has_unit)| comparison(end, Some(bound), None, has_unit));
        at_least.or_else(|| {
            after(&AT_MOST)
                .map(|(bound, end, has_unit)| comparison(end, None, Some(bound), has_unit))
        })
    }

    /// The amount that starts `at` this word, the word after it, and whether it names money.
    fn money_at(&self, at: usize) -> Option<(Money, usize, bool)> {
        let unit = |at: usize| {
            let named = CURRENCY_NAMES
                .iter()
                .find(|(name, _)| lists(name, self.word(at)));
            // "All" and "try" are codes too, but not in lower case.
            let is_code = self.typed.get(at)?.to_uppercase() == self.typed[at]
                || lists("aud cad chf eur gbp jpy usd", self.word(at));
            named
                .map(|(_, code)| code.map(String::from))
                .or(currency_code(self.word(at))
                    .ok()
                    .filter(|_| is_code)
                    .map(Some))
        };
        let at = at + usize::from(unit(at).is_some());
        let named = unit(at + 1).or(unit(at - 1));
        let number = self.word(at);
        let amount = typed_bound(number).ok()?;
        let has_unit = named.is_some()
            || !number
                .chars()
                .all(|c| c.is_ascii_digit() || c == '.' || c == ',');
        let currency = amount.currency().map(String::from).or(named.flatten());
        Some((
            amount.in_currency(currency),
            at + 1 + usize::from(unit(at + 1).is_some()),
            has_unit,
        ))
    }
}

/// A bound for totals. `1,000` is a thousand, since nobody searches to a tenth of a cent.
pub(super) fn typed_bound(typed: &str) -> Result<Money> {
    Money::from_typed(typed, None)
        .or_else(|_| Ok(Money::from_typed(typed, Some("USD"))?.in_currency(None)))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::prelude::*;

    use super::*;

    const TODAY: Date = date(2026, 3, 11);

    fn read(query: &str, mut filter: Filter) -> String {
        let (rest, found) = take(query, &mut filter, TODAY);
        let shown =
            |it: &OwnFilter| format!("{}{}", if it.is_applied { "" } else { "not " }, it.meaning);
        Vec::from_iter(std::iter::once(rest).chain(found.iter().map(shown))).join("|")
    }

    #[test]
    fn a_query_states_its_own_filters() {
        for (query, expected) in [
            ("invoices over 500", "invoices|a total of at least 500.00"),
            ("hotel under €1,200", "hotel|a total of at most 1200.00 EUR"),
            (
                "between 10 and 20 euros for lunch",
                "for lunch|a total of at least 10.00 EUR and at most 20.00 EUR",
            ),
            (
                "Rechnungen über 1.000",
                "Rechnungen|a total of at least 1000.00",
            ),
            ("budget excel", "budget|ending in .xls, .xlsx, .xlsm, .xlsb"),
            ("word document", "|ending in .doc, .docx, .docm"),
            (
                "PDFs I downloaded yesterday",
                "I|arrived from 2026-03-10 until 2026-03-10|ending in .pdf",
            ),
            (
                "power bill from September",
                "power bill|the latest September that has a match",
            ),
            ("先月の請求書", "請求書|from 2026-02-01 until 2026-02-28"),
        ] {
            assert_eq!(read(query, Filter::default()), expected);
        }
    }

    #[test]
    fn words_that_only_look_like_filters_are_left_alone() {
        for query in [
            "flow over 30 degree wedges",
            "zip code list",
            "report.pdf",
            "tax docs",
            "children under 12",
            "the last word",
        ] {
            assert_eq!(read(query, Filter::default()), query);
        }
    }

    #[test]
    fn a_chosen_filter_is_narrowed_or_else_wins() {
        let mut chosen = Filter::default();
        chosen.dated = Days {
            first: Some(date(2026, 1, 1)),
            last: Some(date(2026, 12, 31)),
        };
        let mut filter = chosen.clone();
        take("receipt from March 2026", &mut filter, TODAY);
        assert_eq!(
            (filter.dated.first, filter.dated.last),
            (Some(date(2026, 3, 1)), Some(date(2026, 3, 31)))
        );
        assert_eq!(read("tax before 2020", chosen), "tax|not until 2019-12-31");
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn the_rest_never_gains_words(query in "((over|between|and|EUR|€?[0-9.,]{1,6}|pdf|word|file|saved|today|in|may|\\PC{1,4}) ){0,7}") {
            prop_assert!(take(&query, &mut Filter::default(), TODAY).0.len() <= query.len());
        }
    }
}
