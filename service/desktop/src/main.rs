//! `zee`: the robot of Dropzone Zero, in a small window in a corner of the desktop.
//!
//! The window shows a page of the daemon's, which uses the HTTP API like any other client. This
//! program only keeps the window and the tray icon, and has `dz` start the daemon.

mod app;
mod dz;
mod layout;
mod seat;
mod system;
mod tray;
mod view;
mod wish;

use std::{env, process::ExitCode};

use anyhow::{Result, bail};

const USAGE: &str = "Zee, the robot of Dropzone Zero, in a corner of the desktop

Usage: zee [--at-login]

It starts dz's daemon if none is running. A second zee shows the first.

Options:
      --at-login  Give a daemon that is starting at login some time first
  -h, --help      Print help
  -V, --version   Print version";

fn run() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(|it| it.to_str()))[..] {
        [] => app::run(false)?,
        [Some("--at-login")] => app::run(true)?,
        [Some("-h" | "--help")] => println!("{USAGE}"),
        [Some("-V" | "--version")] => println!("zee {}", env!("CARGO_PKG_VERSION")),
        _ => bail!("it takes no such argument; `zee --help` lists them"),
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("zee: {error:#}");
            ExitCode::from(2)
        }
    }
}
