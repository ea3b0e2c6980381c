//! The crate's promises, on made-up documents.

mod custom;
mod facts;
mod gemma;
mod kinds;
mod properties;
mod scans;
mod titles;

use dz_classify::{Classification, Subject, classify};
use dz_read::{Content, Format};

const RECEIPT: &str =
    "Juniper Market\n2026-10-11 14:02\nOat milk  $4.20\nTotal  $4.20\nCash  $5.00\nChange  $0.80";

fn content(format: Format, text: &str) -> Content {
    let mut content = Content::default();
    content.format = format;
    content.text = text.to_owned();
    if format == Format::Picture {
        content.picture_pages = vec![0];
    }
    content
}

fn named(name: &str, content: &Content) -> Classification {
    classify(&Subject::new(name, content), None)
}

fn pdf(text: &str) -> Classification {
    named("scan0001.pdf", &content(Format::Pdf, text))
}

/// A value as text, or `-` for none.
fn shown(value: Option<impl ToString>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}
