//! What every part of the core is given.

use std::sync::Arc;

use dz_filing::Corrections;
use dz_read::Reader;

use crate::{Settings, event::Listener, models::Models, placement::PrintCache};

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) settings: Arc<Settings>,
    pub(crate) models: Arc<Models>,
    pub(crate) listener: Listener,
    pub(crate) prints: Arc<PrintCache>,
}

impl Context {
    pub(crate) fn note(&self, note: impl AsRef<str>) {
        self.listener.note(note);
    }

    pub(crate) fn corrections(&self) -> Corrections<'_> {
        Corrections::at(&self.settings.home)
    }

    /// Its process starts with the first file.
    pub(crate) fn reader(&self) -> Reader {
        let (program, arguments) = self.settings.reader.clone();
        Reader::new(program, arguments)
    }
}
