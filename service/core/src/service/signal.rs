//! Wakes a thread, and lets others wait until it has answered.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use crate::slot::locked;

#[derive(Default)]
pub(super) struct Signal {
    turns: Mutex<Turns>,
    changed: Condvar,
}

#[derive(Default)]
struct Turns {
    raised: u64,
    taken: u64,
    done: u64,
}

impl Signal {
    /// Gives the number of this turn.
    pub(super) fn raise(&self) -> u64 {
        let mut turns = locked(&self.turns);
        turns.raised += 1;
        self.changed.notify_all();
        turns.raised
    }

    /// The latest turn, if one was raised since the last call or is raised within `patience`.
    pub(super) fn take(&self, patience: Duration) -> Option<u64> {
        let waited = self
            .changed
            .wait_timeout_while(locked(&self.turns), patience, |turns| {
                turns.taken == turns.raised
            });
        let (mut turns, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (turns.taken < turns.raised).then(|| {
            turns.taken = turns.raised;
            turns.taken
        })
    }

    /// Says that all turns up to `turn` have been answered.
    pub(super) fn finish(&self, turn: u64) {
        locked(&self.turns).done = turn;
        self.changed.notify_all();
    }

    pub(super) fn is_idle(&self) -> bool {
        let turns = locked(&self.turns);
        turns.done == turns.raised
    }

    pub(super) fn wait_until_done(&self, turn: u64, patience: Duration) {
        drop(
            self.changed
                .wait_timeout_while(locked(&self.turns), patience, |turns| turns.done < turn),
        );
    }
}
