//! The line that says best what a document is about.

use dz_read::Format;

use crate::reading::Reading;
use crate::text::business::squeezed;
use crate::text::name::{Name, is_default, without_date};
use crate::text::row::{Row, word_count};
use dz_types::Kind;

const HEAD_ROWS: usize = 6;
const MOST_WORDS: usize = 9;
/// How many of a table's column names stand for it.
const COLUMNS: usize = 3;

/// The heading of a `kind`, without its date or section number.
pub(crate) fn heading(reading: &Reading, kind: Kind, custom: Option<&str>) -> Option<String> {
    match kind {
        Kind::Photo | Kind::Image | Kind::Receipt | Kind::Invoice | Kind::Statement => return None,
        // The head of a ticket is often its passenger's name.
        Kind::Booking => {
            return reading
                .metadata
                .title
                .as_deref()
                .filter(|_| reading.subject.content.format != Format::Pdf)
                .and_then(usable);
        }
        Kind::Screenshot => return window_title(reading),
        _ => {}
    }
    // The name of the user's kind is added anyway, so another line says more.
    let usable = |text: &str| {
        usable(text).filter(|title| custom.is_none_or(|custom| squeezed(custom) != squeezed(title)))
    };
    let metadata = reading.metadata;
    let stated = metadata.heading.as_deref().and_then(usable);
    // A title property is often a template's, or the name of the file that was printed.
    let property = metadata
        .title
        .as_deref()
        .filter(|title| !title.contains(".doc") && Name::new(title).usual_kind.is_none())
        .and_then(usable)
        .filter(|title| Name::new(title).is_descriptive());
    let rows = body(reading);
    let rows = &rows[..rows.len().min(HEAD_ROWS)];
    let names_kind = |text: &str| Row::new(text).titles().any(|(said, _)| said == kind);
    // The largest type is often a slogan or a firm; a short line with "report" in it is the title.
    let announced = rows
        .iter()
        .filter(|row| {
            kind == Kind::Document
                && row.cells().count() == 1
                && (2..=MOST_WORDS).contains(&word_count(&row.text))
        })
        .filter(|row| !row.text.ends_with(['.', ',']) && names_kind(&row.text))
        .find_map(|row| usable(&row.text))
        .filter(|_| {
            stated
                .as_deref()
                .is_none_or(|stated| word_count(stated) <= 2 && !names_kind(stated))
        });
    let first_row = || {
        let mut lines = rows.iter().filter(|row| !row.text.ends_with([',', ':']));
        lines.find_map(|row| {
            let cells: Vec<_> = row
                .cells()
                .take(COLUMNS)
                .map(|cell| &row.text[cell])
                .collect();
            usable(&cells.join(" "))
        })
    };
    let heading = announced.or(stated).or(property).or_else(first_row)?;
    if kind == Kind::Manual && is_only_title(&heading, kind) {
        let product = rows
            .iter()
            .filter(|row| row.titles().next().is_none() && word_count(&row.text) <= 4);
        if let Some(product) = product.filter_map(|row| usable(&row.text)).next() {
            return Some(format!("{product} {heading}"));
        }
    }
    Some(heading)
}

/// Whether `text` is little more than a name of the `kind`, as in "User manual".
fn is_only_title(text: &str, kind: Kind) -> bool {
    let row = Row::new(text);
    row.titles()
        .any(|(said, mark)| said == kind && mark.span.len() + 2 >= row.text.len())
}

/// The rows after a mail's headers or a Markdown file's front matter.
fn body<'a>(reading: &'a Reading) -> &'a [Row] {
    let content = reading.subject.content;
    let front_matter = content
        .text
        .strip_prefix("---")
        .filter(|_| content.format == Format::Markdown)
        .and_then(|rest| rest.split_once("\n---"));
    let skipped = front_matter.map_or(0, |(fields, _)| {
        fields
            .lines()
            .filter(|line| line.contains(char::is_alphanumeric))
            .count()
    });
    let is_header = |row: &&Row| {
        content.format == Format::Mail
            && ["From: ", "To: ", "Subject: ", "Date: "]
                .iter()
                .any(|name| row.text.starts_with(name))
    };
    let skipped = skipped + reading.rows.iter().take_while(is_header).count();
    reading.rows.get(skipped..).unwrap_or_default()
}

/// The first words near the top of a screen, below its clock and icons.
fn window_title(reading: &Reading) -> Option<String> {
    let rows = reading.rows.iter().take(3);
    rows.flat_map(|row| row.cells().map(|cell| &row.text[cell]))
        .filter(|cell| {
            word_count(cell) <= 6
                && cell.chars().count() >= 5
                && !cell.contains([':', '%', '@', '/'])
        })
        .find_map(usable)
}

/// `text` as a title, unless it is a number, a default such as "Sheet1", or a paragraph.
fn usable(text: &str) -> Option<String> {
    let (text, _) = without_date(&Row::new(text).text);
    let is_section = |word: &&str| word.contains('.') && !word.contains(char::is_alphabetic);
    let words: Vec<_> = text.split_whitespace().skip_while(is_section).collect();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let is_words = (1..=20).contains(&word_count(&text))
        && letters >= 2
        && letters * 2 > text.trim().chars().count();
    let mut kept = &words[..words.len().min(MOST_WORDS)];
    // A sentence that is cut must not end in "of the".
    while let [rest @ .., last] = kept
        && words.len() > MOST_WORDS
        && rest.len() >= 4
        && last.len() <= 3
    {
        kept = rest;
    }
    let title = kept.join(" ");
    (is_words && !is_default(&title)).then_some(title)
}
