//! Makes whole the words that were hyphenated at a line's end.

use std::collections::HashSet;

use super::layout::Row;
use super::words::Phrase;
use crate::probe::lists;

const HYPHENS: [char; 2] = ['-', '\u{2010}'];
/// After these, the hyphen stands for a shared part, as in "pre- and postwar".
const CONJUNCTIONS: &str = "and or to und oder bzw bis sowie en of och eller og ja tai és";

/// Moves each word's second half up to its first.
pub(super) fn rejoin(rows: &mut Vec<Row>) {
    if !rows.iter().flatten().any(is_broken) {
        return;
    }
    let whole_words = whole_words(rows);
    for below in 1..rows.len() {
        let (above, rest) = rows.split_at_mut(below);
        for upper in above[below - 1].iter_mut().filter(|cell| is_broken(cell)) {
            if let Some(lower) = rest[0].iter_mut().find(|lower| continues(upper, lower)) {
                join(upper, lower, &whole_words);
            }
        }
        rest[0].retain(|cell| !cell.text.is_empty());
    }
    rows.retain(|row| !row.is_empty());
}

fn is_broken(cell: &Phrase) -> bool {
    let start = cell.text.strip_suffix(HYPHENS).unwrap_or_default();
    start
        .chars()
        .rev()
        .take(2)
        .filter(|c| c.is_alphabetic())
        .count()
        == 2
}

/// Whether `lower` is the next line of the same column.
fn continues(upper: &Phrase, lower: &Phrase) -> bool {
    let lead = (lower.baseline - upper.baseline) / upper.size;
    (0.5..2.6).contains(&lead)
        && lower.left < upper.right
        && lower.right > upper.left - 4.0 * upper.size
        && lower.text.starts_with(char::is_alphabetic)
}

fn join(upper: &mut Phrase, lower: &mut Phrase, whole_words: &HashSet<String>) {
    let (word, rest) = lower.text.split_once(' ').unwrap_or((&lower.text, ""));
    let start = upper
        .text
        .trim_end_matches(HYPHENS)
        .rsplit(' ')
        .next()
        .unwrap_or_default();
    let (first, second) = (bare(start), bare(word));
    if lists(CONJUNCTIONS, &second)
        && !whole_words.contains(&(first.clone() + &second))
        && !rest.is_empty()
    {
        return;
    }
    // A compound's own hyphen stays: in a name, or where the page has that spelling or both words.
    let is_name = word.starts_with(char::is_uppercase) && start.contains(char::is_lowercase);
    let is_compound = whole_words.contains(&format!("{first}-{second}"))
        || [&first, &second]
            .iter()
            .all(|half| half.len() > 3 && whole_words.contains(*half));
    if !(is_name || is_compound) || whole_words.contains(&(first + &second)) {
        upper.text.pop();
    }
    upper.text.push_str(word);
    lower.text = rest.to_owned();
}

/// The page's words, but for the first of each cell, which may be a second half.
fn whole_words(rows: &[Row]) -> HashSet<String> {
    let words = rows
        .iter()
        .flatten()
        .flat_map(|cell| cell.text.split(' ').skip(1));
    words
        .filter(|word| !word.ends_with(HYPHENS))
        .map(bare)
        .collect()
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase()
}
