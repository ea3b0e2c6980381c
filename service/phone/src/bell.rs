//! Lets the services sleep while there is nothing to ask.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// Wakes the services. Its clones are the same bell.
#[derive(Clone, Debug, Default)]
pub struct Bell(Arc<(Mutex<u64>, Condvar)>);

impl Bell {
    /// Says that there are new questions. It never waits for the network.
    pub fn ring(&self) {
        *self.rings() += 1;
        self.0.1.notify_all();
    }

    /// Waits until it has rung more than `heard` times, or for `limit`. Gives how often it has rung.
    pub(crate) fn wait(&self, heard: u64, limit: Duration) -> u64 {
        let waited = (self.0.1).wait_timeout_while(self.rings(), limit, |rings| *rings == heard);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn rings(&self) -> MutexGuard<'_, u64> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
