//! `dz watch` and `dz daemon`.

use std::{
    env, io,
    net::{Ipv4Addr, TcpListener},
    process,
    sync::mpsc,
    thread,
};

use anyhow::{Context as _, Result};
use dz_core::{Answer, Event, Question, Service, Task};
use dz_filing::Report;
use serde_json::json;
use tokio::{
    runtime::{self, Runtime},
    signal::unix::{SignalKind, signal},
};

use super::{Context, moving, plan};
use crate::{
    Outcome,
    cli::{Daemon, Watch},
    daemon::{Record, Seat, secret},
    desktop, phone,
    server::{self, Keys},
    terminal::{self, count},
    wire,
};

const DEFAULT_PORT: u16 = 47623;

pub(super) fn watch(context: &Context, arguments: Watch) -> Result<Outcome> {
    let mut watch = dz_core::Watch::default();
    (watch.auto, watch.include_existing, watch.force) = (
        arguments.auto,
        arguments.include_existing,
        arguments.force.force,
    );
    let (runtime, stopped) = until_stopped()?;
    let (asked, questions) = mpsc::channel();
    let as_json = context.json;
    let service = Service::start(
        context.engine.settings().clone(),
        &context.folder(arguments.folder)?,
        watch,
        move |event| {
            show(event, as_json);
            if let Event::Asked(questions) = event {
                questions
                    .iter()
                    .for_each(|question| drop(asked.send(question.clone())));
            }
        },
    )?;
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
    service.stop();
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
    let mut watch = dz_core::Watch::default();
    (watch.auto, watch.no_move) = (true, arguments.no_move);
    (watch.include_existing, watch.force) = (arguments.include_existing, arguments.force.force);
    let (runtime, stopped) = until_stopped()?;
    let seat = Seat::take()?;
    let listener = bind()?;
    let (changed, changes) = tokio::sync::watch::channel(());
    let bell = dz_phone::Bell::default();
    let ringer = bell.clone();
    let as_json = context.json;
    let service = Service::start(
        context.engine.settings().clone(),
        &context.folder(arguments.folder)?,
        watch,
        move |event| match event {
            Event::Changed => changed.send_replace(()),
            Event::Asked(_) => {
                ringer.ring();
                show(event, as_json);
            }
            event => show(event, as_json),
        },
    )?;

    let port = listener.local_addr()?.port();
    let record = Record {
        port,
        token: secret(),
        read_token: secret(),
        pid: process::id(),
        folder: wire::text(service.folder()),
    };
    let keys = Keys::new(&record);
    seat.publish(&record).context("cannot write daemon.json")?;
    terminal::note(&format!(
        "Watching {}, and answering at {}. `dz ui` opens the page.",
        record.folder,
        record.address()
    ));
    phone::start(&service, &bell);
    runtime.block_on(async {
        tokio::spawn(server::serve(
            tokio::net::TcpListener::from_std(listener)?,
            service.clone(),
            keys,
            changes,
        ));
        stopped.await;
        io::Result::Ok(())
    })?;
    service.stop();
    // A request that is still running a model changes nothing, and need not be waited for.
    runtime.shutdown_background();
    Ok(Outcome::Done)
}

fn bind() -> Result<TcpListener> {
    let port = match env::var("DZ_DAEMON_PORT").unwrap_or_default().trim() {
        "" => DEFAULT_PORT,
        port => port
            .parse()
            .with_context(|| format!("DZ_DAEMON_PORT must be a port number, not {port:?}"))?,
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = listener.with_context(|| {
        format!("cannot listen on port {port} (DZ_DAEMON_PORT names another; 0 picks a free one)")
    })?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// From this call on, SIGTERM and Ctrl-C end the future instead of the process.
fn until_stopped() -> io::Result<(Runtime, impl Future<Output = ()>)> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(64)
        .build()?;
    let entered = runtime.enter();
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    drop(entered);
    Ok((runtime, async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }))
}

/// A closed stdout is no reason to stop watching.
fn show(event: Event, as_json: bool) {
    crate::trace::event(event);
    let _ = match event {
        Event::Moved(report) => show_moves(report, as_json),
        Event::Asked(questions) => show_questions(questions, as_json),
        Event::Progress(task, ..) if !matches!(task, Task::Download(_)) => Ok(()),
        event => return terminal::show(event),
    };
}

fn show_moves(report: &Report, as_json: bool) -> io::Result<()> {
    moving::note_stays(&report.failures);
    match &report.moves[..] {
        _ if report.is_undo => {}
        [] => {}
        [(from, to)] => desktop::notify(&format!("Filed {} as {}", from.display(), to.display())),
        moves => desktop::notify(&format!("Filed {}.", count(moves.len(), "file"))),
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
    desktop::notify(&match questions {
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
