//! Holds a model that is loaded once. A failure to load it is remembered too, but can be forgotten.

use std::sync::OnceLock;

use dz_types::Error;
use parking_lot::Mutex;

/// With no error, dz can do without the model.
type Failure = Option<Error>;

pub(super) struct Slot<T> {
    loaded: OnceLock<T>,
    failure: Mutex<Option<Failure>>,
    loading: Mutex<()>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self {
            loaded: OnceLock::new(),
            failure: Mutex::default(),
            loading: Mutex::default(),
        }
    }
}

impl<T> Slot<T> {
    pub(super) fn try_get(
        &self,
        load: impl FnOnce() -> Result<Option<T>, Error>,
    ) -> Result<Option<&T>, Error> {
        let _turn = self.loaded.get().is_none().then(|| self.loading.lock());
        if self.is_loaded().is_none() {
            match load() {
                Ok(Some(model)) => drop(self.loaded.set(model)),
                outcome => *self.failure.lock() = Some(outcome.err()),
            }
        }
        match self.loaded.get() {
            None => self.failure.lock().clone().flatten().map_or(Ok(None), Err),
            model => Ok(model),
        }
    }

    pub(super) fn get(&self, load: impl FnOnce() -> Option<T>) -> Option<&T> {
        self.try_get(|| Ok(load())).ok()?
    }

    /// `None` until it has been tried.
    pub(super) fn is_loaded(&self) -> Option<bool> {
        self.loaded
            .get()
            .map(|_| true)
            .or_else(|| self.failure.lock().as_ref().map(|_| false))
    }

    /// Whether another thread is loading it, which may mean a long download.
    pub(super) fn is_loading(&self) -> bool {
        self.loaded.get().is_none() && self.loading.try_lock().is_none()
    }

    pub(super) fn forget_failure(&self) {
        self.failure.lock().take();
    }
}
