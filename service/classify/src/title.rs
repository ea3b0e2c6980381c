//! Titles that a person would choose.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_segmentation::UnicodeSegmentation;

use crate::Evidence;
use crate::heading::heading;
use crate::reading::Reading;
use crate::sort::{self, Sort};
use crate::text::business::{self, squeezed, without_legal_form};
use crate::text::lexicon::is_cjk;
use crate::text::name::without_date;
use crate::text::row::{Row, word_count};
use dz_types::Kind;

/// Leaves room for a date, a counter and an extension within any file system's limit.
const MAX_BYTES: usize = 80;

/// The rows in which a document's issuer is sought.
const COMPANY_ROWS: usize = 8;
/// How many words may stand before the name of a sort.
const SUBJECT_WORDS: usize = 7;

/// How the note on where the title came from starts.
pub(crate) const NOTE: &str = "The title is";

/// The title for a file: its own name if that is good, else its vendor and kind, else its heading.
pub(crate) fn choose(
    reading: &Reading,
    kind: Kind,
    custom: Option<&str>,
    vendor: Option<&str>,
    evidence: &mut Evidence,
) -> String {
    let sort = sort::of(reading, kind).filter(|_| custom.is_none());
    let word = custom
        .or(sort.as_ref().map(|sort| sort.name))
        .unwrap_or_else(|| kind_word(reading, kind));
    let by_vendor = || {
        let name = without_initials_points(&without_legal_form(vendor?));
        Some(if squeezed(&name).ends_with(&squeezed(word)) {
            name
        } else {
            format!("{name} {word}")
        })
    };
    let options = [
        (
            keeps_name(reading, kind).then(|| reading.name.stem.text.clone()),
            "the file's own name",
        ),
        (
            by_vendor().filter(|_| kind.is_commercial()),
            "the vendor and the kind",
        ),
        (
            sort.as_ref().map(|sort| by_sort(reading, kind, sort)),
            "the sort of document",
        ),
        (
            heading(reading, kind, custom).map(|heading| ending_in(&heading, kind, custom)),
            "the heading",
        ),
        (
            (reading.name.is_descriptive()
                && (is_borne_out(reading) || !reading.name.has_machine_mark())
                && !is_misleading(reading, kind))
            .then(|| reading.name.stem.text.clone()),
            "the file's own name, for want of a better one",
        ),
        (custom.map(str::to_owned), "the kind alone"),
    ];
    let (title, source) = options
        .into_iter()
        .filter_map(|(text, source)| Some((slug(&text?), source)))
        .find(|(title, _)| !title.is_empty())
        .unwrap_or_else(|| (kind.to_string(), "the kind alone"));
    evidence.notes.push(format!("{NOTE} {source}."));
    title
}

/// A title that says the `sort`, and whose it is or what it is about.
fn by_sort(reading: &Reading, kind: Kind, sort: &Sort) -> String {
    let named = sort
        .heading
        .as_deref()
        .map_or(sort.name.into(), |heading| without_date(heading).0);
    // The head of a table only names its columns.
    let heading = heading(reading, kind, None)
        .filter(|_| kind != Kind::Spreadsheet || sort.heading.is_some());
    let is_telling =
        |text: &str| sort.is_named_in(text) && word_count(text) > word_count(sort.name);
    let company = || {
        let mut head = reading
            .rows
            .iter()
            .take(COMPANY_ROWS)
            .filter(|_| !kind.is_commercial() && sort.name != "cv");
        head.find_map(|row| {
            Some(without_legal_form(
                &row.text[business::companies(row).first()?.clone()],
            ))
        })
    };
    match heading {
        Some(heading) if is_telling(&heading) => heading,
        _ if is_telling(&named) => named,
        heading => match company().or(heading.filter(|heading| !sort.is_named_in(heading))) {
            Some(subject) => format!(
                "{} {named}",
                subject
                    .split(' ')
                    .take(SUBJECT_WORDS)
                    .collect::<Vec<_>>()
                    .join(" ")
            ),
            None => named,
        },
    }
}

/// Writes `D.I.Y.` as one word.
fn without_initials_points(name: &str) -> String {
    let is_initials = |word: &str| word.split('.').all(|part| part.chars().count() <= 1);
    let words = name.split(' ').map(|word| {
        if is_initials(word) {
            word.replace('.', "")
        } else {
            word.to_owned()
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// A heading, followed by a word for its kind unless it has that word.
fn ending_in(heading: &str, kind: Kind, custom: Option<&str>) -> String {
    let needs_word = matches!(kind, Kind::Screenshot | Kind::Manual | Kind::Warranty)
        && !Row::new(heading).titles().any(|(said, _)| said == kind);
    let word = custom.or(needs_word.then(|| kind.as_str()));
    match word.filter(|word| !squeezed(heading).contains(&squeezed(word))) {
        Some(word) => format!("{} {word}", without_legal_form(heading)),
        None => heading.to_owned(),
    }
}

/// Whether the file's name is better than any that its content would give.
pub(crate) fn keeps_name(reading: &Reading, kind: Kind) -> bool {
    let name = &reading.name;
    let nothing_better = matches!(kind, Kind::Installer | Kind::Temp | Kind::Other)
        || (!reading.has_text()
            && !kind.is_picture()
            && reading.subject.content.picture_pages.is_empty());
    // A picture's text, if it has any, is no test of its name.
    let is_chosen = name.is_phrased()
        || matches!(kind, Kind::Photo | Kind::Image) && name.is_descriptive()
        || !kind.is_commercial() && !name.has_machine_mark() && is_borne_out(reading);
    nothing_better || (is_chosen && !is_misleading(reading, kind))
}

/// Whether the name calls the file another kind of paperwork.
fn is_misleading(reading: &Reading, kind: Kind) -> bool {
    let name = &reading.name;
    kind.is_commercial()
        && !name.says(kind)
        && name.stem.titles().any(|(said, _)| said.is_commercial())
}

/// Whether the text has every word by which the name describes it.
fn is_borne_out(reading: &Reading) -> bool {
    let words = reading.name.descriptive_words();
    let is_printed = |word: &String| {
        let mut rows = reading.rows.iter();
        rows.any(|row| squeezed(&row.text).contains(word))
    };
    !words.is_empty() && words.iter().all(is_printed)
}

/// The kind's name; for a CJK document, its own word for it.
fn kind_word<'a>(reading: &'a Reading, kind: Kind) -> &'a str {
    let printed = reading
        .rows
        .iter()
        .take(8)
        .flat_map(|row| row.titles())
        .find(|(said, mark)| *said == kind && mark.phrase.contains(is_cjk));
    printed.map_or(kind.as_str(), |(_, mark)| mark.phrase)
}

/// Lower-case words joined by hyphens, in any script, cut at a word where it is too long.
pub(crate) fn slug(text: &str) -> String {
    let text: String = text
        .nfc()
        .filter(|c| !matches!(c, '\'' | '’'))
        .collect::<String>()
        .to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let mut slug = String::new();
    for word in words.filter(|word| word.contains(char::is_alphanumeric)) {
        if slug.is_empty() {
            let fitting = word
                .grapheme_indices(true)
                .take_while(|(at, letter)| at + letter.len() <= MAX_BYTES);
            slug.extend(fitting.map(|(_, letter)| letter));
        } else if slug.len() + 1 + word.len() <= MAX_BYTES {
            slug.push('-');
            slug.push_str(word);
        } else {
            break;
        }
    }
    slug
}
