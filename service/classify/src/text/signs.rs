//! The signs and codes of currencies.

use std::{collections::HashMap, sync::LazyLock};

use dz_types::Money;
use regex::Regex;

use super::lexicon::{self, is_cjk};
use super::{pattern::pattern, row::Row};

/// Codes and their signs, longest sign first so that `R$` is not taken for `$`.
static SIGNS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let listed = lexicon::entries(include_str!("../../data/currencies.txt"));
    let mut signs: Vec<_> = listed
        .map(|(code, sign)| (if code == "codes" { sign } else { code }, sign))
        .collect();
    signs.sort_by_key(|(_, sign)| usize::MAX - sign.len());
    signs
});

static CODES: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| SIGNS.iter().map(|&(code, sign)| (sign, code)).collect());

static BAHRAINI: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"BH?D[ ):]*[0-9,]+\.[0-9]{3}|\.[0-9]{3} ?BH?D"));

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c)
}

/// The code and sign that `text` ends with.
pub(crate) fn ending(text: &str) -> Option<(&'static str, &'static str)> {
    let last = text.as_bytes().last();
    SIGNS
        .iter()
        .copied()
        .filter(|(_, sign)| sign.as_bytes().last() == last)
        .find(|(_, sign)| {
            text.strip_suffix(sign).is_some_and(|rest| {
                !(sign.starts_with(char::is_alphabetic)
                    && rest.ends_with(char::is_alphabetic)
                    && (sign.starts_with(is_cjk) || rest.ends_with(is_letter)))
            })
        })
}

/// The code and sign that `text` starts with.
pub(crate) fn starting(text: &str) -> Option<(&'static str, &'static str)> {
    let first = text.as_bytes().first();
    SIGNS
        .iter()
        .copied()
        .filter(|(_, sign)| sign.as_bytes().first() == first)
        .find(|(_, sign)| {
            text.strip_prefix(sign)
                .is_some_and(|rest| !(sign.ends_with(is_letter) && rest.starts_with(is_letter)))
        })
}

/// Each code and sign that stands as a word, or against a number, in `text`.
pub(crate) fn named_in(text: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    // Malaysian companies end in "BHD" too, so the dinar needs a figure beside it.
    let is_named = move |(code, _): &(&str, &str)| *code != "BHD" || BAHRAINI.is_match(text);
    text.split(|c: char| c.is_ascii_digit() || " ():,/-".contains(c))
        .filter(|word| (1..=9).contains(&word.len()))
        .filter_map(|word| CODES.get_key_value(word).map(|(&sign, &code)| (code, sign)))
        .filter(is_named)
}

/// The marks before three decimals, if `rows` name a currency that has three. Elsewhere they group thousands.
pub(super) fn points_before_three_decimals(rows: &[Row]) -> &'static [char] {
    let has_three = |code: &&str| {
        Money::from_thousandths(0)
            .in_currency(Some((*code).into()))
            .decimals()
            == 3
    };
    match rows
        .iter()
        .flat_map(|row| named_in(&row.text))
        .map(|(code, _)| code)
        .find(has_three)
    {
        // Tunisia follows France.
        Some("TND") => &['.', ','],
        Some(_) => &['.'],
        None => &[],
    }
}
