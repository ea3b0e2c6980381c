//! `dz demo`, `dz models`, `dz forget` and `dz doctor`.

use std::path::Path;

use anyhow::{Context as _, Result, bail};
use dz_core::Health;
use dz_daemon::wire;
use dz_daemon::{Record, state_folder};
use dz_types::Cause;
use serde_json::json;

use super::Context;
use crate::{Outcome, cli::ModelsAction, terminal};

pub(super) fn demo(context: &Context, dir: &Path, history: bool) -> Result<Outcome> {
    let shown = terminal::path(dir);
    let files = dz_demo::write(dir).with_context(|| format!("cannot write the demo to {shown}"))?;
    if history {
        context
            .engine
            .filer(dir)
            .open()?
            .decisions()
            .invent(dz_demo::history())?;
    }
    if context.json {
        terminal::json(&json!({ "files": files }))?;
    } else if history {
        terminal::line(&format!(
            "Wrote {files} made-up files, and a past in which screenshots were moved back. Try: {}",
            context.hint("preview", dir)
        ))?;
    } else {
        terminal::line(&format!(
            "Wrote {files} made-up files. Try: {}",
            context.hint("find \"photo of a receipt\"", dir)
        ))?;
    }
    Ok(Outcome::Done)
}

pub(super) fn models(context: &Context, action: Option<ModelsAction>) -> Result<Outcome> {
    let engine = &context.engine;
    let downloads = &engine.models().downloads;
    let mut all_fetched = true;
    if let Some(ModelsAction::Fetch { mut names }) = action {
        if names.is_empty() {
            names = downloads
                .statuses()
                .iter()
                .map(|model| model.name.into())
                .collect();
        }
        for name in names {
            match downloads.fetch(&name) {
                Err(error) if error.cause() == Cause::Model => {
                    terminal::note(&error.to_string());
                    all_fetched = false;
                }
                outcome => outcome?,
            }
        }
    }

    let (folder, models) = (&engine.settings().models, downloads.statuses());
    if context.json {
        terminal::json(&json!({ "folder": folder.to_string_lossy(), "models": models }))?;
    } else {
        for model in models {
            let state = if model.present { "present" } else { "missing" };
            let megabytes = model.bytes / 1_000_000;
            terminal::line(&format!(
                "{:<26} {state} {megabytes:>4} MB  {} ({})",
                model.name, model.purpose, model.licence
            ))?;
        }
        terminal::line(&format!("They are kept in {}", terminal::path(folder)))?;
    }
    Ok(Outcome::done_if(all_fetched))
}

pub(super) fn forget(context: &Context, folder: &Path) -> Result<Outcome> {
    if let Some(daemon) = Record::of_live_daemon().filter(|daemon| daemon.has(folder)) {
        bail!(Cause::Busy.error(format!(
            "the daemon (pid {}) is watching that folder, and would index it again; remove the folder with `dz folders`, or end the daemon with `dz stop`",
            daemon.pid
        )));
    }
    let (files, settings) = (
        context.engine.indexer().forget(folder)?,
        context.engine.settings(),
    );
    if context.json {
        terminal::json(
            &json!({ "removed": files, "home": wire::text(&settings.home), "models": wire::text(&settings.models) }),
        )?;
        return Ok(Outcome::Done);
    }
    let lines = [
        format!(
            "Removed {} from the index. No file was touched. Still kept:",
            dz_types::count(files, "file")
        ),
        format!(
            "  {}: the journal, with the names of moved and planned files, and your corrections",
            terminal::path(&settings.home.join("journal.sqlite"))
        ),
        format!(
            "  {}: the index of other folders",
            terminal::path(&settings.home.join("index"))
        ),
        format!("  {}: the models", terminal::path(&settings.models)),
        format!(
            "  {}: the daemon's token and log",
            terminal::path(&state_folder()?)
        ),
        format!(
            "  {}: quarantined files, if dz has filed this folder",
            terminal::path(&folder.join(".dropzone"))
        ),
    ];
    lines.iter().try_for_each(|line| terminal::line(line))?;
    Ok(Outcome::Done)
}

pub(super) fn doctor(context: &Context) -> Result<Outcome> {
    let checks = context.engine.doctor();
    if context.json {
        terminal::json(&json!({ "checks": checks }))?;
    } else {
        for check in &checks {
            let mark = match check.health {
                Health::Ok => "ok",
                Health::Broken => "BROKEN",
                Health::Absent => "absent",
            };
            terminal::line(&format!("{mark:<6} {}: {}", check.name, check.detail))?;
        }
    }
    Ok(Outcome::done_if(
        checks.iter().all(|check| check.health != Health::Broken),
    ))
}
