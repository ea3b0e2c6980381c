//! The candidates for the invoice, receipt or booking number.

use std::sync::LazyLock;

use regex::Regex;

use super::poll::Poll;
use crate::Field;
use crate::reading::Reading;
use crate::scorer::{Entry, Features};
use crate::text::lexicon::{Mark, Strength, Tag};
use crate::text::row::Row;
use crate::text::{column::Cell, figure::Figure, pattern::pattern, spelling};
use dz_types::Kind;

/// The rows in which a title can stand.
const HEAD_ROWS: usize = 15;

/// A code, after any punctuation. A short series in capitals may stand apart, as in `FV 12/2026`.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[ :.#°*()\[-]*((?:[A-Z]{1,2} [0-9])?[A-Za-z0-9](?:[A-Za-z0-9/_.-]*[A-Za-z0-9])?)")
});

/// The number that the issuer gave this document.
pub(super) fn find(reading: &Reading, kind: Kind, poll: &mut Poll) -> Option<String> {
    if !kind.is_commercial() {
        return None;
    }
    let mut entries = Vec::new();
    let mut add = |code: String, mut features: Features, label: &str, source: &str| {
        features.note_each([
            (code.len() <= 2, "it is very short"),
            (
                reading.code.booking.as_ref() == Some(&code),
                "the boarding code holds it",
            ),
            (entries.is_empty(), "it comes first"),
        ]);
        entries.push(Entry::new(Some(code), kind.as_str(), features).found_in(label, source));
    };
    for (index, row) in reading.rows.iter().enumerate() {
        for (mark, is_label) in labels(
            row,
            index.checked_sub(1).map(|above| &reading.rows[above]),
            kind,
        ) {
            let end = row
                .marks
                .iter()
                .filter(|word| word.tag == Tag::NumberWord)
                .fold(mark.span.end, |end, word| {
                    let follows = row.text.get(end..word.span.start).is_some_and(|between| {
                        between.len() <= 3 && !between.contains(char::is_alphanumeric)
                    });
                    if follows && !row.text[word.span.end..].starts_with('-') {
                        word.span.end
                    } else {
                        end
                    }
                });
            let rest = &row.text[end..];
            let explicit =
                is_label || end > mark.span.end || rest.trim_start().starts_with(['#', ':']);
            // A code such as `INV-100` starts with what looks like its label.
            let rest =
                if end == mark.span.end && mark.phrase == "inv" && rest.starts_with(['-', '/']) {
                    &row.text[mark.span.start..]
                } else {
                    rest
                };
            let own_kind = row
                .marks_in(mark.span.clone())
                .any(|cue| matches!(cue.tag, Tag::Cue(_, said) if said == kind));
            let of_booking = row
                .marks_in(mark.span.clone())
                .any(|cue| matches!(cue.tag, Tag::Cue(_, Kind::Booking)));
            let mut features = Features::default();
            features.note_each([
                (mark.tag == Tag::OrderNumber, "it is an order's number"),
                (
                    of_booking && kind != Kind::Booking,
                    "it is a booking's number",
                ),
                (explicit, "its label says number"),
                (own_kind, "its label names the file's kind"),
                (row.is_prose_at(mark.span.start), "it is in a sentence"),
            ]);
            let is_locator = explicit && kind == Kind::Booking;
            if let Some(code) = code(rest, is_locator) {
                features.note("it follows its label");
                add(code, features, mark.phrase, &row.text);
            } else if let Some(below) = Cell::at(&reading.rows, index, mark.span.start)
                .below(&reading.rows)
                .next()
                && let Some(code) = code(below.text(), is_locator)
                    .filter(|code| explicit && code.len() + 1 >= below.span.len())
            {
                features.note("it is under its label");
                add(code, features, mark.phrase, &below.row.text);
            }
        }
    }
    let head = &reading.rows[..reading.rows.len().min(HEAD_ROWS)];
    let from_title = head
        .iter()
        .skip_while(|row| !row.titles().any(|(said, _)| said == kind));
    for row in from_title.take(3) {
        if let Some(code) = by_title(row, kind) {
            add(
                code,
                Features::of("it is beside the title"),
                "beside the title",
                &row.text,
            );
        }
    }
    if let Some(code) = reading.code.booking.clone() {
        add(code, Features::default(), "code", "the boarding code");
    }
    poll.decide(Field::DocumentNumber, kind, entries)
}

/// A code with no label: one that ends the title's cell, or follows a lone `#` near the title.
fn by_title(row: &Row, kind: Kind) -> Option<String> {
    let title = row.titles().filter(|(said, _)| *said == kind).last();
    let rest = match title {
        Some((_, mark)) => &row.text[mark.span.end..],
        None => row.text.strip_prefix('#')?,
    };
    let cell = rest.trim_start().split("  ").next()?;
    let is_year = |code: &str| matches!(code.parse(), Ok(1990..2100));
    code(cell, false).filter(|code| cell.ends_with(code) && code.len() >= 3 && !is_year(code))
}

/// The phrases that can introduce a number, and whether each says "number" itself. A bare "No."
/// counts under the document's title.
fn labels<'a>(
    row: &'a Row,
    above: Option<&Row>,
    kind: Kind,
) -> impl Iterator<Item = (&'a Mark, bool)> {
    let under_title = above.is_some_and(|above| above.titles().any(|(said, _)| said == kind));
    row.marks.iter().filter_map(move |mark| match mark.tag {
        Tag::Number => Some((mark, says_number(row, mark))),
        Tag::OrderNumber if kind != Kind::Invoice => Some((mark, true)),
        // Any name of its kind will do beside a word for "number", as in "código da reserva".
        Tag::Cue(Strength::Title, said) if said == kind => {
            let near = mark.span.start.saturating_sub(14)..mark.span.end + 2;
            let is_numbered = row.marks_in(near).any(|word| word.tag == Tag::NumberWord)
                || row.text[mark.span.end..].trim_start().starts_with('#');
            let is_label = row.marks.iter().any(|other| {
                other.tag == Tag::Number
                    && other.span.end >= mark.span.end
                    && other.span.start < mark.span.end
            });
            (is_numbered && !is_label).then_some((mark, true))
        }
        Tag::NumberWord if under_title && row.cell_at(mark.span.start).start == mark.span.start => {
            Some((mark, false))
        }
        _ => None,
    })
}

/// The code that `text` starts with. It has a digit, unless it may be a locator such as `KXQWRT`.
fn code(text: &str, may_be_letters: bool) -> Option<String> {
    let found = CODE.captures(text)?.get(1)?;
    let code = found.as_str();
    let is_locator =
        may_be_letters && code.len() == 6 && code.bytes().all(|b| b.is_ascii_uppercase());
    let is_date = spelling::find(text)
        .iter()
        .any(|date| date.span.start == found.start() && date.span.end >= found.end());
    let is_amount = (code.contains('.') && Figure::parse(code).is_some())
        || text[found.end()..]
            .strip_prefix(',')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_code = (2..=40).contains(&code.len())
        && (is_locator || code.contains(|c: char| c.is_ascii_digit()));
    (is_code && !is_date && !is_amount).then(|| code.to_owned())
}

/// Whether a label is more than the name of a kind: "Rechnungsnummer" and not just "Rechnung".
fn says_number(row: &Row, label: &Mark) -> bool {
    !row.titles().any(|(_, title)| title.span == label.span)
        && !row
            .marks
            .iter()
            .any(|mark| mark.tag == Tag::Refund && mark.span == label.span)
}

/// The first number that `rows` label as their own, after its label.
pub(crate) fn first_in(rows: &[Row], kind: Kind) -> Option<(&'static str, String)> {
    rows.iter().find_map(|row| {
        let (mark, _) = labels(row, None, kind).find(|(mark, _)| mark.tag != Tag::OrderNumber)?;
        let word = row
            .marks_in(mark.span.end..mark.span.end + 3)
            .find(|word| word.tag == Tag::NumberWord);
        Some((
            mark.phrase,
            code(&row.text[word.unwrap_or(mark).span.end..], false)?,
        ))
    })
}
