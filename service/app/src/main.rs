//! The `dz` command: flags and printing, the HTTP API and MCP. The work is done in `dz-core`.

mod autostart;
mod cli;
mod commands;
mod daemon;
mod desktop;
mod mcp;
mod server;
mod terminal;
mod wire;

use std::{io, process::ExitCode};

use clap::Parser;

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
    let cli = Cli::parse();
    if matches!(cli.command, Command::ReadWorker) {
        return dz_read::serve();
    }
    match commands::run(cli) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Partly) => ExitCode::from(1),
        // Whoever reads the output has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
