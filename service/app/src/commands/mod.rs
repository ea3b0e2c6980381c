//! Runs each command, and renders its result.

mod classify;
mod eval;
mod explain;
mod scores;
mod search;
mod setup;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use dz_core::{Engine, Settings};

use crate::{
    Outcome,
    cli::{Cli, Command, FolderArg},
    terminal,
};

/// What every command has at hand.
struct Context {
    engine: Engine,
    json: bool,
}

impl Context {
    fn folder(&self, argument: FolderArg) -> Result<PathBuf> {
        Ok(argument
            .folder
            .map_or_else(|| self.engine.settings().inbox(), Ok)?)
    }
}

pub(crate) fn run(cli: Cli) -> Result<Outcome> {
    let context = Context {
        engine: Engine::new(Settings::from_env()?, terminal::show),
        json: cli.json,
    };
    match cli.command {
        Command::Find(arguments) => search::find(&context, arguments),
        Command::Index(folder) => search::index(&context, folder),
        Command::Classify { files } => classify::classify(&context, &files),
        Command::Explain { file } => explain::explain(&context, file),
        Command::Eval(arguments) => eval::eval(&context, &arguments),
        Command::Demo { dir } => setup::demo(&context, &dir),
        Command::Models { action } => setup::models(&context, action),
        Command::Doctor => setup::doctor(&context),
        Command::ReadWorker => unreachable!("main serves it, since it has no environment to read"),
    }
}
