//! What a file's name says.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::lexicon::{self, Tag, fold, is_cjk};
use super::row::{MAX_ROW_CHARS, Row};
use super::{pattern::pattern, spelling};
use dz_types::Kind;

const LIST: &str = include_str!("../../data/names.txt");

static FILLERS: LazyLock<Vec<String>> = LazyLock::new(|| {
    lexicon::entries(LIST)
        .filter(|(heading, _)| *heading == "filler")
        .map(|(_, word)| fold(word))
        .collect()
});

/// A date as devices write it, year first, and the time that may follow.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^0-9])(((?:19|20)[0-9]{2})[-_. ]?([01][0-9])[-_. ]?([0-3][0-9])(?:[-_T ]?[0-9]{2}[-_.]?[0-9]{2}[-_.]?[0-9]{2,5})?)(?:$|[^0-9])")
        .expect("the pattern is valid")
});

/// A serial number, a hash, or a piece of a web address.
static MACHINE_MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[0-9]{5}|(?:^|[^0-9])0[0-9]{2}|[a-z][0-9]+[a-z]+[0-9]|=|\.(?:as[hp]x?|php|jsp|cgi|cfm|do|action)$",
    )
});

/// A year, or a date that leads the name, as people add them.
static FILED_BY_DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[ _-]|^[^0-9]+(?:19|20)[0-9]{2}(?:\.[^.]*)?$")
});

/// A file's name, taken apart.
pub(crate) struct Name {
    /// The name without its extension, its date, and a counter such as `(3)`.
    pub(crate) stem: Row,
    pub(crate) date: Option<Date>,
    /// The kind that files with such a name usually are.
    pub(crate) usual_kind: Option<Kind>,
    is_filed_by_date: bool,
}

impl Name {
    pub(crate) fn new(name: &str) -> Name {
        let name: String = name.chars().take(MAX_ROW_CHARS).nfkc().collect();
        let usual_kind = dz_types::name::usual_kind(name.as_ref());
        let (stem, date) = without_date(without_counter(stem_of(&name)));
        Name {
            stem: Row::new(&stem),
            date,
            usual_kind,
            is_filed_by_date: FILED_BY_DATE.is_match(&name),
        }
    }

    /// Whether the name calls the file a `kind`.
    pub(crate) fn says(&self, kind: Kind) -> bool {
        self.stem.marks.iter().any(
            |mark| matches!(mark.tag, Tag::Cue(lexicon::Strength::Title, said) if said == kind),
        )
    }

    /// Whether it says more than a device's counter, a hash or the bare kind does.
    pub(crate) fn is_descriptive(&self) -> bool {
        !self.descriptive_words().is_empty()
    }

    /// Whether it holds a serial number, a hash or a piece of a web address.
    pub(crate) fn has_machine_mark(&self) -> bool {
        MACHINE_MARK.is_match(&self.stem.text)
    }

    /// Whether it has the shape of a name that a person typed, whatever the file holds. Programs
    /// write one lower-case or glued word, or join words to an identifier without spaces.
    pub(crate) fn is_phrased(&self) -> bool {
        let (text, words) = (&self.stem.text, self.descriptive_words());
        if self.has_machine_mark() {
            return words.len() >= 2 && text.contains(' ');
        }
        let [word] = words.as_slice() else {
            return !words.is_empty();
        };
        let is_capitalised = text.starts_with(char::is_uppercase)
            && !text.chars().skip(1).any(char::is_uppercase)
            && !text.contains('_');
        let qualifies_kind = self.stem.titles().next().is_some()
            && text.contains([' ', '-', '_'])
            && fold(text)
                .split(' ')
                .filter(|word| word.contains(char::is_alphabetic))
                .count()
                >= 2;
        is_capitalised
            || qualifies_kind
            || self.is_filed_by_date
            || text.contains(' ')
            || !word.is_ascii()
    }

    /// Its folded words, less fillers, codes and the names of paperwork.
    pub(crate) fn descriptive_words(&self) -> Vec<String> {
        let mut text = self.stem.text.clone();
        for (kind, mark) in self.stem.titles() {
            if kind.is_commercial() || matches!(kind, Kind::Screenshot | Kind::Manual) {
                text.replace_range(mark.span.clone(), &" ".repeat(mark.span.len()));
            }
        }
        fold(&text)
            .split([' ', '|'])
            .filter(|word| is_descriptive_word(word))
            .map(|word| word.trim_matches(|c: char| c.is_ascii_digit()).to_owned())
            .collect()
    }
}

fn is_descriptive_word(word: &str) -> bool {
    let letters = word.trim_matches(|c: char| c.is_ascii_digit());
    let shortest = if letters.contains(is_cjk) { 2 } else { 3 };
    let hexadecimal = letters.len() < word.len() && word.chars().all(|c| c.is_ascii_hexdigit());
    let unpronounceable = letters.is_ascii() && !letters.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let serial = letters.len() <= 4 && word.len() - letters.len() > 4;
    let is_code =
        hexadecimal || unpronounceable || serial || letters.contains(|c: char| c.is_ascii_digit());
    letters.chars().count() >= shortest && !is_code && !is_filler(letters) && !is_request(letters)
}

/// Whether a folded word is what a server's script does, as in `get` or `showinvoice`.
fn is_request(word: &str) -> bool {
    lexicon::entries(LIST)
        .filter(|(heading, _)| *heading == "request")
        .filter_map(|(_, verb)| word.strip_prefix(verb))
        .any(|rest| rest.is_empty() || is_filler(rest) || Row::new(rest).titles().next().is_some())
}

/// Whether `text` is what a program calls a new sheet, slide or document.
pub(crate) fn is_default(text: &str) -> bool {
    let folded = fold(text);
    let mut words = folded
        .split([' ', '|'])
        .map(|word| word.trim_matches(|c: char| c.is_ascii_digit()));
    words.all(|word| word.is_empty() || is_filler(word))
}

/// Whether a domain's name belongs to a mail or social service, and so to no one business.
pub(crate) fn is_shared_host(domain: &str) -> bool {
    is_listed("host", domain)
}

/// Whether a folded word stands under `heading` in the list of what names say.
pub(crate) fn is_listed(heading: &str, word: &str) -> bool {
    lexicon::entries(LIST).any(|entry| entry == (heading, word))
}

/// All but the extension. NFKC makes a slash of a full-width one, which must not read as a folder.
pub(crate) fn stem_of(name: &str) -> &str {
    name.strip_suffix(&dz_types::name::split(name).1)
        .unwrap_or(name)
}

/// Whether a folded word describes nothing.
pub(crate) fn is_filler(word: &str) -> bool {
    FILLERS.iter().any(|filler| filler == word)
}

fn without_counter(stem: &str) -> &str {
    match stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((before, counter)) if counter.parse::<u8>().is_ok() => before,
        _ => stem,
    }
}

/// Takes the date out of a name or heading.
pub(crate) fn without_date(text: &str) -> (String, Option<Date>) {
    let stamped = STAMP.captures(text).and_then(|parts| {
        let date = Date::new(
            parts[2].parse().ok()?,
            parts[3].parse().ok()?,
            parts[4].parse().ok()?,
        )
        .ok()?;
        Some((parts.get(1)?.range(), Some(date)))
    });
    let spelt = || {
        spelling::find(text)
            .into_iter()
            .next()
            .map(|found| (found.span.clone(), found.certain()))
    };
    match stamped.or_else(spelt) {
        Some((span, date)) => (
            format!("{} {}", &text[..span.start], &text[span.end..]),
            date,
        ),
        None => (text.to_owned(), None),
    }
}
