//! What an engine tells while it works.

use std::{path::Path, sync::Arc};

use dz_filing::Proposal;

/// A job that takes long enough to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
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
pub enum Event<'a> {
    /// A sentence about the run as a whole.
    Note(&'a str),
    /// A sentence about one file. The rest of the run goes on.
    File(&'a Path, &'a str),
    /// A file's kind and title are known, while the rest of a plan is still being made.
    Proposed(&'a Path, &'a Proposal),
    /// A task has done the first number out of the second. It ends when they are equal.
    Progress(Task, u64, u64),
}

#[derive(Clone)]
pub(crate) struct Listener(Arc<dyn Fn(Event) + Send + Sync>);

impl Listener {
    pub(crate) fn new(hear: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(hear))
    }

    pub(crate) fn tell(&self, event: Event) {
        (self.0)(event);
    }

    pub(crate) fn note(&self, note: impl AsRef<str>) {
        self.tell(Event::Note(note.as_ref()));
    }
}
