//! Holds a model that is loaded once. A failure to load it is remembered too, but can be forgotten.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// With no error, dz can do without the model.
type Failure = Option<String>;

pub(crate) struct Slot<T> {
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
    pub(crate) fn try_get(
        &self,
        load: impl FnOnce() -> Result<Option<T>, String>,
    ) -> Result<Option<&T>, String> {
        let _turn = self.loaded.get().is_none().then(|| locked(&self.loading));
        if self.is_loaded().is_none() {
            match load() {
                Ok(Some(model)) => drop(self.loaded.set(model)),
                outcome => *locked(&self.failure) = Some(outcome.err()),
            }
        }
        match self.loaded.get() {
            None => locked(&self.failure)
                .clone()
                .flatten()
                .map_or(Ok(None), Err),
            model => Ok(model),
        }
    }

    pub(crate) fn get(&self, load: impl FnOnce() -> Option<T>) -> Option<&T> {
        self.try_get(|| Ok(load())).ok()?
    }

    /// `None` until it has been tried.
    pub(crate) fn is_loaded(&self) -> Option<bool> {
        self.loaded
            .get()
            .map(|_| true)
            .or_else(|| locked(&self.failure).as_ref().map(|_| false))
    }

    /// Whether another thread is loading it, which may mean a long download.
    pub(crate) fn is_loading(&self) -> bool {
        self.loaded.get().is_none() && self.loading.try_lock().is_err()
    }

    pub(crate) fn forget_failure(&self) {
        locked(&self.failure).take();
    }
}

/// Nothing that dz keeps under a lock is left half-changed by a panic.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
