//! Reduces events and errors to what may be traced: numbers and fixed words.

use std::io;

use dz_core::{Error, Event, Task};

/// Passes on the numbers of an event, and none of its words.
pub(crate) fn event(event: Event) {
    match event {
        Event::Progress(task, done, total) => {
            let name = match task {
                Task::Download(_) => "download",
                Task::Read => "read",
                Task::Understand => "understand",
                Task::Deepen => "deepen",
                Task::Classify => "classify",
                Task::Scan => "scan",
                Task::Move => "move",
                _ => "other",
            };
            dz_trace::progress(name, done, total);
        }
        Event::File(..) => dz_trace::count("files.noted", 1),
        Event::Note(note) if note.starts_with("error") => dz_trace::error("service"),
        Event::Asked(questions) => dz_trace::count("questions", questions.len()),
        Event::Moved(report) => {
            dz_trace::count("files.moved", report.moves.len());
            dz_trace::count("files.failed", report.failures.len());
        }
        _ => {}
    }
}

/// All that is traced of an error.
pub(crate) fn class(error: &anyhow::Error) -> &'static str {
    match error.downcast_ref() {
        Some(Error::Invalid(_)) => "invalid",
        Some(Error::Folder { .. }) => "folder",
        Some(Error::IgnoreFile { .. }) => "ignore_file",
        Some(Error::Missing(_)) => "missing",
        Some(Error::Refused(_)) => "refused",
        Some(Error::Reader(_)) => "reader",
        Some(Error::Model(_)) => "model",
        Some(Error::Index(_)) => "index",
        Some(Error::Filing(_)) => "filing",
        _ if error.is::<dz_filing::Error>() => "filing",
        _ if error.is::<io::Error>() => "io",
        _ => "other",
    }
}
