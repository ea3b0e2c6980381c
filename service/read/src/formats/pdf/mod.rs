//! PDF: the text of each page, and which pages only a picture can tell.

mod annotations;
mod marks;
mod objects;
mod render;
mod verdict;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use memchr::memmem::find;

use super::printed::{Page, Pages};
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;
use crate::{Content, ReadError};
use marks::Marks;
pub(crate) use render::draw;
use verdict::Verdict;

/// Some servers put a few lines before the header, and viewers accept that.
pub(crate) fn is_it(probe: &Probe) -> bool {
    let start = &probe.head[..probe.head.len().min(1024)];
    let unmarked = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start);
    // A mail or an archive may have a PDF near its start too.
    let is_wrapped = || probe.inferred.is_some() || probe.text().contains("boundary=");
    unmarked.trim_ascii_start().starts_with(b"%PDF-")
        || find(start, b"\n%PDF-").is_some()
            && find(probe.head, b"endobj").is_some()
            && !is_wrapped()
}

/// This tries the empty password, which opens files that only restrict printing or copying.
fn open(bytes: &[u8]) -> Result<Pdf> {
    Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError::Locked,
        LoadPdfError::Invalid => ReadError::Damaged,
    })
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let pdf = open(bytes)?;
    let (width, height) = pdf
        .pages()
        .first()
        .ok_or(ReadError::Damaged)?
        .render_dimensions();
    let mut content = read_pages(&pdf, job);
    content.metadata.size = Some((width.round() as u32, height.round() as u32));
    content.metadata.pages = Some(pdf.pages().len() as u32);
    if let Some(values) = objects::dynamic_form(&pdf) {
        replace_notice(&mut content, values);
        content
            .notes
            .push("Of this XFA form, only the values were read.".to_owned());
    } else if objects::is_portfolio(&pdf)
        && ["Acrobat", "Adobe", "ortfolio"]
            .iter()
            .any(|it| content.text.contains(it))
    {
        replace_notice(&mut content, String::new());
    }
    content.metadata.invoice = objects::offer_attachments(&pdf, job);

    if find(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none() {
        if content.text.trim().is_empty() && content.picture_pages.is_empty() {
            return Err(ReadError::Damaged);
        }
        content
            .notes
            .push("The file seems cut short; part of it may be missing.".to_owned());
    }
    Ok(content)
}

fn read_pages(pdf: &Pdf, job: &Job) -> Content {
    let cache = InterpreterCache::new();
    let (mut pages, mut picture_pages) = (Pages::default(), Vec::new());
    for page in pdf.pages().iter() {
        let Some(number) = pages.begin(job) else {
            break;
        };
        let mut marks = Marks::of(page, &cache);
        let values = annotations::unprinted_values(page, &marks.glyphs);
        marks.glyphs.extend(values);
        let composed = Page::compose(&marks.glyphs);
        let verdict = verdict::judge(&marks, &composed.text);
        if verdict != Verdict::Junk {
            pages.print(composed, page.render_dimensions().0.into());
        }
        if verdict != Verdict::Text {
            picture_pages.push(number);
        }
        annotations::comments(page).for_each(|comment| pages.append(&comment));
    }
    Content {
        picture_pages,
        ..pages.finish(objects::metadata(pdf))
    }
}

/// The one page of a portfolio or a dynamic form only asks for another viewer.
fn replace_notice(content: &mut Content, text: String) {
    if content.metadata.pages == Some(1) {
        (content.text, content.metadata.heading) = (text, None);
        content.picture_pages.clear();
        content.layout.clear();
    }
}
