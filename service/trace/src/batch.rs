//! What has been recorded and not yet sent. Its size is bounded, and recording never does I/O.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Mutex, OnceLock, PoisonError},
};

use crate::span::Timing;

/// Sentry keeps no more than this of one transaction.
const MOST_SPANS: usize = 1000;

static BATCH: OnceLock<Mutex<Batch>> = OnceLock::new();

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    Error(&'static str),
    Panic { file: String, line: u32 },
}

#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) spans: Vec<Timing>,
    pub(crate) counts: BTreeMap<&'static str, usize>,
    pub(crate) faults: BTreeSet<Fault>,
}

impl Batch {
    pub(crate) fn count(&mut self, name: &'static str, number: usize) {
        let count = self.counts.entry(name).or_default();
        *count = count.saturating_add(number);
    }

    pub(crate) fn add_span(&mut self, span: Timing) {
        if self.spans.len() < MOST_SPANS {
            self.spans.push(span);
        } else {
            self.count("spans.dropped", 1);
        }
    }

    pub(crate) fn add_fault(&mut self, fault: Fault) {
        self.count("errors", 1);
        self.faults.insert(fault);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.counts.is_empty()
    }
}

/// Until this is called, nothing is kept.
pub(crate) fn open() {
    BATCH.get_or_init(Mutex::default);
}

pub(crate) fn record<T>(change: impl FnOnce(&mut Batch) -> T) -> Option<T> {
    let mut batch = BATCH.get()?.lock().unwrap_or_else(PoisonError::into_inner);
    Some(change(&mut batch))
}

pub(crate) fn take() -> Batch {
    record(mem::take).unwrap_or_default()
}
