//! `dz watch` and `dz daemon`.

use std::{env, io, sync::mpsc, thread};

use anyhow::Result;
use dz_core::{Event::Progress, Task};
use dz_daemon::{Answer, Event, Question, Server, Service, wire};
use dz_filing::Report;
use dz_types::count;
use serde_json::json;
use tokio::runtime::{self, Runtime};

use super::{Context, moving, plan};
use crate::{
    Outcome,
    cli::{Daemon, Watch},
    phone, terminal,
};

pub(super) fn watch(context: &Context, arguments: Watch) -> Result<Outcome> {
    let watch = dz_daemon::Watch {
        auto: arguments.auto,
        include_existing: arguments.include_existing,
        no_move: false,
        force: arguments.force.force,
    };
    let (runtime, stopped) = until_stopped()?;
    let (asked, questions) = mpsc::channel();
    let as_json = context.json;
    let daemon = dz_daemon::Daemon::new(context.engine.settings().clone(), move |_, event| {
        show(event, as_json);
        if let Event::Asked(questions) = event {
            questions
                .iter()
                .for_each(|question| drop(asked.send(question.clone())));
        }
    });
    let service = daemon.watch(&context.folder(arguments.folder)?, watch)?;
    terminal::note(&format!(
        "Watching {}. Ctrl-C stops.",
        terminal::path(service.folder())
    ));
    let is_paused = service.state().paused;
    if is_paused {
        terminal::note(
            "This folder was paused on the page, so nothing is filed until it is resumed.",
        );
    }
    if terminal::can_ask() {
        let service = service.clone();
        thread::spawn(move || {
            if is_paused && ["y", "yes"].contains(&terminal::ask("Resume? [y/N]")?.as_str()) {
                service.set_paused(false);
            }
            questions
                .iter()
                .try_for_each(|question| ask(&service, &question))
        });
    } else {
        drop(questions);
        let unasked = if arguments.auto {
            "held files stay"
        } else {
            "nothing moves without --auto"
        };
        terminal::note(&format!("There is no terminal to ask in, so {unasked}."));
    }
    runtime.block_on(stopped);
    Ok(Outcome::Done)
}

fn ask(service: &Service, question: &Question) -> io::Result<()> {
    if service
        .state()
        .pending
        .iter()
        .all(|open| open.id != question.id)
    {
        return Ok(());
    }
    let answer = match terminal::ask(&format!(
        "Move {}? [y]es, [n]o: leave it, Enter: not now",
        question.title()
    ))?
    .as_str()
    {
        "y" | "yes" => Answer::Move,
        "n" | "no" => Answer::Leave,
        _ => return Ok(()),
    };
    if let Err(error) = service.decide(&question.id, &answer) {
        terminal::note(&error.to_string());
    }
    Ok(())
}

pub(super) fn daemon(context: &Context, arguments: Daemon) -> Result<Outcome> {
    let watch = dz_daemon::Watch {
        auto: true,
        include_existing: arguments.include_existing,
        no_move: arguments.no_move,
        force: arguments.force.force,
    };
    let (runtime, stopped) = until_stopped()?;
    let (server, bell) = (Server::bind()?, dz_phone::Bell::default());
    let (ringer, as_json) = (bell.clone(), context.json);
    let daemon = dz_daemon::Daemon::new(context.engine.settings().clone(), move |_, event| {
        if matches!(event, Event::Asked(_)) {
            ringer.ring();
        }
        show(event, as_json);
    });
    let service = daemon.watch(&context.folder(arguments.folder)?, watch)?;
    let record = runtime.block_on(async { server.serve(service.clone()) })?;
    terminal::note(&format!(
        "Watching {}, and answering at {}. `dz ui` opens the page.",
        record.folder,
        record.address()
    ));
    phone::start(&service, &bell);
    runtime.block_on(stopped);
    drop(daemon);
    // A request that is still running a model changes nothing, and need not be waited for.
    runtime.shutdown_background();
    Ok(Outcome::Done)
}

/// From this call on, SIGTERM and Ctrl-C end the future instead of the process.
fn until_stopped() -> io::Result<(Runtime, impl Future<Output = ()>)> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(64)
        .build()?;
    let entered = runtime.enter();
    let stopped = dz_os::process::stop_request()?;
    drop(entered);
    Ok((runtime, stopped))
}

/// A closed stdout is no reason to stop watching.
fn show(event: Event, as_json: bool) {
    crate::trace::event(event);
    let _ = match event {
        Event::Moved(report) => show_moves(report, as_json),
        Event::Asked(questions) => show_questions(questions, as_json),
        Event::Trouble(error) => return terminal::error(error),
        Event::Core(Progress(task, ..)) if !matches!(task, Task::Download(_)) => Ok(()),
        Event::Core(event) => return terminal::show(event),
    };
}

fn show_moves(report: &Report, as_json: bool) -> io::Result<()> {
    moving::note_stays(&report.failures);
    match &report.moves[..] {
        _ if report.is_undo => {}
        [] => {}
        [(from, to)] => notify(&format!("Filed {} as {}", from.display(), to.display())),
        moves => notify(&format!("Filed {}.", count(moves.len(), "file"))),
    }
    if as_json {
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

fn show_questions(questions: &[Question], as_json: bool) -> io::Result<()> {
    notify(&match questions {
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
            _ if as_json => terminal::json(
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

fn notify(text: &str) {
    if !env::var("DZ_NOTIFY").is_ok_and(|value| value.trim().eq_ignore_ascii_case("off")) {
        dz_os::desktop::notify(text);
    }
}
