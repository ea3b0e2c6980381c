//! Finds the place in a file's text that answers a query.

use std::ops::Range;

use crate::{
    keywords::Matches,
    words::{Analyser, squeeze},
};

/// The text is judged in stretches of at most so many bytes, and so many of the best one are quoted.
const STRETCH: usize = 1500;
const QUOTED: usize = 320;
/// Further into a text, only the lines that may hold a word are analysed.
const ANALYSED: usize = 20_000;
/// Of a longer line, the rest is not analysed.
const LONGEST_LINE: usize = 200_000;
/// What having all of the query's words adds to a stretch's cosine.
const WORDS_BONUS: f32 = 0.05;
/// A table of contents or an index has the words of every answer, and is none.
const CONTENTS_PENALTY: f32 = 0.1;
const LEAST_ENTRIES: usize = 4;

/// The place in a text that matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The byte of the text at which it starts.
    pub offset: usize,
    /// A few lines, the best one first.
    pub text: String,
    /// The query's words as they stand there and nearby.
    pub marks: Vec<String>,
}

#[derive(Default)]
struct Stretch {
    range: Range<usize>,
    cosine: f32,
    words: u128,
    /// The first of the lines with the most words: their number, its start, and its first match.
    best_line: (u32, usize, usize),
    places: Vec<Range<usize>>,
    lines: usize,
    /// The lines that end like an entry of a table of contents.
    entries: usize,
}

impl Passage {
    /// `cosines` are those of the passages that have vectors, by where they start. `None` if
    /// neither they nor the words point anywhere.
    pub(crate) fn find(text: &str, matches: &Matches, cosines: &[(usize, f32)]) -> Option<Self> {
        let whole: f32 = matches.rarity.iter().sum();
        let is_long = text.matches('\x0c').nth(2).is_some() || text.len() > ANALYSED;
        let score = |stretch: &Stretch| {
            let rarities = matches
                .rarity
                .iter()
                .zip(0..)
                .filter(|(_, at)| stretch.words >> at & 1 == 1);
            let share =
                rarities.map(|(rarity, _)| rarity).sum::<f32>() / whole.max(f32::MIN_POSITIVE);
            let is_contents = is_long && stretch.entries >= LEAST_ENTRIES.max(stretch.lines / 2);
            // A number means little to the model.
            let has_identifier = stretch.words & matches.identifiers != 0;
            stretch.cosine + WORDS_BONUS * share + f32::from(has_identifier)
                - CONTENTS_PENALTY * f32::from(is_contents)
        };
        let mut stretches = stretches(text, matches, cosines);
        let has_all = |stretch: &Stretch| {
            stretch.words != 0 && stretch.words.count_ones() as usize == matches.rarity.len()
        };
        if cosines.is_empty() || matches.rarity.len() == 1 && stretches.iter().any(has_all) {
            stretches.retain(|stretch| stretch.words != 0);
        }
        let best = stretches
            .iter()
            .rev()
            .max_by(|a, b| score(a).total_cmp(&score(b)))?;

        let (_, line, first) = if best.words == 0 {
            (0, best.range.start, best.range.start)
        } else {
            best.best_line
        };
        let lead = text.floor_char_boundary(first.saturating_sub(QUOTED / 3));
        let start = if lead <= line {
            line
        } else {
            text[lead..first].find(' ').map_or(first, |at| lead + at)
        };
        let quoted = &text[start..text.floor_char_boundary(start + QUOTED)];
        let blank = quoted.len() - quoted.trim_start().len();
        let mut marks: Vec<_> = best
            .places
            .iter()
            .map(|place| text[place.clone()].to_owned())
            .collect();
        marks.sort();
        marks.dedup();
        marks.retain(|mark| mark.len() <= QUOTED / 3);
        Some(Self {
            offset: start + blank,
            text: quoted
                .trim()
                .split(|c: char| c.is_control() && c != '\n' && c != '\t')
                .next()?
                .trim_end()
                .into(),
            marks,
        })
    }
}

/// A stretch ends with its page, and where an embedded passage starts.
fn stretches(text: &str, matches: &Matches, cosines: &[(usize, f32)]) -> Vec<Stretch> {
    let least = cosines
        .iter()
        .map(|(_, cosine)| *cosine)
        .reduce(f32::min)
        .unwrap_or(0.0);
    let (mut analyser, hints) = (Analyser::new(), hints(matches));
    let (mut stretches, mut cosines) = (Vec::<Stretch>::new(), cosines.iter().peekable());
    let (mut offset, mut is_page_new) = (0, true);
    for line in text.split_inclusive(['\n', '\x0c']) {
        let range = offset..offset + line.len();
        offset = range.end;
        let embedded = std::iter::from_fn(|| cosines.next_if(|(start, _)| *start < range.end));
        let embedded = embedded.max_by(|a, b| a.1.total_cmp(&b.1));
        let is_blank = line.trim().is_empty();
        if embedded.is_some()
            || !is_blank
                && (is_page_new
                    || stretches
                        .last()
                        .is_none_or(|last| last.range.len() > STRETCH))
        {
            let (start, cosine) = embedded.copied().unwrap_or((range.start, least));
            let start = text.floor_char_boundary(start);
            stretches.push(Stretch {
                range: start..start,
                cosine,
                ..Stretch::default()
            });
            is_page_new = false;
        }
        is_page_new |= line.ends_with('\x0c');
        let Some(stretch) = stretches.last_mut().filter(|_| !is_blank) else {
            continue;
        };
        stretch.range.end = range.end;
        stretch.lines += 1;
        stretch.entries += usize::from(ends_in_a_page_number(line));
        let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
        if range.start > ANALYSED && !may_hold(line, &hints) {
            continue;
        }
        let (words, places) = matches.words_in(&mut analyser, line);
        let places = places
            .into_iter()
            .map(|place| range.start + place.start..range.start + place.end);
        if let Some(first) = places
            .clone()
            .map(|place| place.start)
            .min()
            .filter(|_| words.count_ones() > stretch.best_line.0)
        {
            stretch.best_line = (words.count_ones(), range.start, first);
        }
        stretch.words |= words;
        stretch.places.extend(places);
    }
    stretches
}

/// Both ends of each term. Folding and stemming leave at least one of them as the text has it.
fn hints(matches: &Matches) -> Vec<String> {
    const CHARACTERS: usize = 4;
    let ends = |term: &String| {
        let characters: Vec<_> = term.chars().collect();
        let length = characters.len().min(CHARACTERS);
        [
            &characters[..length],
            &characters[characters.len() - length..],
        ]
        .map(String::from_iter)
    };
    let mut hints: Vec<_> = matches.terms.iter().flatten().flat_map(ends).collect();
    hints.sort();
    hints.dedup();
    hints
}

fn may_hold(line: &str, hints: &[String]) -> bool {
    let line = squeeze(line);
    hints.iter().any(|hint| line.contains(hint))
}

fn ends_in_a_page_number(line: &str) -> bool {
    let line = line.trim_end();
    let title = line.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=3).contains(&(line.len() - title.len()))
        && title.ends_with([' ', '\t', '.', '…'])
        && title.contains(char::is_alphabetic)
        && !title
            .trim_end_matches('.')
            .ends_with(|c: char| c.is_ascii_digit())
}
