//! The parsers that the table of formats names. All of this runs in the worker.

pub(crate) mod archives;
pub(crate) mod calendar;
pub(crate) mod epub;
pub(crate) mod html;
mod invoice;
pub(crate) mod mail;
pub(crate) mod media;
pub(crate) mod office;
pub(crate) mod opaque;
pub(crate) mod package;
pub(crate) mod pass;
pub(crate) mod pdf;
pub(crate) mod pictures;
pub(crate) mod plain;
mod printed;
pub(crate) mod rtf;
pub(crate) mod separated;
pub(crate) mod statements;
pub(crate) mod web_archive;
pub(crate) mod xps;

use crate::Content;

fn only_text(text: String) -> Content {
    Content {
        text,
        ..Content::default()
    }
}

fn only_note(note: &str) -> Content {
    Content {
        notes: vec![note.to_owned()],
        ..Content::default()
    }
}
