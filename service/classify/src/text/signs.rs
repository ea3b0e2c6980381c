//! The signs and codes of currencies.

use std::sync::LazyLock;

use super::lexicon::{self, is_cjk};

/// Codes and their signs, longest sign first so that `R$` is not taken for `$`.
static SIGNS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut signs: Vec<_> = lexicon::entries(include_str!("../../data/currencies.txt")).collect();
    signs.sort_by_key(|(_, sign)| usize::MAX - sign.len());
    signs
});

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
