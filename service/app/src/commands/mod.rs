//! Runs each command, and renders its result.

mod autostart;
mod bench;
mod classify;
mod correct;
mod eval;
mod explain;
mod folders;
mod gate;
mod history;
mod moving;
mod outlet;
mod plan;
mod quarantine;
mod receipts;
mod review;
mod scores;
mod search;
mod service;
mod setup;
mod table;
mod trial;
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

fn new_engine(settings: Settings) -> Engine {
    Engine::new(settings, |event| {
        trace::event(dz_daemon::Event::Core(event));
        terminal::show(event);
    })
}

pub(crate) fn run(cli: Cli, settings: Settings) -> Result<Outcome> {
    let context = Context {
        engine: new_engine(settings),
        json: cli.json,
    };
    let unlisted = unlisted_folder(&context, &cli.command);
    let outcome = dispatch(&context, cli.command);
    if let Some(folder) = unlisted.filter(|_| outcome.is_ok())
        && let Err(error) = context.engine.indexer().forget_what_is_gone(&folder)
    {
        terminal::note(&format!("The index may still hold deleted files: {error}."));
    }
    outcome
}

/// The folder of a command that does not bring the index up to date by itself.
fn unlisted_folder(context: &Context, command: &Command) -> Option<PathBuf> {
    let folder = match command {
        Command::Scan(folder) | Command::Status(folder) | Command::Worker(folder) => folder,
        Command::Approve(arguments) => &arguments.folder,
        Command::Run(arguments) => &arguments.folder,
        Command::Undo(arguments) => &arguments.folder,
        Command::Recent(arguments) => &arguments.folder,
        Command::Quarantine(arguments) => arguments.folder(),
        Command::Classify { files } => return folder_of(files.first()?),
        Command::Explain { file } => return folder_of(file),
        _ => return None,
    };
    context.folder(folder.clone()).ok()
}

fn folder_of(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.into())
}

fn dispatch(context: &Context, command: Command) -> Result<Outcome> {
    match command {
        Command::Find(arguments) => search::find(context, arguments),
        Command::Index(folder) => search::index(context, folder),
        Command::Classify { files } => classify::classify(context, &files),
        Command::Explain { file } => explain::explain(context, file),
        Command::Tidy(arguments) => moving::tidy(context, arguments),
        Command::Scan(folder) => plan::scan(context, folder),
        Command::Preview(arguments) => plan::preview(context, arguments),
        Command::Approve(arguments) => plan::approve(context, arguments),
        Command::Run(arguments) => moving::run(context, arguments),
        Command::Undo(arguments) => moving::undo(context, arguments),
        Command::Status(folder) => history::status(context, folder),
        Command::Recent(arguments) => history::recent(context, arguments),
        Command::Quarantine(arguments) => quarantine::quarantine(context, arguments),
        Command::Worker(folder) => moving::worker(context, folder),
        Command::Correct(arguments) => correct::correct(context, &arguments),
        Command::Corrections { remove } => correct::corrections(context, &remove),
        Command::Receipts(arguments) => receipts::receipts(context, arguments),
        Command::Eval(Eval {
            gate: Some(named),
            folder,
            ..
        }) => gate::score(context, named.or(folder)),
        Command::Eval(Eval {
            bench: Some(named),
            folder,
            ..
        }) => bench::bench(context, named.or(folder)),
        Command::Eval(Eval {
            tree: Some(tree), ..
        }) => trial::try_tree(context, &tree),
        Command::Eval(arguments) => eval::eval(context, &arguments),
        Command::Demo { dir, history } => setup::demo(context, &dir, history),
        Command::Models { action } => setup::models(context, action),
        Command::Ui(arguments) => ui::ui(context, arguments),
        Command::Watch(arguments) => service::watch(context, arguments),
        Command::Daemon(arguments) => service::daemon(context, arguments),
        Command::Folders { action } => folders::folders(context, action),
        Command::Stop { pid } => folders::stop(context, pid),
        Command::Mcp(arguments) => {
            crate::mcp::serve(context.engine.settings().clone(), new_engine, arguments)
                .map(|()| Outcome::Done)
        }
        Command::Autostart { action } => autostart::autostart(context, action),
        Command::Doctor => setup::doctor(context),
        Command::Forget { folder } => setup::forget(context, &folder),
        Command::Completions { shell } => {
            Ok(reference::completions(shell).map(|()| Outcome::Done)?)
        }
        Command::Man { out } => Ok(reference::manual(out.as_deref()).map(|()| Outcome::Done)?),
        Command::Reference => Ok(reference::markdown().map(|()| Outcome::Done)?),
        Command::ReadWorker => unreachable!("main serves it, since it has no environment to read"),
    }
}
