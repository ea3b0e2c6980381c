//! `dz ui`.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::{Value, json};

use super::Context;
use crate::{Outcome, cli::Ui, terminal};
use dz_daemon::{Record, folder_id, state_file};
use dz_os::{
    desktop,
    files::{privately, write_private},
    process::shield_from_terminal,
};
use dz_types::Cause;

pub(super) fn ui(context: &Context, Ui { folder, no_open }: Ui) -> Result<Outcome> {
    let named = folder.folder.as_deref();
    let daemon = Record::of_live_daemon().map_or_else(|| start_daemon(named), Ok)?;
    ensure!(
        named.is_none_or(|named| daemon.has(named)),
        Cause::Busy.error(format!(
            "the daemon (pid {}) is watching {}; add that folder on the page, or end the daemon with `dz stop`",
            daemon.pid, daemon.folder
        ))
    );
    let reply: Value = daemon
        .post("/session-code", &json!({}), None)
        .context("the daemon does not answer")?;
    let address = format!(
        "{}/#code={}{}",
        daemon.address(),
        reply["code"].as_str().unwrap_or_default(),
        named
            .filter(|it| it
                .canonicalize()
                .is_ok_and(|it| it != Path::new(&daemon.folder)))
            .map_or(String::new(), |it| format!("&folder={}", folder_id(it)))
    );

    if no_open
        || open(&address)
            .inspect_err(|error| {
                terminal::note(&format!(
                    "No browser was opened ({error:#}). This address works once:"
                ))
            })
            .is_err()
    {
        if context.json {
            terminal::json(&json!({ "url": address }))
        } else {
            terminal::line(&address)
        }?;
    } else {
        terminal::note(
            "The page is opening in your browser. If it does not, `dz ui --no-open` prints its address.",
        );
    }
    Ok(Outcome::Done)
}

/// Other users can read a command line, so the browser gets a private file that sends it on.
fn open(address: &str) -> Result<()> {
    let path = state_file("open.html")?;
    write_private(
        &path,
        &format!(
            r#"<!doctype html><title>Dropzone Zero</title><meta http-equiv="refresh" content="0;url={address}">"#
        ),
    )?;
    Ok(desktop::open(&path)?)
}

fn start_daemon(folder: Option<&Path>) -> Result<Record> {
    let log_path = state_file("daemon.log")?;
    let log = privately().create(true).truncate(true).open(&log_path)?;
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg("daemon")
        .arg("--")
        .args(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log);
    shield_from_terminal(&mut command);
    let mut child = command.spawn().context("cannot start the daemon")?;
    loop {
        let has_ended = child.try_wait()?.is_some();
        if let Some(daemon) = Record::of_live_daemon() {
            terminal::note(&format!(
                "Started the daemon, which files what arrives in {} from now on. `dz stop` ends it.",
                daemon.folder
            ));
            return Ok(daemon);
        } else if has_ended {
            fs::read_to_string(&log_path)
                .unwrap_or_default()
                .lines()
                .for_each(terminal::note);
            bail!(Cause::Refused.error("the daemon did not start, for the reason above"));
        }
        thread::sleep(Duration::from_millis(50));
    }
}
