//! Says in a line why a file was found.

use crate::{
    Part, Stored,
    keywords::Word,
    rank::Candidate,
    words::{analyser, terms},
};

const EXCERPT_CHARACTERS: usize = 90;
/// Words shown before the first match in an excerpt.
const LEAD_WORDS: usize = 3;
/// An excerpt is sought only this far into a text.
const SEARCHED_BYTES: usize = 200_000;

pub(crate) fn why(candidate: &Candidate, words: &[Word], content: &Stored) -> String {
    if candidate.keywords.is_named {
        return "the name matches".into();
    }
    let found: Vec<_> = (words.iter().enumerate())
        .filter_map(|(number, word)| (candidate.keywords.words >> number & 1 == 1).then_some(word))
        .collect();
    let meaning = match candidate.nearest {
        Some(Part::Picture) => Some("the picture matches".into()),
        Some(Part::Description) => Some(quoting("the description matches", &content.description)),
        Some(Part::Passage(_)) if found.is_empty() => {
            Some(quoting("the meaning matches", &content.text))
        }
        _ => None,
    };
    let keywords = (!found.is_empty()).then(|| match excerpt(&content.text, &found) {
        Some(excerpt) => format!("matches {}: {excerpt}", list(&found)),
        None => format!("matches {}", list(&found)),
    });
    meaning
        .into_iter()
        .chain(keywords)
        .collect::<Vec<_>>()
        .join("; ")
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

/// The first of the lines that hold the most of `words`, from just before its first match.
fn excerpt(text: &str, words: &[&Word]) -> Option<String> {
    let mut analyser = analyser();
    let lines = text[..text.floor_char_boundary(SEARCHED_BYTES)]
        .lines()
        .rev()
        .filter_map(|line| {
            let terms = terms(&mut analyser, line);
            let place = |word: &&Word| {
                terms
                    .iter()
                    .find(|(term, _)| *term == word.term)
                    .map(|(_, range)| range.start)
            };
            let places: Vec<_> = words.iter().filter_map(place).collect();
            Some((places.len(), line, *places.iter().min()?))
        });
    let (_, line, first) = lines.max_by_key(|(count, ..)| *count)?;
    Some(
        match line[..first]
            .trim_start()
            .rmatch_indices(' ')
            .nth(LEAD_WORDS)
        {
            Some((cut, _)) if line.chars().count() > EXCERPT_CHARACTERS => {
                format!("…{}", shorten(&line.trim_start()[cut..]))
            }
            _ => shorten(line),
        },
    )
}

/// The start of `text` on one line.
fn shorten(text: &str) -> String {
    let mut characters = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1);
    let start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}
