//! The word lists in `data/`, and finding their phrases in a row.
//!
//! A list is made of sections: a `[heading]`, then lines of phrases separated by commas. Letter
//! case, Latin accents and punctuation do not matter. A phrase matches whole words, unless a `*`
//! opens that end or its script puts no spaces between words. Where one phrase lies inside
//! another of the same sort, the longer one alone counts: "due date" is not also "date".
//!
//! For OCR's sake, `i` and `l` are one letter, a longer phrase also matches without its spaces, and
//! a capital after a small letter starts a word.

use std::{mem::discriminant, ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::{Deserialize, de::value::StrDeserializer};
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use dz_types::Kind;

pub(super) const COUNTRIES: &str = include_str!("../../data/countries.txt");

/// How much a phrase says about a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Strength {
    Title,
    Strong,
    Weak,
}

/// What a date is the date of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum DateRole {
    Issued,
    Purchased,
    Ordered,
    Plain,
    Due,
    Deadline,
    Travel,
    Arrival,
    Period,
    Balance,
    Expiry,
    Birth,
    Printed,
    Other,
}

/// What an amount is the amount of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum AmountRole {
    Grand,
    Due,
    Total,
    Plain,
    Paid,
    Cash,
    Change,
    Subtotal,
    /// Before tax in Europe, and after discounts in much of Asia.
    Net,
    Tax,
    Fee,
    Discount,
    Including,
    Rounding,
    Other,
    /// A phrase that only looks like a label, such as "tax invoice".
    Unrelated,
}

impl AmountRole {
    /// Whether it calls its amount a total of some sort.
    pub(crate) fn is_total(self) -> bool {
        matches!(self, Self::Grand | Self::Due | Self::Total)
    }
}

/// What a word says about a name near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Party {
    Seller,
    Origin,
    Greeting,
    Payee,
    Holder,
    Closing,
    Buyer,
    Salutation,
    Name,
    Legal,
    Bank,
    Trade,
    Address,
    Country,
    Contact,
    Registration,
    Account,
    Boilerplate,
    /// A small word of a sentence.
    Grammar,
}

/// A column heading in a table of transactions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Column {
    Date,
    Amount,
    Text,
    Bank,
}

/// The part that comes first in a numeric date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    Day,
    Month,
    Year,
}

/// The meaning of a phrase: the heading of its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Cue(Strength, Kind),
    Date(DateRole),
    Amount(AmountRole),
    Party(Party),
    Column(Column),
    Order(Order),
    /// From 1 for Monday.
    Weekday(i8),
    /// The heading of a table that repeats or suggests amounts.
    Summary,
    /// A sign of the country whose currency has this code.
    Region(&'static str),
    /// What is said of a sum in another currency.
    Conversion,
    /// What says that a bill is paid, or that it is not.
    Paid(bool),
    /// A sort of some kind, by what it is called or by a phrase that is typical of it.
    Sort(Kind, &'static str),
    Typical(Kind, &'static str),
    Refund,
    Number,
    OrderNumber,
    NumberWord,
}

impl Tag {
    fn parse(heading: &'static str) -> Option<Tag> {
        fn named<'a, T: Deserialize<'a>>(word: &'a str) -> Option<T> {
            T::deserialize(StrDeserializer::<serde::de::value::Error>::new(word)).ok()
        }
        Some(match heading.split_once(' ').unwrap_or((heading, "")) {
            ("date", role) => Tag::Date(named(role)?),
            ("amount", role) => Tag::Amount(named(role)?),
            ("party", role) => Tag::Party(named(role)?),
            ("column", role) => Tag::Column(named(role)?),
            ("order", role) => Tag::Order(named(role)?),
            ("weekday", day) => Tag::Weekday(day.parse().ok()?),
            ("region", rest) => Tag::Region(rest.split(' ').next()?),
            ("conversion", _) => Tag::Conversion,
            ("paid", answer) => Tag::Paid(answer == "yes"),
            ("sort", rest) => rest
                .split_once(' ')
                .and_then(|(kind, name)| Some(Tag::Sort(named(kind)?, name)))?,
            ("typical", rest) => rest
                .split_once(' ')
                .and_then(|(kind, name)| Some(Tag::Typical(named(kind)?, name)))?,
            ("summary", _) => Tag::Summary,
            ("order-number", _) => Tag::OrderNumber,
            ("refund", _) => Tag::Refund,
            ("number", _) => Tag::Number,
            ("number-word", _) => Tag::NumberWord,
            (strength, kind) => Tag::Cue(named(strength)?, named(kind)?),
        })
    }
}

/// A phrase found in a row.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(crate) tag: Tag,
    /// The phrase as its list spells it.
    pub(crate) phrase: &'static str,
    pub(crate) span: Range<usize>,
}

struct Lexicon {
    phrases: Vec<(Tag, &'static str)>,
    matcher: AhoCorasick,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let (mut phrases, mut patterns) = (Vec::new(), Vec::new());
    let lists = [
        include_str!("../../data/kinds.txt"),
        include_str!("../../data/labels.txt"),
        include_str!("../../data/parties.txt"),
        include_str!("../../data/sorts.txt"),
        COUNTRIES,
    ];
    let listed = lists.into_iter().flat_map(entries);
    // Calling codes and the ends of web addresses are no words.
    for (heading, phrase) in listed.filter(|(_, phrase)| !phrase.starts_with(['+', '.'])) {
        let tag = Tag::parse(heading).expect("the lists' headings are tags");
        let pattern = outline(&fold(phrase));
        let glued = (pattern.len() >= 8 && pattern.contains(' ')).then(|| pattern.replace(' ', ""));
        for pattern in glued.into_iter().chain([pattern]) {
            phrases.push((tag, phrase));
            patterns.push(pattern);
        }
    }
    // The cheapest automaton to build: most processes classify one file.
    let matcher = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(patterns)
        .expect("the lists are small");
    Lexicon { phrases, matcher }
});

/// Each line of a list, with the heading of its section.
pub(crate) fn lines(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut heading = "";
    list.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .filter_map(move |line| {
            if line.starts_with('[') {
                heading = line.trim_matches(['[', ']']);
                return None;
            }
            Some((heading, line))
        })
}

/// Each phrase of a list, with the heading of its section.
pub(crate) fn entries(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    lines(list).flat_map(|(heading, line)| line.split(", ").map(move |phrase| (heading, phrase)))
}

/// The phrases in `text`, from left to right.
pub(crate) fn marks(text: &str) -> Vec<Mark> {
    let (folded, origins) = fold_with_origins(text);
    let mut found = Vec::new();
    for hit in LEXICON.matcher.find_overlapping_iter(&outline(&folded)) {
        let (tag, phrase) = LEXICON.phrases[hit.pattern().as_usize()];
        let (before, after) = (&folded[..hit.start()], &folded[hit.end()..]);
        let is_long = hit.len() >= 4;
        let breaks_at = |at: usize| {
            let (left, right) = text.split_at(origins[at].start);
            is_long && left.ends_with(char::is_lowercase) && right.starts_with(char::is_uppercase)
        };
        let joins_left = phrase.starts_with(is_word_letter)
            && before.ends_with(is_word_letter)
            && !breaks_at(hit.start());
        let joins_right = phrase.ends_with(is_word_letter)
            && after.starts_with(is_word_letter)
            && !breaks_at(hit.end());
        // Short words differ by little: "Ida" is not "Lda".
        if !is_long && folded[hit.range()] != fold(phrase) {
            continue;
        }
        if !joins_left && !joins_right {
            let start = before
                .trim_end_matches(|c| phrase.starts_with('*') && is_word_letter(c))
                .len();
            let rest = after
                .trim_start_matches(|c| phrase.ends_with('*') && is_word_letter(c))
                .len();
            let span = origins[start].start..origins[folded.len() - rest - 1].end;
            found.push(Mark { tag, phrase, span });
        }
    }
    found.sort_by_key(|mark| {
        (
            mark.span.start,
            usize::MAX - mark.span.end,
            usize::MAX - mark.phrase.len(),
        )
    });
    let mut kept: Vec<Mark> = Vec::new();
    for mark in found {
        let previous = kept
            .iter()
            .rfind(|other| discriminant(&other.tag) == discriminant(&mark.tag));
        // One phrase may be typical of several sorts.
        let is_shared = |other: &Mark| {
            matches!(mark.tag, Tag::Typical(..)) && other.span == mark.span && other.tag != mark.tag
        };
        if previous.is_none_or(|other| other.span.end < mark.span.end || is_shared(other)) {
            kept.push(mark);
        }
    }
    kept
}

/// Folded text with the letters that OCR confuses made alike. Every byte keeps its place.
fn outline(folded: &str) -> String {
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| folded.as_bytes().get(at))
            .is_some_and(u8::is_ascii_lowercase)
    };
    folded
        .char_indices()
        .map(|(at, c)| match c {
            'i' => 'l',
            '1' | '0' if !is_letter(at.checked_sub(1)) || !is_letter(Some(at + 1)) => c,
            '1' => 'l',
            '0' => 'o',
            _ => c,
        })
        .collect()
}

/// Whether `c` is Chinese, Japanese or Korean.
pub(crate) fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Whether `c` is a letter of a script that puts spaces between words.
fn is_word_letter(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c) && !('\u{e00}'..='\u{e7f}').contains(&c)
}

/// `text` in lower case without Latin accents, with one space between words and `|` for a column gap.
pub(crate) fn fold(text: &str) -> String {
    fold_with_origins(text).0
}

/// The folded text, and for each of its bytes the part of `text` that it came from.
fn fold_with_origins(text: &str) -> (String, Vec<Range<usize>>) {
    let mut folded = String::with_capacity(text.len());
    let mut origins = Vec::with_capacity(text.len());
    let mut word_end = 0;
    for (at, c) in text
        .char_indices()
        .filter(|&(_, c)| c.is_alphanumeric() || is_combining_mark(c))
    {
        let between = &text[word_end..at];
        // Forms space out CJK labels to fill their box, and Korean spacing varies.
        let spaced_out = is_cjk(c) && folded.ends_with(is_cjk) && between.trim().is_empty();
        if !between.is_empty() && !folded.is_empty() && !spaced_out {
            folded.push(if between.contains("  ") { '|' } else { ' ' });
        }
        folded.push(plain_letter(c));
        word_end = at + c.len_utf8();
        origins.resize(folded.len(), at..word_end);
    }
    (folded, origins)
}

fn plain_letter(c: char) -> char {
    let lower = c.to_lowercase().next().unwrap_or(c);
    let mut base = None;
    if ('\u{c0}'..'\u{250}').contains(&lower) {
        decompose_canonical(lower, |part| base = base.or(Some(part)));
    }
    match base.unwrap_or(lower) {
        'ł' => 'l',
        other => other,
    }
}
