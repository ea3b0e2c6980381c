//! `dz watch` and `dz daemon`.

use std::{io, pin::pin, sync::mpsc, thread};

use anyhow::Result;
use dz_core::expanded;
use dz_daemon::{Answer, Choice, Event, Question, Roster, Server, Service};
use dz_types::Error;
use futures_util::future::select;
use tokio::runtime::{self, Runtime};

use super::{Context, outlet::Outlet};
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
        into: arguments
            .into
            .into
            .map(|tree| expanded(&tree).canonicalize().map_err(Error::folder(&tree)))
            .transpose()?,
        force: arguments.force.force,
    };
    let (runtime, stopped) = until_stopped()?;
    let (asked, questions) = mpsc::channel();
    let outlet = Outlet::of(context);
    let daemon = dz_daemon::Daemon::new(context.engine.settings().clone(), move |_, event| {
        outlet.show(event);
        if let Event::Asked(questions) = event {
            questions
                .iter()
                .for_each(|question| drop(asked.send(question.clone())));
        }
    });
    let roster = Roster::start(
        daemon,
        Choice::Named(context.folder(arguments.folder)?),
        watch,
    )?;
    let service = roster.first()?;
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
    roster.stop();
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
        into: None,
        force: arguments.force.force,
    };
    let (runtime, stopped) = until_stopped()?;
    let config = &context.engine.settings().config;
    let (server, bell) = (Server::bind(config)?, dz_phone::Bell::default());
    let (ringer, outlet) = (bell.clone(), Outlet::of(context));
    let daemon = dz_daemon::Daemon::new(context.engine.settings().clone(), move |_, event| {
        if matches!(event, Event::Asked(_)) {
            ringer.ring();
        }
        outlet.show(event);
    });
    let choice = match arguments.folder.folder {
        Some(folder) => Choice::Named(folder),
        None if arguments.first_run && context.engine.settings().is_first_run()? => {
            Choice::Tentative(Vec::new())
        }
        None => Choice::Kept,
    };
    let roster = Roster::start(daemon, choice, watch)?;
    let record = runtime.block_on(async { server.serve(roster.clone()) })?;
    let folders = Vec::from_iter(
        roster
            .services()
            .iter()
            .map(|it| terminal::path(it.folder())),
    );
    terminal::note(&format!(
        "Watching {}, and answering at {}. `dz ui` opens the page.",
        if roster.is_tentative() {
            "nothing until folders are chosen".into()
        } else {
            folders.join(", ")
        },
        record.address()
    ));
    phone::start(&roster, &bell, config);
    runtime.block_on(select(pin!(stopped), pin!(server.stop_request())));
    roster.stop();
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
