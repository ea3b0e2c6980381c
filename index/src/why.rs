//! Says in a line why a file was found.

use crate::{Part, Passage, keywords::Word, rank::Candidate};

const EXCERPT_CHARACTERS: usize = 90;
/// Words shown before the first match in an excerpt.
const LEAD_WORDS: usize = 3;

/// The reason. It quotes the file's `passage` and `description`, as far as those are given.
pub(crate) fn why(
    candidate: &Candidate,
    words: &[Word],
    passage: Option<&Passage>,
    description: &str,
) -> String {
    if candidate.keywords.is_named {
        return "the name matches".into();
    }
    let found: Vec<_> = (words.iter().enumerate())
        .filter_map(|(number, word)| (candidate.keywords.words >> number & 1 == 1).then_some(word))
        .collect();
    let meaning = match candidate.nearest {
        Some(Part::Picture) => Some("the picture matches".into()),
        Some(Part::Description) => Some(quoting("the description matches", description)),
        Some(Part::Passage(_)) if found.is_empty() => Some(quoting(
            "the meaning matches",
            passage.map_or("", |it| &it.text),
        )),
        _ => None,
    };
    let keywords = (!found.is_empty()).then(|| match passage.and_then(excerpt) {
        Some(excerpt) => format!("matches {}: {excerpt}", list(&found)),
        None => format!("matches {}", list(&found)),
    });
    Vec::from_iter(meaning.into_iter().chain(keywords)).join("; ")
}

fn quoting(claim: &str, text: &str) -> String {
    if text.is_empty() {
        claim.into()
    } else {
        format!("{claim}: {}", shorten(text))
    }
}

/// The words as they were typed, leaving out those that are pieces of another.
fn list(words: &[&Word]) -> String {
    let is_piece = |piece: &str| {
        words.iter().any(|word| {
            word.typed != piece
                && word
                    .typed
                    .split(|c: char| !c.is_alphanumeric())
                    .any(|part| part == piece)
        })
    };
    let mut shown: Vec<_> = words
        .iter()
        .filter(|word| !is_piece(&word.typed))
        .map(|word| format!("\"{}\"", word.typed))
        .collect();
    shown.dedup();
    shown.join(", ")
}

/// The passage's first line, from just before its first match.
fn excerpt(passage: &Passage) -> Option<String> {
    let line = passage.text.lines().next()?;
    let first = passage
        .marks
        .iter()
        .filter_map(|mark| line.find(mark))
        .min()?;
    Some(match line[..first].rmatch_indices(' ').nth(LEAD_WORDS) {
        Some((cut, _)) if line.chars().count() > EXCERPT_CHARACTERS => {
            format!("…{}", shorten(&line[cut..]))
        }
        _ => shorten(line),
    })
}

/// The start of `text` on one line.
fn shorten(text: &str) -> String {
    let mut characters = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1);
    let start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}
