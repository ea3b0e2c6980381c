//! Shows what a watcher does, in the terminal and on the desktop.

use std::io;

use dz_core::{Event::Progress, Task};
use dz_daemon::{Event, Question, wire};
use dz_filing::Report;
use dz_types::count;
use serde_json::json;

use super::{Context, moving, plan};
use crate::terminal;

#[derive(Clone, Copy)]
pub(super) struct Outlet {
    as_json: bool,
    notifies: bool,
}

impl Outlet {
    pub(super) fn of(context: &Context) -> Self {
        Self {
            as_json: context.json,
            notifies: !context.engine.settings().config.is_off("DZ_NOTIFY"),
        }
    }

    /// A closed stdout is no reason to stop watching.
    pub(super) fn show(self, event: Event) {
        crate::trace::event(event);
        let _ = match event {
            Event::Moved(report) => self.show_moves(report),
            Event::Asked(questions) => self.show_questions(questions),
            Event::Trouble(error) => return terminal::error(error),
            Event::Core(Progress(task, ..)) if !matches!(task, Task::Download(_)) => Ok(()),
            Event::Core(event) => return terminal::show(event),
        };
    }

    fn show_moves(self, report: &Report) -> io::Result<()> {
        moving::note_stays(&report.failures);
        match &report.moves[..] {
            _ if report.is_undo => {}
            [] => {}
            [(from, to)] => self.notify(&format!("Filed {} as {}", from.display(), to.display())),
            moves => self.notify(&format!("Filed {}.", count(moves.len(), "file"))),
        }
        if self.as_json {
            return terminal::json(&wire::Done::from(report));
        }
        let arrow = if report.is_undo { "<-" } else { "->" };
        report.moves.iter().try_for_each(|(from, to)| {
            terminal::line(&format!(
                "{} {arrow} {}",
                terminal::path(from),
                terminal::path(to)
            ))
        })
    }

    fn show_questions(self, questions: &[Question]) -> io::Result<()> {
        self.notify(&match questions {
            [question] => format!(
                "A question waits about {}: {}.",
                question.title(),
                question.detail()
            ),
            _ => format!("{} questions wait.", questions.len()),
        });
        questions
            .iter()
            .try_for_each(|question| match &question.item {
                _ if self.as_json => terminal::json(
                    &json!({ "question": question.title(), "detail": question.detail() }),
                ),
                Some(item) => terminal::line("Held:").and_then(|()| {
                    let parts = question.names.iter().filter(|name| **name != item.name);
                    let parts = parts.map(|name| format!("    + {}", terminal::path(name)));
                    plan::lines(&[item])
                        .into_iter()
                        .chain(parts)
                        .try_for_each(|line| terminal::line(&line))
                }),
                None => terminal::line(&format!(
                    "Held {}: {}.",
                    question.title(),
                    question.detail()
                )),
            })
    }

    fn notify(self, text: &str) {
        if self.notifies {
            dz_os::desktop::notify(text);
        }
    }
}
