//! What a document's words say about its kind.

use std::collections::BTreeMap;

use super::observations::Observations;
use crate::reading::Reading;
use crate::text::lexicon::{Mark, Strength, Tag};
use crate::text::row::{Row, word_count};
use dz_types::Kind;

pub(super) const HEADED: &str = "its heading names the kind";
pub(super) const WORDED: &str = "it has the kind's phrases";

/// The most strong phrases that count for one kind, however many there are.
const CEILING: f32 = 4.7;
/// A kind shows early. Later phrases count for less, or a long report would resemble everything.
const OPENING_WORDS: usize = 400;

pub(super) fn observe(reading: &Reading, seen: &mut Observations) {
    let stated = [&reading.metadata.heading, &reading.metadata.title]
        .into_iter()
        .flatten()
        .map(|text| Row::new(text));
    let stated: Vec<_> = stated.collect();
    let mut titles: BTreeMap<Kind, (f32, &str)> = BTreeMap::new();
    let mut phrases: BTreeMap<Kind, BTreeMap<&str, f32>> = BTreeMap::new();
    let mut words = 0;
    for (index, row) in stated
        .iter()
        .map(|row| (0, row))
        .chain(reading.rows.iter().enumerate())
    {
        for mark in &row.marks {
            let Tag::Cue(strength, kind) = mark.tag else {
                continue;
            };
            // These words name a file; in its text they say nothing.
            if kind.is_picture() || kind == Kind::Installer {
                continue;
            }
            let weight = if strength == Strength::Title {
                title_weight(row, mark, index).max(large_title_weight(reading, row, mark))
            } else {
                0.0
            };
            if weight > titles.get(&kind).map_or(0.0, |best| best.0) {
                titles.insert(kind, (weight, mark.phrase));
            }
            let base = if strength == Strength::Strong {
                1.0
            } else {
                0.3
            };
            let place = if words < OPENING_WORDS { 1.0 } else { 0.2 };
            let setting = if kind.has_total() || kind == Kind::Statement {
                if row.is_prose_at(mark.span.start) {
                    0.5
                } else {
                    1.0
                }
            } else {
                0.9
            };
            let best = phrases
                .entry(kind)
                .or_default()
                .entry(mark.phrase)
                .or_default();
            *best = best.max(base * place * setting);
        }
        words += word_count(&row.text);
    }
    // Tills and help desks say "ticket" too.
    if titles.contains_key(&Kind::Booking) && phrases[&Kind::Booking].len() == 1 {
        seen.of(Kind::Booking)
            .note("nothing else speaks of a journey or an event");
    }
    for (kind, (weight, phrase)) in titles {
        seen.of(kind).quote(
            HEADED,
            weight,
            format!("it is headed \"{}\"", phrase.trim_matches('*')),
        );
    }
    for (kind, found) in phrases {
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        let sum: f32 = found.iter().map(|(_, weight)| weight).sum();
        let examples: Vec<_> = found
            .iter()
            .take(5)
            .map(|(phrase, _)| format!("\"{}\"", phrase.trim_matches('*')))
            .collect();
        seen.of(kind).quote(
            WORDED,
            CEILING * (sum / CEILING).tanh(),
            format!("it says {}", examples.join(", ")),
        );
    }
}

/// A kind's name in large type on the first page is a heading, however far down it stands.
fn large_title_weight(reading: &Reading, row: &Row, mark: &Mark) -> f32 {
    let is_brief = word_count(&row.text[row.cell_at(mark.span.start)]) <= 4;
    let prominence = reading.prominence(row, mark.span.start);
    if is_brief && row.page == 0 {
        (2.0 * prominence - 0.5).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// How much a kind's name counts as the document's heading: by its height, and by how alone it stands.
fn title_weight(row: &Row, mark: &Mark, index: usize) -> f32 {
    let cell = row.cell_at(mark.span.start);
    let others =
        word_count(&row.text[cell]).saturating_sub(word_count(&row.text[mark.span.clone()]));
    let height = match index {
        0..4 => 1.0,
        4..15 => 0.75,
        15..30 => 0.3,
        _ => 0.0,
    };
    let prominence = match others {
        0..=1 => 1.0,
        2..=4 if index < 4 => 0.9,
        2..=4 => 0.5,
        5..=8 if index < 2 => 0.6,
        _ => 0.0,
    };
    height * prominence
}
