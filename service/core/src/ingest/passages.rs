//! Chooses the stretches of a text that are embedded.

use dz_read::{Content, Format};

use super::sections::sections;
use crate::models::PASSAGE_TOKENS;

/// Passages embedded for one file, spread evenly over a text that has more.
const MOST: usize = 8;
/// Tokens are estimated in quarters, since a Latin letter is about one.
const QUARTERS: usize = 4 * PASSAGE_TOKENS;
/// A last passage that is shorter says too little by itself.
const LEAST_QUARTERS: usize = QUARTERS / 5;
/// A sign or a brand in a photo is not what the photo is about.
const STRAY_TEXT_BYTES: usize = 30;

/// The passages of the `subject` that `file` is judged by, and then the start of each other section,
/// each with its member's name. The first is empty if the subject has no text to judge by.
pub(super) fn of_file(file: &Content, subject: &Content) -> Vec<(Option<String>, String)> {
    let (own, others): (Vec<_>, Vec<_>) = sections(file)
        .into_iter()
        .partition(|(_, it)| std::ptr::eq(*it, subject));
    let name = own.into_iter().next().and_then(|(name, _)| name);
    // The rest of a table or a listing means what its start means.
    let is_prose = !matches!(
        subject.format,
        Format::Csv | Format::Workbook | Format::Statement | Format::Data | Format::Archive
    );
    let later = if is_prose {
        passages(&subject.text)
    } else {
        Vec::new()
    };
    let own = std::iter::once(opening(subject)).chain(later.into_iter().skip(1));
    let others = others
        .into_iter()
        .map(|(name, content)| (name, opening(content)));
    let others = others.filter(|(_, text)| !text.is_empty()).take(MOST);
    own.map(|text| (name.clone(), text)).chain(others).collect()
}

fn opening(content: &Content) -> String {
    if content.format == Format::Picture && content.text.len() < STRAY_TEXT_BYTES {
        return String::new();
    }
    tidy(content.first_text().trim_start())
}

/// The passages of `text`, starting with its beginning, with runs of spaces made single.
fn passages(text: &str) -> Vec<String> {
    let mut starts = Vec::new();
    let mut used = QUARTERS;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let at_word = previous.is_whitespace() || !c.is_ascii() || used > 2 * QUARTERS;
        if used >= QUARTERS && at_word && !c.is_whitespace() {
            starts.push(at);
            used = 0;
        }
        used += quarters(c, previous);
        previous = c;
    }
    if starts.len() > 1 && used < LEAST_QUARTERS {
        starts.pop();
    }
    let count = starts.len().min(MOST);
    (0..count)
        .map(|number| tidy(&text[starts[number * starts.len() / count]..]))
        .collect()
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

    #[test]
    fn a_short_text_is_one_tidy_passage() {
        assert_eq!(
            passages("  Total   4.20\r\n\r\n  Cash\t5\n"),
            ["Total 4.20\nCash 5"]
        );
        assert!(passages(" \n\x0c").is_empty());
    }

    #[test]
    fn passages_spread_over_a_long_text() {
        let text = "early ".repeat(5000) + &"later ".repeat(5000);
        let passages = passages(&text);
        assert_eq!(passages.len(), MOST);
        assert!(passages[0].starts_with("early") && passages[MOST - 1].starts_with("later"));
    }

    #[test]
    fn text_without_spaces_is_split_too() {
        assert_eq!(passages(&"領収書".repeat(300)).len(), 3);
    }
}
