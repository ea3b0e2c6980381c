//! The crate's promises, on made-up documents.

mod amounts;
mod custom;
mod dates;
mod documents;
mod facts;
mod gemma;
mod kinds;
mod properties;
mod scans;
mod titles;
mod vendors;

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
    classify(&subject(name, content), None)
}

/// The tests' papers are from 2026, whatever the clock says.
fn subject<'a>(name: &'a str, content: &'a Content) -> Subject<'a> {
    let mut subject = Subject::new(name, content);
    subject.today = jiff::civil::date(2026, 12, 31);
    subject
}

fn pdf(text: &str) -> Classification {
    named("scan0001.pdf", &content(Format::Pdf, text))
}

/// A value as text, or `-` for none.
fn shown(value: Option<impl ToString>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}
