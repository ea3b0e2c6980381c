//! Time that goes on while a laptop sleeps.

use std::time::{Duration, Instant, SystemTime};

/// `Instant` stands still during sleep, and `SystemTime` can be put back, so this has both.
#[derive(Clone, Copy)]
pub(crate) struct Moment(Instant, SystemTime);

impl Moment {
    pub(crate) fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    pub(crate) fn since(self, earlier: Self) -> Duration {
        let by_the_wall = self.1.duration_since(earlier.1).unwrap_or_default();
        self.0.duration_since(earlier.0).max(by_the_wall)
    }

    pub(crate) fn age(self) -> Duration {
        Self::now().since(self)
    }

    /// The moment at which a machine that now falls asleep for `length` wakes up.
    #[cfg(test)]
    pub(crate) fn after_sleeping(self, length: Duration) -> Self {
        Self(self.0, self.1 + length)
    }
}
