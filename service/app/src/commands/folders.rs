//! `dz folders` and `dz stop`.

use std::{iter::once, thread, time::Duration};

use anyhow::Result;
use dz_core::{Watching, expanded};
use dz_daemon::{Record, wire};
use serde_json::{Value, json};

use super::{
    Context,
    table::{self, row},
};
use crate::{Outcome, cli::FoldersAction, terminal};

pub(super) fn folders(context: &Context, action: Option<FoldersAction>) -> Result<Outcome> {
    let settings = context.engine.settings();
    let file = &settings.config_file;
    match action.unwrap_or(FoldersAction::List) {
        FoldersAction::List => {}
        FoldersAction::Remove { dir } => file.remove(&dir)?,
        FoldersAction::Add {
            dir,
            into,
            search_only,
        } => {
            if !search_only {
                context.engine.filer(&expanded(&dir)).check()?;
            }
            let added = file.add(&Watching {
                path: dir,
                into: into.into,
                search_only,
            })?;
            let default = settings
                .inbox()
                .ok()
                .filter(|inbox| inbox.is_dir() && !added.is(inbox));
            if let Some(inbox) = default.filter(|_| settings.config.folders.is_empty()) {
                terminal::note(&format!(
                    "The daemon now has only the folders that you add. To keep the default one: dz folders add {}",
                    terminal::shell_word(&inbox)
                ));
            }
        }
    }

    let folders = file.read()?.folders;
    if context.json {
        terminal::json(&wire::Folders::from(&folders[..]))?;
    } else if folders.is_empty() {
        let inbox = terminal::path(&settings.inbox()?);
        terminal::line(&format!(
            "No folder has been added, so the daemon watches {inbox}."
        ))?;
    } else {
        let rows = folders.iter().map(|folder| {
            let what = match &folder.into {
                Some(tree) => format!("filed into {}", terminal::path(tree)),
                None if folder.search_only => "only searched".into(),
                None => "filed in its own subfolders".into(),
            };
            let away = if folder.path.is_dir() {
                ""
            } else {
                "not there now"
            };
            row![terminal::path(&folder.path), what, away]
        });
        table::print(3, once(row!["Folder", "Is", ""]).chain(rows))?;
    }
    Ok(Outcome::Done)
}

pub(super) fn stop(context: &Context, pid: Option<u32>) -> Result<Outcome> {
    let daemon = Record::of_live_daemon().filter(|it| pid.is_none_or(|pid| pid == it.pid));
    if let Some(daemon) = &daemon {
        // It may be gone before its answer is.
        let answer = daemon.post::<Value>("/stop", &json!({}), None);
        let is_there = || Record::of_live_daemon().is_some_and(|it| it.pid == daemon.pid);
        if answer
            .as_ref()
            .is_err_and(|error| error.is_status() || error.is_connect())
            && is_there()
        {
            answer?;
        }
        while is_there() {
            thread::sleep(Duration::from_millis(50));
        }
    }
    match (context.json, daemon) {
        (true, daemon) => terminal::json(&json!({ "stopped": daemon.is_some() }))?,
        (false, Some(_)) => terminal::line("The daemon has stopped.")?,
        (false, None) => terminal::line("No daemon is running.")?,
    }
    Ok(Outcome::Done)
}
