//! Chooses the stretches of a text that are embedded.

use dz_read::{Content, Format, PAGE_BREAK};

use super::sections::sections;
use crate::models::PASSAGE_TOKENS;

/// Rises when a text is cut at other places.
pub(crate) const VERSION: &str = "2";
/// The most passages of one file, which is about 600 pages. A text that has more is sampled evenly.
const MOST: usize = 2000;
/// Tokens are estimated in quarters, since a Latin letter is about one.
const QUARTERS: usize = 4 * PASSAGE_TOKENS;
/// A last passage that is shorter says too little by itself.
const LEAST_QUARTERS: usize = QUARTERS / 5;
/// A sign or a brand in a photo is not what the photo is about.
const STRAY_TEXT_BYTES: usize = 30;

/// The passage that `file` is judged by, which opens its `subject`, and then all others. Each comes
/// with the byte of the joined text at which it starts, but the first with 0. That one may be empty.
pub(super) fn of_file(file: &Content, subject: &Content) -> Vec<(u32, String)> {
    let mut later = Vec::new();
    for section in sections(file) {
        let (content, is_subject) = (section.content, std::ptr::eq(section.content, subject));
        // The rest of a table or a listing means what its start means.
        let is_prose = !matches!(
            content.format,
            Format::Csv | Format::Workbook | Format::Statement | Format::Data | Format::Archive
        );
        let count = if is_prose { usize::MAX } else { 1 } * usize::from(!is_stray(content));
        let starts = starts(&content.text)
            .into_iter()
            .take(count)
            .skip(is_subject.into());
        // 0 stands for the first passage.
        later.extend(starts.map(|at| ((section.start + at).max(1) as u32, &content.text[at..])));
    }
    let count = later.len().min(MOST);
    let later = (0..count).map(|number| later[number * later.len() / count]);
    let later = later.map(|(start, rest)| (start, tidy(to_the_end_of_its_page(rest))));
    std::iter::once((0, opening(subject)))
        .chain(later)
        .collect()
}

fn is_stray(content: &Content) -> bool {
    content.format == Format::Picture && content.text.len() < STRAY_TEXT_BYTES
}

fn opening(content: &Content) -> String {
    if is_stray(content) {
        return String::new();
    }
    tidy(content.first_text().trim_start())
}

/// Where the passages of `text` start. A page starts a new one, unless the last has hardly begun.
fn starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let (mut used, mut is_in_mid_page) = (QUARTERS, false);
    let (mut previous, mut is_page_new) = (' ', true);
    for (at, c) in text.char_indices() {
        is_page_new |= c == PAGE_BREAK;
        let at_word = previous.is_whitespace() || !c.is_ascii() || used > 2 * QUARTERS;
        let is_short = used < LEAST_QUARTERS;
        if !c.is_whitespace() {
            if is_page_new && is_short && is_in_mid_page {
                // The passage before reaches a little past its end.
                starts.pop();
            }
            if used >= QUARTERS && at_word || is_page_new && (!is_short || is_in_mid_page) {
                starts.push(at);
                (used, is_in_mid_page) = (0, !is_page_new);
            }
            is_page_new = false;
        }
        used += quarters(c, previous);
        previous = c;
    }
    if is_in_mid_page && used < LEAST_QUARTERS {
        starts.pop();
    }
    starts
}

/// Or of the next, if there is too little on it to say anything.
fn to_the_end_of_its_page(text: &str) -> &str {
    let reach = &text[..text.floor_char_boundary(8 * QUARTERS)];
    let mut ends = reach.match_indices(PAGE_BREAK).map(|(at, _)| at);
    ends.find(|at| *at >= LEAST_QUARTERS / 2)
        .map_or(text, |end| &text[..end])
}

fn quarters(c: char, previous: char) -> usize {
    match c {
        ' ' => usize::from(previous != ' '),
        _ if c.is_alphabetic() && c < '\u{0900}' => 1,
        _ => 3,
    }
}

/// Somewhat more than a passage, since only the model knows where its tokens end.
fn tidy(text: &str) -> String {
    let mut passage = String::new();
    let mut used = 0;
    for c in text.chars() {
        let c = match c {
            '\n' | '\r' | '\x0c' => '\n',
            _ if c.is_whitespace() => ' ',
            _ => c,
        };
        if !(c.is_whitespace() && passage.ends_with([c, '\n'])) {
            passage.push(c);
            used += quarters(c, '\n');
        }
        if used > QUARTERS * 3 / 2 {
            break;
        }
    }
    passage.truncate(passage.trim_end().len());
    passage
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passages(text: &str) -> Vec<String> {
        let mut content = Content::default();
        content.text = text.into();
        of_file(&content, &content)
            .into_iter()
            .map(|(_, text)| text)
            .collect()
    }

    #[test]
    fn a_short_text_is_one_tidy_passage() {
        assert_eq!(
            passages("  Total   4.20\r\n\r\n  Cash\t5\n"),
            ["Total 4.20\nCash 5"]
        );
        assert_eq!(passages(" \n\x0c"), [""]);
    }

    #[test]
    fn every_page_has_a_passage_of_its_own() {
        let page = |number| format!("page{number} ").repeat(40);
        let passages = passages(&Vec::from_iter((0..30).map(page)).join("\x0c"));
        assert_eq!(
            passages[1..],
            Vec::from_iter((1..30).map(|number| page(number).trim().to_owned()))
        );
    }

    #[test]
    fn a_text_past_the_limit_is_sampled_to_its_end() {
        let passages = passages(&("early ".repeat(250_000) + &"later ".repeat(250_000)));
        assert_eq!(passages.len(), MOST + 1);
        assert!(passages[MOST].starts_with("later"));
    }

    #[test]
    fn text_without_spaces_is_split_too() {
        assert_eq!(passages(&"領収書".repeat(300)).len(), 3);
    }
}
