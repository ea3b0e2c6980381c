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

const SNAP_BROWSERS: [&str; 5] = ["firefox", "chromium", "brave", "opera", "vivaldi"];
/// How long a snap may take to start, and read its first file.
const SNAP_START: Duration = Duration::from_secs(30);

pub(super) fn ui(context: &Context, Ui { folder, no_open }: Ui) -> Result<Outcome> {
    let named = folder.folder.as_deref();
    let (daemon, is_started) = match Record::of_live_daemon() {
        Some(daemon) => (daemon, false),
        None => start_daemon(named)?,
    };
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
            terminal::json(
                &json!({ "url": address, "pid": daemon.pid, "started": is_started, "firstRun": daemon.is_in_first_run() }),
            )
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
    // A snap can read no hidden folder, and has a `/tmp` of its own.
    let is_snap = |browser: &&str| Path::new("/snap/bin").join(browser).exists();
    let in_view = std::env::home_dir().filter(|_| SNAP_BROWSERS.iter().any(is_snap));
    let in_view = in_view.map(|home| home.join("dropzone-zero-sign-in.html"));
    let path = in_view
        .clone()
        .map_or_else(|| state_file("open.html"), Ok)?;
    write_private(
        &path,
        &format!(
            r#"<!doctype html><title>Dropzone Zero</title><meta http-equiv="refresh" content="0;url={address}">"#
        ),
    )?;
    let opened = desktop::open(&path);
    if in_view.is_some() {
        if opened.is_ok() {
            terminal::note("Waiting half a minute for the browser to start.");
            thread::sleep(SNAP_START);
        }
        fs::remove_file(&path)?;
    }
    Ok(opened?)
}

/// Gives whether the daemon that then runs is the one that was started.
fn start_daemon(folder: Option<&Path>) -> Result<(Record, bool)> {
    let log_path = state_file("daemon.log")?;
    let log = privately().create(true).truncate(true).open(&log_path)?;
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["daemon", "--first-run", "--"])
        .args(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log);
    shield_from_terminal(&mut command);
    let mut child = command.spawn().context("cannot start the daemon")?;
    loop {
        let has_ended = child.try_wait()?.is_some();
        if let Some(daemon) = Record::of_live_daemon() {
            let job = match daemon.is_in_first_run() {
                true => "moves nothing until you have chosen folders on the page".into(),
                false => format!("files what arrives in {} from now on", daemon.folder),
            };
            terminal::note(&format!(
                "Started the daemon, which {job}. `dz stop` ends it."
            ));
            let is_ours = daemon.pid == child.id();
            return Ok((daemon, is_ours));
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
