//! The dates, versions and reference numbers in a file's name, told from what machines count.

use std::{ops::Range, sync::LazyLock};

use jiff::civil::Date;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::text::{
    lexicon::fold,
    name::{Name, is_filler, is_listed, stem_of},
    pattern::pattern,
    row::{MAX_ROW_CHARS, Row},
    spelling,
};

/// A browser's or a file manager's counter, a UUID, or the query of a web address.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[(\[][0-9]{1,3}[)\]]|copy [0-9]+$|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[?&][a-z_]+=.*",
    )
});
/// A date in digits alone, with the year first or last.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let (year, month, day) = (
        "(?:19|20)[0-9]{2}",
        "(?:0[1-9]|1[0-2])",
        "(?:0[1-9]|[12][0-9]|3[01])",
    );
    let spaced = ["", "-", "_", r"\.", " "].map(|gap| format!("{year}{gap}{month}{gap}{day}"));
    pattern(&format!("^(?:{}|{day}{day}{year})", spaced.join("|")))
});
/// The time of day after a date, which devices add only to make the name unique.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[-_T ]|,? \p{L}{1,7} )?(?:[01]?[0-9]|2[0-3])[-_.:h ]?[0-5][0-9](?:[-_.:m ]?[0-5][0-9](?:[-_.]?[0-9]{3})?)?(?:$|[^0-9])",
    )
});
/// A capital prefix that is joined to a number, as in `INV-2026-0042`.
static PREFIXED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^\p{L}0-9])(([A-Z]{1,4})-[0-9][0-9A-Z]*(?:[-./][0-9][0-9A-Z]*)*)")
});
/// Letters and digits with a digit among them, and the numbers that are joined to those.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\p{L}*)([0-9][0-9A-Za-z]*(?:[-./][A-Z]{0,3}[0-9][0-9A-Za-z]*)*)"));
/// The design rule for camera file systems: four free characters and four digits.
static CAMERA_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("^[A-Z0-9_]{4}[0-9]{4}$"));
static EPOCH: LazyLock<Regex> =
    LazyLock::new(|| pattern("^1[2-9][0-9]{8}(?:[0-9]{3})?$|^[0-9]{15,}"));

/// Something in a file's name that a new name must not lose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// As a title would spell it.
    pub text: String,
    /// The days that it may stand for; none unless it is a date.
    pub dates: Vec<Date>,
}

/// The marks in `name`, from left to right.
pub fn marks(name: &str, is_picture: bool) -> Vec<Mark> {
    let whole: String = name.chars().take(MAX_ROW_CHARS).nfkc().collect();
    let mut rest = Rest {
        text: stem_of(&whole).into(),
        marks: Vec::new(),
    };
    let noise: Vec<_> = NOISE
        .find_iter(&rest.text)
        .map(|found| found.range())
        .collect();
    noise.into_iter().for_each(|span| rest.blank(span));
    if is_picture && CAMERA_NAME.is_match(rest.text.trim()) && stamp(&rest.text).is_none() {
        return Vec::new();
    }
    rest.take_dates_and_references();
    rest.take_numbers(Name::new(name).is_descriptive());
    rest.marks.sort_by_key(|(start, _)| *start);
    rest.marks.into_iter().map(|(_, mark)| mark).collect()
}

/// A name, with spaces in the place of what has been taken from it.
struct Rest {
    text: String,
    marks: Vec<(usize, Mark)>,
}

impl Rest {
    fn blank(&mut self, span: Range<usize>) {
        self.text
            .replace_range(span.clone(), &" ".repeat(span.len()));
    }

    fn note(&mut self, span: Range<usize>, dates: Vec<Date>) {
        let words = self.text[span.clone()].split(|c: char| !c.is_alphanumeric() && c != '.');
        let words: Vec<_> = words
            .map(|word| word.trim_matches('.'))
            .filter(|word| !word.is_empty())
            .collect();
        let text = words.join("-").to_lowercase();
        self.marks.push((span.start, Mark { text, dates }));
    }

    fn take_dates_and_references(&mut self) {
        let prefixed = PREFIXED
            .captures_iter(&self.text)
            .filter(|parts| !is_counted_by(&fold(&parts[2])));
        let references: Vec<_> = prefixed
            .filter_map(|parts| Some(parts.get(1)?.range()))
            .collect();
        references
            .iter()
            .for_each(|span| self.note(span.clone(), Vec::new()));

        let starts: Vec<_> = self
            .text
            .match_indices(|c: char| c.is_ascii_digit())
            .map(|(start, _)| start)
            .collect();
        for start in starts {
            let is_start = !self.text[..start].ends_with(|c: char| c.is_ascii_digit());
            if let Some((length, dates)) = stamp(&self.text[start..]).filter(|_| is_start) {
                self.take_date(start..start + length, dates);
            }
        }
        references.into_iter().for_each(|span| self.blank(span));
        for spelt in spelling::find(&self.text.replace('_', "-")) {
            let dates: Vec<_> = spelt.readings.iter().map(|(_, date)| *date).collect();
            // Two dates of a range have one span.
            if !self.text[spelt.span.clone()].trim().is_empty()
                && !self.is_version(spelt.span.start)
            {
                self.take_date(spelt.span, dates);
            }
        }
    }

    fn is_version(&self, start: usize) -> bool {
        is_listed("version", &fold(word_before(&self.text, start).1))
    }

    fn take_date(&mut self, span: Range<usize>, dates: Vec<Date>) {
        self.note(span.clone(), dates);
        let time = TIME
            .find(&self.text[span.end..])
            .map_or("", |time| time.as_str());
        // Four digits in a row may as well be a number.
        let is_time = time.trim_matches(|c: char| !c.is_ascii_digit()).len() > 4;
        let time = time.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
        self.blank(span.start..span.end + if is_time { time } else { 0 });
    }

    fn take_numbers(&mut self, is_descriptive: bool) {
        let text = self.text.clone();
        for parts in NUMBER.captures_iter(&text) {
            let (whole, number) = (
                parts.get_match(),
                parts.get(2).expect("it always takes part"),
            );
            let (word_start, word) = word_before(&text, number.start());
            let (word, is_glued) = (fold(word), !parts[1].is_empty());
            let role = if is_listed("version", &word) {
                Lead::Version
            } else if is_listed("reference", &word)
                || Row::new(&word)
                    .titles()
                    .any(|(kind, _)| kind.is_commercial())
            {
                Lead::Reference
            } else if is_listed("device", &word) {
                Lead::Device
            } else if word.is_empty()
                || is_filler(&word)
                || Row::new(&word).titles().next().is_some()
            {
                Lead::Filler
            } else {
                Lead::Other
            };
            let is_code = is_glued && role == Lead::Other && parts[1].chars().count() <= 4;
            if role.is_kept(number.as_str(), is_code, is_descriptive)
                && !is_random(whole.as_str(), role)
            {
                let is_named = role == Lead::Version || is_code || is_glued && parts[1].len() <= 4;
                self.note(
                    if is_named { word_start } else { number.start() }..number.end(),
                    Vec::new(),
                );
            }
        }
    }
}

/// What the word before a number makes of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Version,
    Reference,
    Device,
    Filler,
    Other,
}

impl Lead {
    fn is_kept(self, number: &str, is_code: bool, is_descriptive: bool) -> bool {
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        let is_year = number[..digits]
            .parse()
            .is_ok_and(|year: u32| (1990..2040).contains(&year));
        match self {
            Self::Version => true,
            Self::Device => false,
            _ if number.contains('.') || is_code => true,
            // Safari counts copies with one digit.
            Self::Reference => number.len() > 1,
            _ if EPOCH.is_match(number) && !is_descriptive => false,
            Self::Filler => {
                !number.starts_with('0')
                    && (digits > 4 || is_year || digits < number.len() && number.len() > 5)
            }
            Self::Other => number.len() > 1,
        }
    }
}

/// Whether devices or programs put this folded word before a counter.
fn is_counted_by(word: &str) -> bool {
    is_listed("device", word) || is_filler(word) && !is_listed("reference", word)
}

/// The word that ends at `start`, or one separator before it, with its own start.
fn word_before(text: &str, start: usize) -> (usize, &str) {
    let before = text[..start].trim_end_matches(['#', '.']);
    let before = before
        .strip_suffix([' ', '_', '-'])
        .unwrap_or(before)
        .trim_end_matches('.');
    let from = before.trim_end_matches(char::is_alphabetic).len();
    (from, &before[from..])
}

/// The length and the readings of the date that `text` starts with, if no other number goes on from it.
fn stamp(text: &str) -> Option<(usize, Vec<Date>)> {
    let found = STAMP.find(text)?;
    let after = &text[found.end()..];
    if after.starts_with(|c: char| c.is_ascii_digit()) && (!TIME.is_match(after) || found.len() > 8)
    {
        return None;
    }
    let digits: String = found
        .as_str()
        .chars()
        .filter(char::is_ascii_digit)
        .collect();
    let dates = ["%Y%m%d", "%d%m%Y", "%m%d%Y"]
        .iter()
        .filter_map(|order| Date::strptime(order, &digits).ok());
    let dates: Vec<_> = dates
        .filter(|date| (1900..2100).contains(&date.year()))
        .collect();
    (!dates.is_empty()).then_some((found.len(), dates))
}

/// Whether it is a hash or a random token. A reference may look like one in capitals.
fn is_random(text: &str, lead: Lead) -> bool {
    text.split(['-', '.', '/']).any(|part| {
        let has = |class: fn(&u8) -> bool| part.as_bytes().iter().any(class);
        let pairs = part.as_bytes().windows(2);
        let changes = pairs
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
            .count();
        let is_hexadecimal = part.bytes().all(|byte| byte.is_ascii_hexdigit()) && changes > 0;
        if has(u8::is_ascii_lowercase) {
            part.len() >= 7 && (is_hexadecimal || changes >= 3)
        } else {
            is_hexadecimal
                && (part.len() >= 16 || part.len() >= 8 && changes >= 3 && lead != Lead::Reference)
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn texts(name: &str) -> String {
        let is_picture = [".jpg", ".png"]
            .iter()
            .any(|ending| name.to_lowercase().ends_with(ending));
        let texts: Vec<_> = marks(name, is_picture)
            .into_iter()
            .map(|mark| mark.text)
            .collect();
        texts.join(" ")
    }

    #[test]
    fn dates_versions_and_references_are_marks() {
        for (name, expected) in [
            ("backup-2026-02-01.zip", "2026-02-01"),
            ("statement_20260101_20260131.pdf", "20260101 20260131"),
            ("Lease 14.03.2026.pdf", "14.03.2026"),
            ("minutes 3 March 2026.docx", "3-march-2026"),
            ("IMG_20260330_142200.jpg", "20260330"),
            ("PXL_20260330_142200123.jpg", "20260330"),
            ("IMG-20260330-WA0007.jpg", "20260330"),
            ("Screenshot 2026-09-14 at 10.42.07.png", "2026-09-14"),
            ("Scan_14032026102200.pdf", "14032026"),
            ("2026-03-14_0001.pdf", "2026-03-14"),
            ("export 2025.csv", "2025"),
            ("report_2025-11.pdf", "2025-11"),
            ("budget_Q3_2026.xlsx", "q3 2026"),
            ("EM200_EN_v3.pdf", "em200 v3"),
            ("spec-v1.2.10 (1).pdf", "v1.2.10"),
            ("manual_2.4.pdf", "2.4"),
            ("contract_draft_3.docx", "draft-3"),
            ("INV-2026-0042.pdf", "inv-2026-0042"),
            ("Invoice-1A2B3C4D-0001.pdf", "1a2b3c4d-0001"),
            ("Rechnung_00471123.pdf", "00471123"),
            ("invoice_20260314_482913.pdf", "20260314 482913"),
            ("order #112-7734590.pdf", "112-7734590"),
            ("48213377.pdf", "48213377"),
            ("RE2026001.pdf", "re2026001"),
        ] {
            assert_eq!(texts(name), expected, "{name}");
        }
    }

    #[test]
    fn counters_and_hashes_give_way() {
        for name in [
            "IMG_2041.jpg",
            "IMG_2016.JPG",
            "DSC01234.JPG",
            "P1010023.JPG",
            "100_1234.JPG",
            "_MG_4821.jpg",
            "scan0001.pdf",
            "Tax scan 0003.pdf",
            "document (16).pdf",
            "file_8841.pdf",
            "dok_0048213.pdf",
            "Book1.xlsx",
            "Untitled 2.md",
            "invoice-2.pdf",
            "receipt copy 2.pdf",
            "a7f3c9e1.pdf",
            "dfb26202.pdf",
            "invoice_9f86d081884c7d65.pdf",
            "7zmEIeW2x4.pdf",
            "1773482520123.jpg",
            "getfile.php?id=48213",
            "3f2504e0-4f89-11d3-9a0c-0305e82c3301.pdf",
            "SKM_C224e26031410220.pdf",
        ] {
            assert_eq!(texts(name), "", "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_name_gives_marks_that_fit_in_a_name(name in r"(20[0-9]{6}|[0-9]{1,4}|[-_. /(]|v|März|年|IMG|\PC){0,12}") {
            for mark in marks(&name, false) {
                prop_assert!(!mark.text.is_empty() && !mark.text.contains(['/', ' ']), "{mark:?}");
            }
        }
    }
}
