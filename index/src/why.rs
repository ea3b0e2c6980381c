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
/// Further into a text, only lines that hold a word as it was typed are looked at.
const ANALYSED_BYTES: usize = 200_000;

/// The reason, and the offset in the text of the line that it quotes for the words.
pub(crate) fn why(
    candidate: &Candidate,
    words: &[Word],
    content: &Stored,
) -> (String, Option<usize>) {
    if candidate.keywords.is_named {
        return ("the name matches".into(), None);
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
    let (offset, excerpt) = (!found.is_empty())
        .then(|| excerpt(&content.text, &found))
        .flatten()
        .unzip();
    let keywords = (!found.is_empty()).then(|| match excerpt {
        Some(excerpt) => format!("matches {}: {excerpt}", list(&found)),
        None => format!("matches {}", list(&found)),
    });
    let reasons: Vec<_> = meaning.into_iter().chain(keywords).collect();
    (reasons.join("; "), offset)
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

/// The first of the lines that hold the most of `words`: its offset, and it from just before its first match.
fn excerpt(text: &str, words: &[&Word]) -> Option<(usize, String)> {
    let mut analyser = analyser();
    let typed: Vec<_> = words.iter().map(|word| word.typed.to_lowercase()).collect();
    let (mut best, mut offset) = (None, 0);
    for line in text.split_inclusive(['\n', '\x0c']) {
        let start = offset;
        offset += line.len();
        if start > ANALYSED_BYTES {
            if best.is_some() {
                break;
            }
            let lower = line.to_lowercase();
            if !typed.iter().any(|word| lower.contains(word)) {
                continue;
            }
        }
        let terms = terms(
            &mut analyser,
            &line[..line.floor_char_boundary(ANALYSED_BYTES)],
        );
        let place = |word: &&Word| {
            terms
                .iter()
                .find(|(term, _)| *term == word.term)
                .map(|(_, range)| range.start)
        };
        let places: Vec<_> = words.iter().filter_map(place).collect();
        if places.len() > best.map_or(0, |(count, _, _, _)| count) {
            best = places
                .iter()
                .min()
                .map(|first| (places.len(), start, line, *first));
        }
    }
    let (_, start, line, first) = best?;
    let quoted = match line[..first]
        .trim_start()
        .rmatch_indices(' ')
        .nth(LEAD_WORDS)
    {
        Some((cut, _)) if line.chars().count() > EXCERPT_CHARACTERS => {
            format!("…{}", shorten(&line.trim_start()[cut..]))
        }
        _ => shorten(line),
    };
    Some((start, quoted))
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
