//! Wakes a thread, and lets others wait until it has answered.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

#[derive(Default)]
pub(crate) struct Signal {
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
    pub(crate) fn raise(&self) -> u64 {
        let mut turns = self.turns.lock();
        turns.raised += 1;
        self.changed.notify_all();
        turns.raised
    }

    /// The latest turn, if one was raised since the last call or is raised within `patience`.
    pub(crate) fn take(&self, patience: Duration) -> Option<u64> {
        let mut turns = self.turns.lock();
        self.changed
            .wait_while_for(&mut turns, |turns| turns.taken == turns.raised, patience);
        (turns.taken < turns.raised).then(|| {
            turns.taken = turns.raised;
            turns.taken
        })
    }

    /// Says that all turns up to `turn` have been answered.
    pub(crate) fn finish(&self, turn: u64) {
        self.turns.lock().done = turn;
        self.changed.notify_all();
    }

    pub(crate) fn is_idle(&self) -> bool {
        let turns = self.turns.lock();
        turns.done == turns.raised
    }

    pub(crate) fn wait_until_done(&self, turn: u64, patience: Duration) {
        self.changed
            .wait_while_for(&mut self.turns.lock(), |turns| turns.done < turn, patience);
    }
}
