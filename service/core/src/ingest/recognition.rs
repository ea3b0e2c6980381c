//! Which pages of a content OCR has read, and putting what it read in their place.

use dz_ml::ocr::{self, Page};
use dz_read::{Cell, Content, PAGE_BREAK, Spot};
use serde::{Deserialize, Serialize};

/// Below this, the page's own text layer is kept if it has one: its script may be one that OCR lacks.
const LEGIBLE: f32 = 0.6;
/// The pages that are read after the first ones, in a file and all its members.
const MOST_LATER_PAGES: usize = 500;

/// Fewer bytes of text may be a sign or a book's spine, in a photo that is upright already.
const TELLS_UP: usize = 80;

/// When a page is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    /// Before the file is classified.
    First,
    /// Afterwards, for search.
    Later,
}

/// The pages that OCR has had.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Recognitions(Vec<Recognition>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Recognition {
    spot: Spot,
    /// The version of OCR.
    version: u32,
    /// The share of the page's print that its text holds.
    legibility: f32,
    /// The other scripts that were tried, if print was left unread.
    #[serde(skip_serializing_if = "Option::is_none")]
    tried: Option<Vec<String>>,
    /// Why there was no picture of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    /// Clockwise, until its text is upright.
    quarter_turns: u8,
}

impl Recognition {
    fn is_current(&self) -> bool {
        let has_all =
            |tried: &Vec<String>| installed_scripts().all(|script| tried.contains(&script));
        self.version == ocr::VERSION && self.tried.as_ref().is_none_or(has_all)
    }
}

fn installed_scripts() -> impl Iterator<Item = String> {
    ocr::installed_scripts()
        .into_iter()
        .flatten()
        .map(|script| script.name.to_owned())
}

impl Recognitions {
    /// Copies what OCR read in the `earlier` reading of a file, to stand in until it has read `content`.
    pub(super) fn carried_over(earlier: &Content, content: &mut Content) -> Self {
        let Some(legibility) = earlier.metadata.legibility else {
            return Self::default();
        };
        let pages = (0..).zip(earlier.text.split(PAGE_BREAK));
        let mut recognitions = Vec::new();
        for (page, text) in
            pages.filter(|(page, text)| !text.is_empty() && earlier.picture_pages.contains(page))
        {
            if content.first_pages.contains(&page) || content.later_pages.contains(&page) {
                set_page(
                    content,
                    page,
                    text,
                    earlier.layout.get(&page).cloned().unwrap_or_default(),
                );
                let spot = Spot {
                    page,
                    ..Spot::default()
                };
                recognitions.push(Recognition {
                    spot,
                    legibility,
                    ..Recognition::default()
                });
            }
        }
        content.metadata.legibility = (!content.first_pages.is_empty()).then_some(legibility);
        Self(recognitions)
    }

    /// The pages of `content` and its members that OCR has yet to read in this `turn`.
    pub(crate) fn pending(&self, content: &Content, turn: Turn) -> Vec<Spot> {
        let mut spots = spots(content, turn);
        spots.truncate(MOST_LATER_PAGES);
        spots.retain(|spot| !self.at(spot).is_some_and(Recognition::is_current));
        spots
    }

    pub(super) fn quarter_turns(&self, spot: &Spot) -> u8 {
        self.at(spot).map_or(0, |it| it.quarter_turns)
    }

    /// Whether another of Tesseract's languages might read more.
    pub(super) fn have_unread_print(&self) -> bool {
        self.0.iter().any(|it| it.tried.is_some())
    }

    /// Puts the text that was read at `spot` into `file`.
    pub(super) fn take(&mut self, file: &mut Content, spot: &Spot, page: Page) {
        let Some(content) = file.member_mut(&spot.members) else {
            return;
        };
        let mut recognition = Recognition {
            spot: spot.clone(),
            version: ocr::VERSION,
            legibility: self.at(spot).map_or(1.0, |earlier| earlier.legibility),
            ..Recognition::default()
        };
        let is_blank = page_text(content, spot.page).trim().is_empty();
        if is_blank
            || recognition.legibility < LEGIBLE
            || page.legibility >= LEGIBLE && !page.text.is_empty()
        {
            let cell = |&(line, lengths, certainty): &(usize, [f32; 4], f32)| Cell {
                doubt: (100.0 * (1.0 - certainty)).round() as u32,
                ..Cell::new(line, lengths.map(f64::from), page.width.into())
            };
            set_page(
                content,
                spot.page,
                &page.text,
                page.cells.iter().map(cell).collect(),
            );
            recognition.legibility = page.legibility;
            recognition.quarter_turns = page.quarter_turns * u8::from(page.text.len() >= TELLS_UP);
            recognition.tried = page.has_unread_print.then(|| installed_scripts().collect());
        }
        self.put(recognition);
        if content.first_pages.contains(&spot.page) {
            content.metadata.legibility = Some(self.legibility(content, &spot.members));
        }
    }

    /// Notes that the page at `spot` could not be read, for this `cause`.
    pub(super) fn fail(&mut self, spot: &Spot, cause: String) {
        let (spot, failure) = (spot.clone(), Some(cause));
        self.put(Recognition {
            spot,
            version: ocr::VERSION,
            legibility: 1.0,
            failure,
            ..Recognition::default()
        });
    }

    /// What OCR left unread in `content`, as sentences.
    pub(super) fn notes(&self, content: &Content) -> Vec<String> {
        let name = |found: &[&Recognition]| match found.len() {
            1 => page_name(content, &found[0].spot),
            count => format!(
                "{} and {} more",
                page_name(content, &found[0].spot),
                count - 1
            ),
        };
        let mut notes = Vec::new();
        let failed: Vec<_> = self.0.iter().filter(|it| it.failure.is_some()).collect();
        if let Some(cause) = failed.first().and_then(|first| first.failure.as_ref()) {
            notes.push(format!("OCR did not read {}, as {cause}.", name(&failed)));
        }
        let unread: Vec<_> = self
            .0
            .iter()
            .filter(|it| it.tried.is_some() && it.legibility < LEGIBLE)
            .collect();
        if !unread.is_empty() {
            let advice = "If that is in another script, `dz doctor` says what to install.";
            notes.push(format!(
                "OCR could not read much of the print in {}. {advice}",
                name(&unread)
            ));
        }
        if spots(content, Turn::Later).len() > MOST_LATER_PAGES {
            notes.push(format!(
                "After its first pages, OCR reads only {MOST_LATER_PAGES} more."
            ));
        }
        notes
    }

    fn at(&self, spot: &Spot) -> Option<&Recognition> {
        self.0.iter().find(|it| it.spot == *spot)
    }

    fn put(&mut self, recognition: Recognition) {
        self.0.retain(|it| it.spot != recognition.spot);
        self.0.push(recognition);
    }

    /// The mean over the pages that have print and count for the kind. A typed page is wholly legible.
    fn legibility(&self, content: &Content, members: &[u32]) -> f32 {
        let text = content.first_text();
        let pages = (0..)
            .zip(text.split(PAGE_BREAK))
            .filter(|(page, _)| !content.later_pages.contains(page));
        let printed = pages.filter_map(|(page, text)| {
            let spot = Spot {
                members: members.to_vec(),
                page,
            };
            let legibility = self.at(&spot).map_or(1.0, |it| it.legibility);
            (!text.trim().is_empty() || legibility < 1.0).then_some(legibility)
        });
        let (count, sum) = printed.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it));
        if count > 0.0 { sum / count } else { 1.0 }
    }
}

/// A member has first pages only if its holder may take its kind.
fn spots(content: &Content, turn: Turn) -> Vec<Spot> {
    fn gather(content: &Content, members: Vec<u32>, is_urgent: bool, all: &mut Vec<(Turn, Spot)>) {
        let first = if is_urgent { Turn::First } else { Turn::Later };
        for (turn, pages) in [
            (first, &content.first_pages),
            (Turn::Later, &content.later_pages),
        ] {
            all.extend(pages.iter().map(|&page| {
                (
                    turn,
                    Spot {
                        members: members.clone(),
                        page,
                    },
                )
            }));
        }
        let wrapped = content.maybe_wrapped();
        for member in &content.members {
            let is_wrapped = wrapped.iter().any(|it| it.number == member.number);
            gather(
                &member.content,
                [&members[..], &[member.number]].concat(),
                is_urgent && is_wrapped,
                all,
            );
        }
    }
    let mut all = Vec::new();
    gather(content, Vec::new(), true, &mut all);
    all.into_iter()
        .filter(|(its, _)| *its == turn)
        .map(|(_, spot)| spot)
        .collect()
}

fn page_name(file: &Content, spot: &Spot) -> String {
    let (mut content, mut name) = (file, None);
    for number in &spot.members {
        if let Some(member) = content.members.iter().find(|it| it.number == *number) {
            (content, name) = (&member.content, Some(&member.name));
        }
    }
    match (name, content.metadata.pages.is_some_and(|pages| pages > 1)) {
        (Some(name), true) => format!("page {} of {name}", spot.page + 1),
        (None, true) => format!("page {}", spot.page + 1),
        (Some(name), false) => name.clone(),
        (None, false) => "it".into(),
    }
}

fn page_text(content: &Content, page: u32) -> &str {
    content
        .text
        .split(PAGE_BREAK)
        .nth(page as usize)
        .unwrap_or_default()
}

fn set_page(content: &mut Content, page: u32, text: &str, cells: Vec<Cell>) {
    let mut pages: Vec<_> = content.text.split(PAGE_BREAK).collect();
    pages.resize(pages.len().max(page as usize + 1), "");
    pages[page as usize] = text;
    content.text = pages.join(&PAGE_BREAK.to_string());
    content.layout.insert(page, cells);
    content.layout.retain(|_, cells| !cells.is_empty());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A scan with this text layer after OCR has read its numbered pages, and its legibility.
    fn after(layer: &str, read: &[(u32, &str, f32)]) -> (String, Option<f32>) {
        let (mut content, mut recognitions) = (Content::default(), Recognitions::default());
        content.text = layer.into();
        content.first_pages = read.iter().map(|(page, ..)| *page).collect();
        for &(page, text, legibility) in read {
            let mut read = Page::default();
            (read.text, read.legibility) = (text.into(), legibility);
            recognitions.take(
                &mut content,
                &Spot {
                    page,
                    ..Spot::default()
                },
                read,
            );
        }
        assert_eq!(recognitions.pending(&content, Turn::First), []);
        (content.text, content.metadata.legibility)
    }

    #[test]
    fn a_garbled_layer_is_replaced_and_other_pages_are_kept() {
        let read = after(
            "cover\x0cT0tal 4,2O",
            &[(1, "Total 4,20", 1.0), (3, "end", 1.0)],
        );
        assert_eq!(read, ("cover\x0cTotal 4,20\x0c\x0cend".into(), Some(1.0)));
    }

    #[test]
    fn a_layer_that_ocr_cannot_better_is_kept() {
        assert_eq!(
            after("영수증 4,200", &[(0, "4,200", 0.2)]),
            ("영수증 4,200".into(), Some(1.0))
        );
        assert_eq!(after("", &[(0, "", 0.0)]).1, Some(0.0));
    }
}
