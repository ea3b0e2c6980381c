//! Signs of the country that a document comes from, each country named by its currency.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::lexicon::{self, COUNTRIES, Tag};
use super::{pattern::pattern, row::Row};

/// A US state and its ZIP code.
pub(super) const US_ADDRESS: &str = concat!(
    r"[A-Za-z][, ] ?(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY])",
    r"[.,]? ?[0-9]{5}(?:$|[- ,])"
);

/// The forms of postcodes, bank accounts and tax numbers.
static FORMS: LazyLock<[(&str, Regex); 7]> = LazyLock::new(|| {
    [
        ("USD", US_ADDRESS),
        (
            "CAD",
            r"(?-u:\b)[ABCEGHJ-NPRSTVXY][0-9][A-Z] ?[0-9][A-Z][0-9](?-u:\b)",
        ),
        (
            "AUD",
            r"(?-u:\b)(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? [0-9]{4}(?-u:\b)",
        ),
        (
            "SEK",
            r"(?-u:\b)SE[0-9]{2} ?[0-9]{4}|(?-u:\b)55[0-9]{4}-[0-9]{4}",
        ),
        ("NOK", r"(?-u:\b)NO ?[0-9]{2} ?[0-9]{4}"),
        ("DKK", r"(?-u:\b)DK ?[0-9]{2} ?[0-9]{4}"),
        ("ISK", r"(?-u:\b)IS[0-9]{2} ?[0-9]{4}"),
    ]
    .map(|(code, source)| (code, pattern(source)))
});

/// A calling code, or the end of a web address.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\+[0-9]{3}|\+[0-9]{2}|(?:@|www\.|://)[a-z0-9.-]+(\.[a-z]{2})(?:$|[^a-z.])")
});

/// Each different sign in `rows`, after the currency of its country.
pub(crate) fn signs(rows: &[Row]) -> BTreeSet<(&'static str, &'static str)> {
    let mut found = BTreeSet::new();
    for row in rows {
        found.extend(row.marks.iter().filter_map(|mark| match mark.tag {
            Tag::Region(code) => Some((code, mark.phrase)),
            _ => None,
        }));
        found.extend(
            FORMS
                .iter()
                .filter(|(_, form)| form.is_match(&row.text))
                .map(|(code, _)| (*code, "")),
        );
        for parts in PREFIX.captures_iter(&row.text) {
            let printed = parts.get(1).unwrap_or(parts.get_match()).as_str();
            let known = lexicon::entries(COUNTRIES).find(|(_, sign)| printed.starts_with(sign));
            found
                .extend(known.and_then(|(heading, sign)| Some((heading.split(' ').nth(1)?, sign))));
        }
    }
    found
}

/// The currencies that are written with `sign`, which may be one letter case of several.
pub(crate) fn sharing(sign: &str) -> Vec<&'static str> {
    let sign = sign.trim_end_matches('.').to_lowercase();
    let mut codes: Vec<_> = lexicon::lines(COUNTRIES)
        .filter(|(heading, _)| heading.split(' ').skip(2).any(|its| its == sign))
        .filter_map(|(heading, _)| heading.split(' ').nth(1))
        .collect();
    codes.dedup();
    codes
}
