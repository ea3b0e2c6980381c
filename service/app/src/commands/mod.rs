//! Runs each command, and renders its result.

mod autostart;
mod bench;
mod classify;
mod correct;
mod eval;
mod explain;
mod gate;
mod history;
mod moving;
mod plan;
mod receipts;
mod scores;
mod search;
mod service;
mod setup;
mod table;
mod ui;

use std::path::{Path, PathBuf};

use anyhow::Result;
use dz_core::{Engine, Settings};

use crate::{
    Outcome,
    cli::{Cli, Command, Eval, FolderArg},
    reference, terminal, trace,
};

/// What every command has at hand.
struct Context {
    engine: Engine,
    json: bool,
}

impl Context {
    /// `dz` with `command`, and the folder too unless that is the default one.
    fn hint(&self, command: &str, folder: &Path) -> String {
        let is_default = self
            .engine
            .settings()
            .inbox()
            .is_ok_and(|inbox| inbox == folder);
        if is_default {
            format!("dz {command}")
        } else {
            format!("dz {command} {}", terminal::shell_word(folder))
        }
    }

    fn folder(&self, argument: FolderArg) -> Result<PathBuf> {
        Ok(argument
            .folder
            .map_or_else(|| self.engine.settings().inbox(), Ok)?)
    }
}

pub(crate) fn run(cli: Cli) -> Result<Outcome> {
    let context = Context {
        engine: Engine::new(Settings::from_env()?, |event| {
            trace::event(event);
            terminal::show(event);
        }),
        json: cli.json,
    };
    if cli.temporal {
        terminal::note(
            "--temporal is not needed: every run is durable, and `dz worker` finishes an interrupted one.",
        );
    }
    match cli.command {
        Command::Find(arguments) => search::find(&context, arguments),
        Command::Index(folder) => search::index(&context, folder),
        Command::Classify { files } => classify::classify(&context, &files),
        Command::Explain { file } => explain::explain(&context, file),
        Command::Tidy(arguments) => moving::tidy(&context, arguments),
        Command::Scan(folder) => plan::scan(&context, folder),
        Command::Preview(arguments) => plan::preview(&context, arguments),
        Command::Approve(arguments) => plan::approve(&context, arguments),
        Command::Run(arguments) => moving::run(&context, arguments),
        Command::Undo(arguments) => moving::undo(&context, arguments),
        Command::Status(folder) => history::status(&context, folder),
        Command::Recent(arguments) => history::recent(&context, arguments),
        Command::Worker(folder) => moving::worker(&context, folder),
        Command::Correct(arguments) => correct::correct(&context, &arguments),
        Command::Corrections { remove } => correct::corrections(&context, &remove),
        Command::Receipts(arguments) => receipts::receipts(&context, arguments),
        Command::Eval(Eval {
            gate: Some(named),
            folder,
            ..
        }) => gate::score(&context, named.or(folder)),
        Command::Eval(Eval {
            bench: Some(named),
            folder,
            ..
        }) => bench::bench(&context, named.or(folder)),
        Command::Eval(arguments) => eval::eval(&context, &arguments),
        Command::Demo { dir, history } => setup::demo(&context, &dir, history),
        Command::Models { action } => setup::models(&context, action),
        Command::Ui(arguments) => ui::ui(&context, arguments),
        Command::Watch(arguments) => service::watch(&context, arguments),
        Command::Daemon(arguments) => service::daemon(&context, arguments),
        Command::Mcp(arguments) => {
            crate::mcp::serve(context.engine, arguments).map(|()| Outcome::Done)
        }
        Command::Autostart { action } => autostart::autostart(&context, action),
        Command::Doctor => setup::doctor(&context),
        Command::Forget { folder } => setup::forget(&context, &folder),
        Command::Completions { shell } => {
            Ok(reference::completions(shell).map(|()| Outcome::Done)?)
        }
        Command::Man { out } => Ok(reference::manual(out.as_deref()).map(|()| Outcome::Done)?),
        Command::Reference => Ok(reference::markdown().map(|()| Outcome::Done)?),
        Command::ReadWorker => unreachable!("main serves it, since it has no environment to read"),
    }
}
