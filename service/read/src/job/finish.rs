//! Gives every format's result the same limits and the same spelling.

use crate::limits::{MAX_ALL_TEXT_BYTES, MAX_TEXT_BYTES};
use crate::text::{label, tidy};
use crate::{Content, Format, PAGE_BREAK};

/// With the last page, which often has the total, these decide what a scan is.
const OPENING_PAGES: usize = 3;
/// A later page whose scanner left this many words can be found by them already.
const SEARCHABLE_WORDS: usize = 40;

/// `room` is its share of the text that the whole file may still give.
pub(super) fn finish(content: &mut Content, room: usize) {
    let (text, limit) = (&mut content.text, room.min(MAX_TEXT_BYTES));
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        content.notes.push(if limit == MAX_TEXT_BYTES {
            format!(
                "Only the first {} MB of text were read.",
                MAX_TEXT_BYTES >> 20
            )
        } else {
            format!(
                "Cut short, as the limit is {} MB of text for a file and all inside it.",
                MAX_ALL_TEXT_BYTES >> 20
            )
        });
    }
    if content.format != Format::Pdf && text.contains(char::REPLACEMENT_CHARACTER) {
        let note = "Some letters were lost, as they do not fit its encoding.";
        content.notes.push(note.to_owned());
    }
    *text = tidy(text);
    let it = &mut content.metadata;
    for field in [
        &mut it.title,
        &mut it.heading,
        &mut it.sender,
        &mut it.camera,
        &mut it.software,
    ] {
        *field = field.as_deref().and_then(label);
    }
    order_pages(content);
}

/// Says which picture pages OCR reads first, and which later.
fn order_pages(content: &mut Content) {
    // A drawing's own words are better than OCR's.
    if content.format == Format::Picture && !content.text.is_empty() {
        return;
    }
    let mut first = content.picture_pages.clone();
    if first.len() > OPENING_PAGES + 1 {
        let pages: Vec<&str> = content.text.split(PAGE_BREAK).collect();
        let is_searchable = |page: &u32| {
            let text = pages.get(*page as usize).unwrap_or(&"");
            text.split_whitespace().nth(SEARCHABLE_WORDS).is_some()
        };
        let middle = first.drain(OPENING_PAGES..first.len() - 1);
        content.later_pages = middle.filter(|page| !is_searchable(page)).collect();
    }
    content.first_pages = first;
}
