//! Currencies, by their signs and codes.

use std::sync::LazyLock;

use super::amounts::Money;
use crate::lexicon::{self, Tag, is_cjk};
use crate::reading::Reading;

/// Codes and their signs, longest sign first so that `R$` is not taken for `$`.
static SIGNS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut signs: Vec<_> = lexicon::entries(include_str!("../../data/currencies.txt")).collect();
    signs.sort_by_key(|(_, sign)| usize::MAX - sign.len());
    signs
});

const DOLLARS: [&str; 8] = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"];

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c)
}

/// The code and sign that `text` ends with.
pub(crate) fn ending(text: &str) -> Option<(&'static str, &'static str)> {
    SIGNS.iter().copied().find(|(_, sign)| {
        text.strip_suffix(sign).is_some_and(|rest| {
            !(sign.starts_with(char::is_alphabetic)
                && rest.ends_with(char::is_alphabetic)
                && (sign.starts_with(is_cjk) || rest.ends_with(is_letter)))
        })
    })
}

/// The code and sign that `text` starts with.
pub(crate) fn starting(text: &str) -> Option<(&'static str, &'static str)> {
    SIGNS.iter().copied().find(|(_, sign)| {
        text.strip_prefix(sign)
            .is_some_and(|rest| !(sign.ends_with(is_letter) && rest.starts_with(is_letter)))
    })
}

/// The currencies whose sign or code stands as a word, or against a number, in `text`.
pub(crate) fn named_in(text: &str) -> impl Iterator<Item = &'static str> {
    text.split(|c: char| c.is_ascii_digit() || " ():,/-".contains(c))
        .filter(|word| (1..=9).contains(&word.len()))
        .filter_map(|word| {
            SIGNS
                .iter()
                .find(|(_, sign)| *sign == word)
                .map(|&(code, _)| code)
        })
}

/// The currency printed beside the total, else the only one in the document.
pub(crate) fn of_total(reading: &Reading, total: Money) -> Option<String> {
    if let Some(stated) = reading
        .metadata
        .invoice
        .as_ref()
        .and_then(|invoice| invoice.currency.clone())
    {
        return Some(stated);
    }
    let mut named: Vec<_> = reading
        .rows
        .iter()
        .flat_map(|row| named_in(&row.text))
        .collect();
    named.sort_unstable();
    named.dedup();
    let beside = reading
        .amounts
        .iter()
        .filter(|amount| amount.value.abs() == total.abs())
        .find_map(|amount| amount.currency);
    let is_japanese = || {
        reading.rows.iter().any(|row| {
            row.text
                .contains(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '円' | '込' | '収'))
        })
    };
    let is_chinese = || {
        !is_japanese()
            && reading
                .rows
                .iter()
                .any(|row| row.text.contains(['计', '额', '票', '单', '元']))
    };
    let regions = || {
        let marks = reading.rows.iter().flat_map(|row| &row.marks);
        marks.filter_map(|mark| match mark.tag {
            Tag::Region(code) => Some(code),
            _ => None,
        })
    };
    let spells_out = |code| reading.rows.iter().any(|row| row.text.contains(code));
    let code = match (beside, named.as_slice()) {
        (Some((code, "$")), _) if !spells_out(code) => named
            .iter()
            .copied()
            .chain(regions())
            .find(|other| *other != code && DOLLARS.contains(other))
            .unwrap_or(code),
        (Some((_, "¥")), _) if named.contains(&"CNY") || is_chinese() => "CNY",
        (Some((_, "元")), _) if named.contains(&"TWD") => "TWD",
        (Some((code, _)), _) | (None, &[code]) => code,
        (None, _) => return None,
    };
    Some(code.to_owned())
}
