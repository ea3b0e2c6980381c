//! The local log.

use std::io;

use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    fmt,
    prelude::*,
};

/// Logs to stderr from now on. Gives whether `level` asks for any log at all.
pub(crate) fn start(level: &str) -> Result<bool, &'static str> {
    let level: LevelFilter = level
        .parse()
        .map_err(|_| "DZ_LOG must be off, error, warn, info, debug or trace")?;
    // Other crates log addresses and whole requests, which may hold secrets.
    let own_crates = Targets::new().with_target("dz", level);
    let lines = fmt::layer()
        .with_writer(io::stderr)
        .log_internal_errors(false);
    let logger = tracing_subscriber::registry().with(lines).with(own_crates);
    Ok(level != LevelFilter::OFF && logger.try_init().is_ok())
}
