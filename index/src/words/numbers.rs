//! The many ways in which one amount, account or document number is written.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::split::{Spelt, squeeze};

/// A shorter number may be a year or a quantity.
const LEAST_IDENTIFIER: usize = 5;

/// Whether a folded word looks like an order number or a code.
pub(crate) fn is_identifier(word: &str) -> bool {
    word.len() >= LEAST_IDENTIFIER && word.bytes().any(|byte| byte.is_ascii_digit())
}

/// Each amount as its digits, whatever separates them, and also without its cents.
pub(super) fn amounts(text: &str) -> Vec<Spelt> {
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
        let grouped = r"[0-9]{1,3}(?:,[0-9]{2})*(?:[.,'’ \u{a0}\u{202f}][0-9]{3})+";
        let cents = "[.,][0-9]{2}";
        Regex::new(&format!(r"(?:{grouped}(?:{cents})?|[0-9]+{cents})(?-u:\b)"))
            .expect("the pattern is sound")
    });
    let mut words = Vec::new();
    for found in AMOUNT.find_iter(text) {
        let (written, Range { start, end }) = (found.as_str(), found.range());
        let mut forms = vec![squeeze(written)];
        if let Some((whole, cents)) = written
            .rsplit_once(['.', ','])
            .filter(|(_, cents)| cents.len() == 2)
        {
            if cents == "00" {
                forms.push(squeeze(whole));
            }
            if whole.contains(|c: char| !c.is_ascii_digit()) {
                words.push(Spelt {
                    range: start..start + whole.len(),
                    forms: vec![squeeze(whole)],
                });
            }
        }
        words.push(Spelt {
            range: start..end,
            forms,
        });
    }
    words
}

/// IBANs, and the numbers of phones and cards, where they are printed with spaces.
pub(super) fn in_groups(text: &str) -> impl Iterator<Item = Range<usize>> {
    static GROUPS: LazyLock<Regex> = LazyLock::new(|| {
        let iban = r"[A-Za-z]{2}[0-9]{2}(?:[ \u{a0}][A-Za-z0-9]{4}){2,7}(?:[ \u{a0}][0-9]{1,3})?";
        let number = r"[0-9]{2,6}(?:\)?[ \u{a0}][0-9]{2,8}(?:-[0-9]{2,8})?){1,6}";
        Regex::new(&format!(r"(?-u:\b)(?:{iban}|{number})(?-u:\b)")).expect("the pattern is sound")
    });
    GROUPS.find_iter(text).map(|found| found.range())
}

/// An identifier without its leading zeros, and with the letters that OCR takes for digits as those.
pub(super) fn other_forms(written: &str, squeezed: &str) -> Vec<String> {
    if !is_identifier(squeezed) {
        return Vec::new();
    }
    let pieces = written.split(|c: char| !c.is_alphanumeric());
    let short: String = pieces
        .map(|piece| without_leading_zeros(&squeeze(piece)))
        .collect();
    vec![as_digits(squeezed), as_digits(&short)]
}

fn without_leading_zeros(piece: &str) -> String {
    let number = piece.find(|c| matches!(c, '1'..='9')).unwrap_or(0);
    let letters = piece[..number].trim_end_matches(['0', 'o']);
    [letters, &piece[number..]].concat()
}

fn as_digits(word: &str) -> String {
    let digit = |c| match c {
        'o' => '0',
        'i' | 'l' => '1',
        'z' => '2',
        's' => '5',
        'b' => '8',
        _ => c,
    };
    word.chars().map(digit).collect()
}
