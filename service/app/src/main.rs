//! The `dz` command: flags, printing and MCP. The work is done in `dz-core` and `dz-daemon`.

mod cli;
mod commands;
mod failure;
mod launch;
mod mcp;
mod phone;
mod progress;
mod reference;
mod terminal;
mod trace;

use std::{io, process::ExitCode};

use clap::{CommandFactory, FromArgMatches};

use cli::{Cli, Command};

/// How a command that could run ended.
#[derive(Clone, Copy)]
enum Outcome {
    Done,
    /// Some files failed, or a search found nothing.
    Partly,
}

impl Outcome {
    fn done_if(complete: bool) -> Self {
        if complete { Self::Done } else { Self::Partly }
    }
}

fn main() -> ExitCode {
    let arguments = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    if matches!(cli.command, Command::ReadWorker) {
        return dz_read::serve();
    }
    let command = arguments.subcommand_name().unwrap_or_default();
    let settings = dz_core::Settings::from_env();
    let config = settings
        .as_ref()
        .map(|it| it.config.clone())
        .unwrap_or_default();
    let session = dz_trace::Session::start(command, |name| config.text(name), terminal::note);
    let as_json = cli.json;
    let status = match settings
        .map_err(Into::into)
        .and_then(|it| commands::run(cli, it))
    {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Partly) => 1,
        // Whoever reads the output has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            0
        }
        Err(error) => {
            let error = failure::of(&error);
            terminal::error(&error);
            dz_trace::error(error.cause().into());
            if as_json {
                // The exit status says the same if stdout is closed.
                let _ = terminal::json(&dz_daemon::wire::Failure::from(&error));
            }
            2
        }
    };
    session.end(status);
    ExitCode::from(status)
}
