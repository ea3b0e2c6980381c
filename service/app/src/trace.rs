//! Reduces events to what may be traced: numbers and fixed words.

use dz_core::Event::{File, Note, Progress, Proposed};
use dz_daemon::Event;

/// Passes on the numbers of an event, and none of its words.
pub(crate) fn event(event: Event) {
    match event {
        Event::Core(Progress(task, done, total)) => dz_trace::progress(task.into(), done, total),
        Event::Core(File(..)) => dz_trace::count("files.noted", 1),
        Event::Core(Note(_) | Proposed(..)) => {}
        Event::Trouble(error) => dz_trace::error(error.cause().into()),
        Event::Asked(questions) => dz_trace::count("questions", questions.len()),
        Event::Moved(report) => {
            dz_trace::count("files.moved", report.moves.len());
            dz_trace::count("files.failed", report.failures.len());
        }
    }
}
