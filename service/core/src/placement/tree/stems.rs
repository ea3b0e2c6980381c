//! Takes a filed file's name apart, by what the file itself says.

use dz_classify::squeezed;
use dz_types::name;
use jiff::{civil::Date, fmt::strtime};

use super::example::Example;

/// Longer spellings come first. `-` stands for any one of [`DATE_SEPARATORS`].
const DATE_FORMATS: [&str; 18] = [
    "%Y-%m-%d",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%Y%m%d",
    "%d%m%Y",
    "%m%d%Y",
    "%-d-%B-%Y",
    "%d-%b-%Y",
    "%y-%m-%d",
    "%d-%m-%y",
    "%m-%d-%y",
    "%y%m%d",
    "%B-%Y",
    "%b-%Y",
    "%Y-%m",
    "%m-%Y",
    "%Y%m",
    "%Y",
];
const DATE_SEPARATORS: [&str; 4] = ["-", "_", ".", " "];
/// So many digits in a row are a number that a new file would have another of.
const UNKNOWN_DIGITS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Case {
    Lower,
    Capitalised,
    Upper,
}

impl Case {
    pub(super) fn of(text: &str) -> Self {
        match (
            text.contains(char::is_uppercase),
            text.contains(char::is_lowercase),
        ) {
            (false, _) => Self::Lower,
            (true, true) => Self::Capitalised,
            (true, false) => Self::Upper,
        }
    }

    pub(super) fn apply(self, word: &str) -> String {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        match self {
            Self::Lower => word.to_lowercase(),
            Self::Capitalised => first.to_uppercase() + &rest.to_lowercase(),
            Self::Upper => word.to_uppercase(),
        }
    }
}

/// What stands at one place in a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Separator(String),
    Date(String),
    Number,
    /// With this decimal mark.
    Total(char),
    Words,
}

/// Words in a name, parted where they name the sender.
#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    pub(super) before: String,
    pub(super) sender: Option<String>,
    pub(super) after: String,
}

impl Words {
    pub(super) fn whole(&self) -> String {
        [
            self.before.as_str(),
            self.sender.as_deref().unwrap_or_default(),
            &self.after,
        ]
        .concat()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stem<'a> {
    pub(super) example: &'a Example,
    pub(super) slots: Vec<Slot>,
    /// One for each [`Slot::Words`].
    pub(super) words: Vec<Words>,
}

enum Part {
    Known(Slot),
    Open(String),
}

impl<'a> Stem<'a> {
    /// `None` if the name has a number that the file does not explain.
    pub(super) fn of(example: &'a Example) -> Option<Self> {
        let mut parts = vec![Part::Open(name::split(&example.path).0)];
        let number = example.number.iter().filter(|it| it.len() >= 3);
        let numbers = number.flat_map(|it| [it.clone(), it.replace('/', "-")]);
        let totals = example.total.iter().flat_map(|total| {
            ['.', ','].map(|mark| {
                (
                    Slot::Total(mark),
                    total.to_string().replace('.', &mark.to_string()),
                )
            })
        });
        take(&mut parts, numbers.map(|it| (Slot::Number, it)).collect());
        take(&mut parts, totals.collect());
        let dates = dates_in(&name::split(&example.path).0, example.date);
        take(&mut parts, dates);

        let (mut slots, mut words, last) = (Vec::new(), Vec::new(), parts.len() - 1);
        for (at, part) in parts.into_iter().enumerate() {
            let text = match &part {
                Part::Known(slot) => {
                    slots.push(slot.clone());
                    continue;
                }
                Part::Open(text) if at == last => without_counter(text),
                Part::Open(text) => text,
            };
            let is_separator = |c: char| !c.is_alphanumeric();
            let start = text.len() - text.trim_start_matches(is_separator).len();
            let end = text.trim_end_matches(is_separator).len().max(start);
            let core = &text[start..end];
            let separator = |text: &str| (!text.is_empty()).then(|| Slot::Separator(text.into()));
            slots.extend(separator(&text[..start]));
            if core
                .split(|c: char| !c.is_ascii_digit())
                .any(|run| run.len() >= UNKNOWN_DIGITS)
            {
                return None;
            } else if !core.is_empty() {
                slots.push(Slot::Words);
                words.push(parted(core, example));
            }
            slots.extend(separator(&text[end..]));
        }
        Some(Self {
            example,
            slots,
            words,
        })
    }
}

/// Puts the first of the `spellings` that stands by itself in an open part in its place.
fn take(parts: &mut Vec<Part>, spellings: Vec<(Slot, String)>) {
    for (slot, spelling) in spellings {
        for at in 0..parts.len() {
            let Part::Open(text) = &parts[at] else {
                continue;
            };
            let is_alone = |start: &usize| {
                !text[..*start].ends_with(|c: char| c.is_ascii_digit())
                    && !text[start + spelling.len()..].starts_with(|c: char| c.is_ascii_digit())
            };
            let lower = text.to_ascii_lowercase();
            let wanted = spelling.to_ascii_lowercase();
            if let Some(start) = lower
                .match_indices(&wanted)
                .map(|(start, _)| start)
                .find(is_alone)
            {
                let around = [&text[..start], &text[start + spelling.len()..]];
                let [before, after] = around.map(|text| Part::Open(text.into()));
                parts.splice(at..=at, [before, Part::Known(slot), after]);
                return;
            }
        }
    }
}

/// The ways in which `stem` may spell a date. People also name a file for the day that they got it,
/// so any date counts if its year is written out.
fn dates_in(stem: &str, own: Option<Date>) -> Vec<(Slot, String)> {
    let mut spellings = Vec::new();
    for format in DATE_FORMATS {
        let separators = &DATE_SEPARATORS[..if format.contains('-') { 4 } else { 1 }];
        for separator in separators {
            let format = format.replace("-%", &format!("{separator}%"));
            let spelt = own.map(|date| date.strftime(&format).to_string());
            spellings.extend(spelt.map(|spelt| (true, format.clone(), spelt)));
            if format.contains("%Y") && format.contains("%m") {
                spellings.extend(any_date(stem, &format).map(|spelt| (false, format, spelt)));
            }
        }
    }
    spellings.sort_by_key(|(is_own, _, spelt)| std::cmp::Reverse((spelt.len(), *is_own)));
    (spellings.into_iter())
        .map(|(_, format, spelt)| (Slot::Date(format), spelt))
        .collect()
}

fn any_date(stem: &str, format: &str) -> Option<String> {
    let length = Date::constant(2000, 1, 1)
        .strftime(format)
        .to_string()
        .len();
    let mut windows = (0..stem.len()).filter_map(|start| stem.get(start..start + length));
    let found = windows.find(|window| {
        strtime::parse(format, window).is_ok_and(|parsed| {
            parsed
                .year()
                .is_some_and(|year| (1990..2100).contains(&year))
                && parsed.to_string(format).is_ok_and(|spelt| spelt == *window)
        })
    });
    found.map(String::from)
}

/// `text` less what tells it from another file of the same day.
fn without_counter(mut text: &str) -> &str {
    loop {
        let bare = text.strip_suffix(')').unwrap_or(text);
        let rest = bare.trim_end_matches(|c: char| c.is_ascii_digit());
        let lead = rest.trim_end_matches(['-', '_', ' ', '(']);
        if !(1..UNKNOWN_DIGITS).contains(&(bare.len() - rest.len())) || lead.len() == rest.len() {
            return text;
        }
        text = lead;
    }
}

/// Finds the longest stretch of whole words that is a short form of the vendor.
fn parted(text: &str, example: &Example) -> Words {
    let vendor = example.vendor.as_deref().unwrap_or_default();
    let initials: String = vendor
        .split_whitespace()
        .filter_map(|word| word.chars().next())
        .collect();
    let (vendor, initials) = (squeezed(vendor), squeezed(&initials));
    let is_short_form = |stretch: &str| {
        let stretch = squeezed(stretch);
        stretch.len() >= 2 && (vendor.starts_with(&stretch) || initials.starts_with(&stretch))
            || stretch.len() >= 4 && vendor.contains(&stretch)
    };
    let is_word = |c: Option<char>| c.is_some_and(char::is_alphanumeric);
    let edges = |is_start: bool| {
        (0..=text.len()).filter(move |at| {
            text.is_char_boundary(*at)
                && is_word(text[*at..].chars().next()) == is_start
                && is_word(text[..*at].chars().next_back()) != is_start
        })
    };
    let stretches = edges(true).flat_map(|start| edges(false).map(move |end| start..end));
    let stretches = stretches.filter(|span| !span.is_empty() && is_short_form(&text[span.clone()]));
    match stretches.max_by_key(ExactSizeIterator::len) {
        Some(span) => Words {
            before: text[..span.start].into(),
            after: text[span.end..].into(),
            sender: Some(text[span].into()),
        },
        None => Words {
            before: text.into(),
            ..Words::default()
        },
    }
}
