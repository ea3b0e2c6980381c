//! How the name of a business is written.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::lexicon::{Mark, Party, Tag, fold, is_cjk};
use super::row::{Row, word_count};
use super::{pattern::pattern, repair::with_letters};

const MOST_WORDS: usize = 10;
/// Small words that may stand within a name.
const JOINERS: [&str; 20] = [
    "&", "+", "and", "of", "the", "und", "am", "für", "et", "de", "du", "des", "la", "y", "e",
    "da", "do", "di", "van", "en",
];

/// A registration number that stands before a name.
static LEAD_IN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Z]{3,4}[:.]? ?)?[0-9][0-9 ./-]{7,} "));

/// What ends a name within a line of addresses or registration numbers.
static NAME_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r" [-–—*/] | ?[·•●|]| ?\([A-Za-z .:]*[0-9]|, [^A-Z]|, [^,]+ [0-9]| #| <|!|[.,] (?:Registered|All [Rr]ights)| [0-9]{4,}|[®™]|\(R\)",
    )
});

/// `text` as a name, if it could be one.
pub(crate) fn name(text: &str) -> Option<String> {
    let text = LEAD_IN.find(text).map_or(text, |lead| &text[lead.end()..]);
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    let text = NAME_END
        .split(text)
        .next()?
        .trim_end_matches(|c: char| !c.is_alphanumeric() && !".)".contains(c));
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let plausible = letters >= 2
        && digits <= 4
        && digits < letters
        && word_count(text) <= MOST_WORDS
        && !text.contains([':', '@', '=', '。', '?', '%', '$', '€', '£']);
    plausible.then(|| with_letters(text).replace(['"', '«', '»'], ""))
}

fn is_proper(word: &str) -> bool {
    word.trim_start_matches(['(', '"', '«'])
        .starts_with(|c: char| c.is_uppercase() || is_cjk(c))
}

/// The name that `text` starts with, as far as its capitals go and no further than its sentence.
pub(crate) fn leading_name(text: &str) -> Option<String> {
    let mut words = Vec::new();
    for word in text.split("  ").next()?.split(' ') {
        // Some brands start with a small letter or a digit.
        if !(is_proper(word)
            || JOINERS.contains(&word)
            || words.is_empty() && word.contains(char::is_uppercase))
        {
            break;
        }
        words.push(word);
        if word.ends_with(['.', '!', ',', ';']) && word.chars().count() > 4 {
            break;
        }
    }
    while words.pop_if(|word| JOINERS.contains(word)).is_some() {}
    let name = name(&words.join(" "))?;
    let keeps_point = legal_form(&Row::new(&name)).is_some() || name.rsplit(' ').next()?.len() <= 2;
    Some(if keeps_point {
        name
    } else {
        name.trim_end_matches('.').into()
    })
}

/// Whether `mark` is a legal form, and not a word that is spelt like one, as "as" and "se" are.
fn is_legal(row: &Row, mark: &Mark) -> bool {
    let (before, printed) = (&row.text[..mark.span.start], &row.text[mark.span.clone()]);
    let is_short = printed.len() <= 3
        && !matches!(
            mark.phrase,
            "ltd" | "inc" | "llc" | "plc" | "co" | "bhd" | "oy" | "srl" | "lda" | "kft"
        );
    mark.tag == Tag::Party(Party::Legal)
        && !before
            .trim_end()
            .ends_with(|c: char| c.is_ascii_digit() || c == '.' && before.ends_with('.'))
        && !row.text[mark.span.end..].starts_with(['-', ':'])
        && if is_short {
            printed.chars().filter(|c| c.is_uppercase()).count() >= 2
        } else {
            printed != "limited" && printed != "co"
        }
}

/// Where its legal form stands, if `name` ends with one. Some countries put it first.
pub(crate) fn legal_form(name: &Row) -> Option<Range<usize>> {
    let abridged = ["(주)", "(株)"]
        .into_iter()
        .find_map(|short| name.text.find(short).map(|at| at..at + short.len()));
    abridged.or_else(|| {
        let run = legal_runs(name).pop()?;
        let form = &name.text[run.clone()];
        let leads = form.contains(is_cjk)
            || run.start == 0 && (!form.is_ascii() || matches!(form, "SARL" | "SAS" | "EURL"));
        let rest = &name.text[run.end..];
        let ends = run.start > 0
            && (!rest.contains(char::is_alphanumeric)
                || rest.trim_start_matches(['.', ' ']).starts_with('('));
        ((leads || ends) && run.len() + 1 < name.text.len()).then_some(run)
    })
}

/// Each stretch of legal forms, such as `GmbH & Co. KG`.
fn legal_runs(row: &Row) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for mark in row.marks.iter().filter(|mark| is_legal(row, mark)) {
        let is_joined = |run: &&mut Range<usize>| {
            row.text
                .get(run.end..mark.span.start)
                .is_none_or(|gap| !gap.contains(char::is_alphanumeric) && !gap.contains("  "))
        };
        match runs.last_mut().filter(is_joined) {
            Some(run) => run.end = mark.span.end,
            None => runs.push(mark.span.clone()),
        }
    }
    runs
}

/// Where a row names a company with its legal form, whatever stands around it.
pub(crate) fn companies(row: &Row) -> Vec<Range<usize>> {
    let company = |form: Range<usize>| {
        let cell = row.cell_at(form.start);
        let before = row.text.get(cell.start..form.start)?;
        if row.text[form.clone()].contains(is_cjk) {
            let start = cell.start + before.rfind([' ', ':']).map_or(0, |at| at + 1);
            return Some(
                start
                    ..row
                        .text
                        .get(form.end..cell.end)?
                        .find(' ')
                        .map_or(cell.end, |at| form.end + at),
            );
        }
        let (mut start, mut at) = (None, form.start);
        for (count, word) in before
            .split_inclusive(' ')
            .rev()
            .take(MOST_WORDS)
            .enumerate()
        {
            at -= word.len();
            let word = word.trim_end();
            let ends_clause = count > 0 && word.ends_with([',', ';'])
                || word.ends_with(':')
                || word.ends_with('.')
                    && word.len() > 3
                    && word.matches('.').count() == 1
                    && word != "Bros.";
            let is_label = row.marks_in(at..at + 1).any(|mark| {
                matches!(
                    mark.tag,
                    Tag::Party(Party::Seller | Party::Buyer | Party::Payee | Party::Greeting)
                )
            });
            if ends_clause || is_label || !(is_proper(word) || JOINERS.contains(&word)) {
                break;
            }
            start = is_proper(word).then_some(at).or(start);
        }
        let point = usize::from(
            row.text[form.end..].starts_with('.') && row.text[form.clone()].contains('.'),
        );
        Some(start?..form.end + point)
    };
    legal_runs(row).into_iter().filter_map(company).collect()
}

/// A name as people say it, without "Ltd" or "GmbH".
pub fn without_legal_form(name: &str) -> String {
    let mut name = Row::new(name);
    if let Some(form) = legal_form(&name) {
        name.text.replace_range(form, "");
    }
    name.text
}

/// The folded letters and digits alone, for loose comparison.
pub fn squeezed(text: &str) -> String {
    fold(text).replace([' ', '|'], "")
}

/// What all spellings of a name share.
pub(crate) fn key(name: &str) -> String {
    squeezed(&without_legal_form(name))
}
