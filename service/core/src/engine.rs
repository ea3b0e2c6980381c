//! The handle that front ends hold. It only leads to the parts.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dz_filing::Corrections;
use dz_types::Result;

use crate::{
    Books, Check, Classifier, Event, Filer, Files, Indexer, LiveIndex, Models, ReviewGate,
    Searcher, Settings, Timing, Trial, context::Context, doctor, event::Listener, placement,
    timing,
};

/// Settings, models and a listener. Models are loaded when first needed, and then kept.
pub struct Engine(pub(crate) Context);

impl Engine {
    /// An engine that passes its events to `listener`, from any thread.
    pub fn new(settings: Settings, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let (settings, listener) = (Arc::new(settings), Listener::new(listener));
        Self(Context {
            models: Arc::new(Models::new(&settings, &listener)),
            settings,
            listener,
            prints: Arc::default(),
        })
    }

    /// Another engine over the same models. What those tell still goes to the first listener.
    pub fn sharing_models(&self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Context {
            listener: Listener::new(listener),
            ..self.0.clone()
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Its models.
    pub fn models(&self) -> &Models {
        &self.0.models
    }

    /// The user's corrections.
    pub fn corrections(&self) -> Corrections<'_> {
        self.0.corrections()
    }

    /// Says what files are.
    pub fn classifier(&self) -> Classifier<'_> {
        Classifier { context: &self.0 }
    }

    /// Adds folders to the index, and removes them.
    pub fn indexer(&self) -> Indexer<'_> {
        Indexer { context: &self.0 }
    }

    /// Finds files.
    pub fn searcher(&self) -> Searcher<'_> {
        Searcher { context: &self.0 }
    }

    /// Lists receipts and invoices.
    pub fn books(&self) -> Books<'_> {
        Books { context: &self.0 }
    }

    /// Estimates which moves the user would undo.
    pub fn gate(&self) -> ReviewGate<'_> {
        ReviewGate { context: &self.0 }
    }

    /// Plans, approves, runs and undoes in `folder`.
    pub fn filer<'a>(&'a self, folder: &'a Path) -> Filer<'a> {
        Filer::new(&self.0, folder)
    }

    /// The indexed files of the absolute `folder`, by their ids.
    pub fn files<'a>(&'a self, folder: &'a Path) -> Files<'a> {
        Files {
            context: &self.0,
            folder,
        }
    }

    /// The index of the absolute `folder`, for a process that keeps it fresh itself.
    pub fn live_index(&self, folder: &Path) -> LiveIndex {
        LiveIndex::new(self.0.clone(), folder)
    }

    /// The folder that `file` is filed in, and its path within that. `file` may also be a path
    /// within `folder` or the default folder, or the old name of a file that was filed there.
    pub fn locate(&self, file: &Path, folder: Option<&Path>) -> Result<(PathBuf, PathBuf)> {
        placement::locate(&self.0, file, folder)
    }

    /// Indexes `tree`, and tells how well its own files would be filed in it.
    pub fn try_tree(&self, tree: &Path) -> Result<Trial> {
        placement::try_out(&self.0, tree)
    }

    /// Checks every part. It downloads nothing.
    pub fn doctor(&self) -> Vec<Check> {
        doctor::check(&self.0)
    }

    /// Times the stages on the first 50 files of `folder`. Nothing is stored.
    pub fn time_stages(&self, folder: &Path) -> Result<Vec<Timing>> {
        timing::time_stages(&self.0, folder)
    }
}
