//! What a daemon tells while it runs.

use std::{collections::HashSet, path::Path};

use dz_filing::Report;
use dz_types::Error;
use parking_lot::Mutex;

use super::questions::Question;

const REMEMBERED_NOTES: usize = 256;

/// Something that the user may want to know at once.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A note, or progress.
    Core(dz_core::Event<'a>),
    /// Files were moved, or that was tried.
    Moved(&'a Report),
    /// There are these new questions.
    Asked(&'a [Question]),
    /// Something has begun to fail. It keeps being tried.
    Trouble(&'a Error),
}

type Listener = dyn Fn(Option<&Path>, Event) + Send + Sync;

/// Passes events on, and says a note that recurs only once.
pub(crate) struct Voice {
    listener: Box<Listener>,
    said: Mutex<HashSet<String>>,
}

impl Voice {
    pub(crate) fn new(listener: Box<Listener>) -> Self {
        Self {
            listener,
            said: Mutex::default(),
        }
    }

    pub(crate) fn tell(&self, folder: Option<&Path>, event: Event) {
        let note = match event {
            Event::Core(dz_core::Event::Note(note)) => Some(format!("{folder:?} {note}")),
            Event::Core(dz_core::Event::File(file, note)) => {
                Some(format!("{folder:?} {file:?} {note}"))
            }
            _ => None,
        };
        if note.is_none_or(|note| self.is_new(note)) {
            (self.listener)(folder, event);
        }
    }

    fn is_new(&self, note: String) -> bool {
        let mut said = self.said.lock();
        if said.len() >= REMEMBERED_NOTES {
            said.clear();
        }
        said.insert(note)
    }
}
