//! EPUB books: their chapters in reading order.

use std::io::Cursor;

use rbook::Epub;

use super::html;
use super::package::Package;
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::limits::MAX_TEXT_BYTES;
use crate::{Content, ReadError};

/// What Adobe, Apple and Readium add to a book that they encrypt.
const LICENCES: [&str; 3] = [
    "META-INF/rights.xml",
    "META-INF/sinf.xml",
    "META-INF/license.lcpl",
];

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let package = Package::open(bytes, &job.budget)?;
    package.spend_unpacked_size()?;
    let names = package.names();
    let holds = |name: &str| names.iter().any(|it| it == name);
    if holds("META-INF/encryption.xml") && LICENCES.into_iter().any(holds) {
        return Err(ReadError::Locked);
    }
    let book = Epub::options()
        .strict(false)
        .skip_toc(true)
        .read(Cursor::new(bytes.to_vec()))
        .map_err(damaged)?;
    let mut content = Content::default();
    content.metadata.title = book
        .metadata()
        .title()
        .map(|title| title.value().to_owned());
    let creators = book
        .metadata()
        .creators()
        .map(|creator| format!("Author: {}", creator.value()));
    let mut sections: Vec<String> = content
        .metadata
        .title
        .iter()
        .cloned()
        .chain(creators)
        .collect();
    let (mut reader, mut length, mut lost) = (book.reader(), 0, 0);
    for number in 0..reader.len() {
        if length > MAX_TEXT_BYTES {
            break;
        }
        match reader.read(number) {
            Ok(chapter) => {
                let text = html::parse(chapter.content()).text;
                length += text.len();
                sections.push(text);
            }
            Err(_) => lost += 1,
        }
    }
    if lost > 0 {
        content
            .notes
            .push(format!("{lost} of its chapters could not be read."));
    }
    sections.retain(|section| !section.is_empty());
    content.text = sections.join("\n");
    Ok(content)
}
