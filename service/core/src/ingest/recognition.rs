//! Puts the text that OCR reads in a file's pictures in place of its picture pages.

use dz_ml::ocr::{self, Ocr, Page};
use dz_read::Content;

const PAGE_BREAK: &str = "\x0c";
/// Below this, the page's own text layer is kept if it has one: its script may be one that OCR lacks.
const LEGIBLE: f32 = 0.6;

/// Reads `content.pictures` into `content.text`, which must be as the reader gave it.
pub(crate) fn recognise(ocr: &Ocr, content: &mut Content) -> Result<(), ocr::Error> {
    let read = content
        .pictures
        .iter()
        .map(|picture| Ok((picture.page as usize, ocr.read(&picture.pixels)?)));
    let pages: Vec<(usize, Page)> = read.collect::<Result<_, ocr::Error>>()?;
    let legibility = merge(
        &mut content.text,
        pages
            .iter()
            .map(|(number, page)| (*number, page.text.as_str(), page.legibility)),
    );
    content.metadata.legibility = Some(legibility);
    let skipped = content.picture_pages.len().saturating_sub(pages.len());
    if skipped > 0 {
        content.notes.push(format!(
            "OCR reads the first three scanned pages and the last, and left out {skipped}."
        ));
    }
    Ok(())
}

/// Replaces the numbered pages of `text`, and gives the share of its print that could be read.
fn merge<'a>(text: &mut String, read: impl Iterator<Item = (usize, &'a str, f32)>) -> f32 {
    let mut pages: Vec<_> = text.split(PAGE_BREAK).map(|page| (page, 1.0)).collect();
    for (number, recognised, legibility) in read {
        pages.resize(pages.len().max(number + 1), ("", 1.0));
        if pages[number].0.trim().is_empty() || legibility >= LEGIBLE && !recognised.is_empty() {
            pages[number] = (recognised, legibility);
        }
    }
    let printed = pages
        .iter()
        .filter(|(page, legibility)| !page.trim().is_empty() || *legibility < 1.0);
    let (count, sum) = printed.fold((0.0, 0.0), |(count, sum), (_, legibility)| {
        (count + 1.0, sum + legibility)
    });
    *text = pages
        .iter()
        .map(|(page, _)| *page)
        .collect::<Vec<_>>()
        .join(PAGE_BREAK);
    if count > 0.0 { sum / count } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_garbled_layer_is_replaced_and_other_pages_are_kept() {
        let mut text = "cover\x0cT0tal 4,2O".to_owned();
        assert_eq!(
            merge(
                &mut text,
                [(1, "Total 4,20", 1.0), (3, "end", 1.0)].into_iter()
            ),
            1.0
        );
        assert_eq!(text, "cover\x0cTotal 4,20\x0c\x0cend");
    }

    #[test]
    fn a_layer_that_ocr_cannot_better_is_kept() {
        let mut text = "영수증 4,200".to_owned();
        assert_eq!(merge(&mut text, [(0, "4,200", 0.2)].into_iter()), 1.0);
        assert_eq!(text, "영수증 4,200");
        assert_eq!(merge(&mut String::new(), [(0, "", 0.0)].into_iter()), 0.0);
    }
}
