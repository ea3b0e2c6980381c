//! Timed pieces of work.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use crate::{batch, session};

/// The spans of the tasks that [`progress`] has seen begin, with their name and size.
static TASKS: Mutex<Vec<(&'static str, u64, Span)>> = Mutex::new(Vec::new());
/// A task that fails never reports its end, and must not be remembered for ever.
const MOST_TASKS: usize = 16;

/// A call to a model. It is recorded when it is dropped, as failed unless it was completed.
#[must_use]
pub struct Span(Option<(Instant, Timing)>);

pub(crate) struct Timing {
    pub(crate) work: Work,
    pub(crate) start: SystemTime,
    pub(crate) length: Duration,
    pub(crate) is_complete: bool,
}

#[derive(Debug)]
pub(crate) enum Work {
    Task {
        name: &'static str,
        size: u64,
    },
    Model {
        operation: &'static str,
        model: String,
        has_picture: bool,
        /// Those read and those written, where the reply says.
        tokens: Option<(usize, usize)>,
    },
}

impl Span {
    /// Begins a question to a language model.
    pub fn chat(model: &str, has_picture: bool) -> Self {
        Self::of_model("chat", model, has_picture)
    }

    /// Begins a request for vectors.
    pub fn embeddings(model: &str) -> Self {
        Self::of_model("embeddings", model, false)
    }

    /// Notes that the model answered.
    pub fn complete(&mut self) {
        if let Some((_, timing)) = &mut self.0 {
            timing.is_complete = true;
        }
    }

    /// The same, with how many tokens it read and wrote.
    pub fn tokens(&mut self, input: usize, output: usize) {
        self.complete();
        if let Some((
            _,
            Timing {
                work: Work::Model { tokens, .. },
                ..
            },
        )) = &mut self.0
        {
            *tokens = Some((input, output));
        }
    }

    fn of_model(operation: &'static str, model: &str, has_picture: bool) -> Self {
        Self::begin(|| Work::Model {
            operation,
            // A full name is `host/user/model`.
            model: model.rsplit('/').next().unwrap_or_default().into(),
            has_picture,
            tokens: None,
        })
    }

    fn begin(work: impl FnOnce() -> Work) -> Self {
        Self(session::is_on().then(|| {
            let timing = Timing {
                work: work(),
                start: SystemTime::now(),
                length: Duration::ZERO,
                is_complete: false,
            };
            (Instant::now(), timing)
        }))
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if let Some((start, mut timing)) = self.0.take() {
            timing.length = start.elapsed();
            tracing::info!(took = ?timing.length, ok = timing.is_complete, "{:?}", timing.work);
            batch::record(|batch| batch.add_span(timing));
        }
    }
}

/// Times the task `name`, from the first report of its progress until `done` reaches `size`.
pub fn progress(name: &'static str, done: u64, size: u64) {
    if !session::is_on() || size == 0 {
        return;
    }
    let mut tasks = TASKS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = (tasks.iter()).position(|task| (task.0, task.1) == (name, size));
    if done >= size {
        if let Some((.., Span(Some((_, timing))))) = &mut known.map(|at| tasks.remove(at)) {
            timing.is_complete = true;
        }
    } else if known.is_none() {
        if tasks.len() == MOST_TASKS {
            drop(tasks.remove(0));
        }
        tasks.push((name, size, Span::begin(|| Work::Task { name, size })));
    }
}

/// Records the tasks that are still running as unfinished.
pub(crate) fn end_tasks() {
    TASKS.lock().unwrap_or_else(PoisonError::into_inner).clear();
}
