//! The handle that front ends hold, and what it tells them while it works.

use std::path::Path;

use dz_index::Index;

use crate::{Error, Result, Settings, models::Models, pipeline::Pipeline};

/// A job that takes long enough to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Downloading the named model, counted in bytes.
    Download(&'static str),
    /// Reading files' text.
    Read,
    /// Running the models on files.
    Understand,
    /// Embedding the later passages of long files.
    Deepen,
    /// Classifying files.
    Classify,
    /// Hashing loose files.
    Scan,
    /// Moving files, or moving them back.
    Move,
}

/// Something that the user may want to know at once.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sentence about the run as a whole.
    Note(&'a str),
    /// A sentence about one file. The rest of the run goes on.
    File(&'a Path, &'a str),
    /// A task has done the first number out of the second. It ends when they are equal.
    Progress(Task, u64, u64),
    /// The [`State`](crate::State) of a service has changed.
    Changed,
    /// A service has moved files, or tried to.
    Moved(&'a dz_filing::Report),
    /// A service has these new questions.
    Asked(&'a [crate::Question]),
}

/// Indexes, finds and classifies. Models are loaded when first needed, and then kept.
pub struct Engine {
    pub(crate) settings: Settings,
    pub(crate) models: Models,
    listener: Box<dyn Fn(Event) + Send + Sync>,
}

impl Engine {
    /// An engine that passes its events to `listener`, from any thread.
    pub fn new(settings: Settings, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            settings,
            models: Models::default(),
            listener: Box::new(listener),
        }
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    pub(crate) fn note(&self, note: impl AsRef<str>) {
        self.tell(Event::Note(note.as_ref()));
    }

    /// Runs `work` on the index. If that turns out to be damaged, runs it again on a new one.
    pub(crate) fn with_pipeline<T>(
        &self,
        mut work: impl FnMut(&Pipeline) -> Result<T>,
    ) -> Result<T> {
        let root = self.settings.index_folder();
        let mut attempt = || work(&Pipeline::new(self, Index::open(&root)?)?);
        match attempt() {
            Err(Error::Index(damage @ dz_index::Error::Damaged(_))) => {
                self.note(format!("Rebuilding from the files, since {damage}."));
                Index::reset(&root)?;
                attempt()
            }
            outcome => outcome,
        }
    }
}

/// `number` of `noun`, for an event's sentence.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
