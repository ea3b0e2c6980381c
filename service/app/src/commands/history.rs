//! `dz status` and `dz recent`.

use std::iter::once;

use anyhow::Result;
use dz_daemon::wire;
use dz_filing::Effort;
use dz_os::desktop;
use dz_types::count;
use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use super::{
    Context, plan,
    table::{self, row},
};
use crate::{
    Outcome,
    cli::{FolderArg, Recent},
    terminal,
};

/// The text report lists this many runs; `--json` has all.
const MOST_RUNS: usize = 15;
const LOST_HISTORY: &str = "This folder was filed with a journal that is not in this state folder; set DZ_HOME as it was then to see or undo those runs.";

pub(super) fn status(context: &Context, folder: FolderArg) -> Result<Outcome> {
    let folder = context.folder(folder)?;
    let inbox = context.engine.filer(&folder).open()?;
    let plan = inbox.plans().latest().unwrap_or_else(|error| {
        terminal::note(&error.to_string());
        None
    });
    let (runs, quarantined, has_lost_history) = (
        inbox.history().runs()?,
        inbox.quarantine().places()?.len(),
        inbox.history().is_lost()?,
    );
    if has_lost_history {
        terminal::note(LOST_HISTORY);
    }
    if runs.iter().any(|run| run.interrupted) {
        terminal::note(&format!(
            "A run or an undo was interrupted; nothing is lost. To finish it: {}",
            context.hint("worker", &folder)
        ));
    }
    if context.json {
        let runs = runs.iter().map(|run| json!({ "run": run.run, "at": run.at, "moved": run.moved, "interrupted": run.interrupted }));
        terminal::json(&json!({
            "folder": wire::text(inbox.path()),
            "plan": plan.map(|plan| json!({ "id": plan.id, "at": plan.at, "summary": plan::summary(&plan.items) })),
            "runs": Value::from_iter(runs),
            "quarantined": quarantined,
            "lostHistory": has_lost_history,
        }))?;
        return Ok(Outcome::Done);
    }
    terminal::line(&terminal::path(inbox.path()))?;
    terminal::line(
        &plan
            .filter(|plan| !plan.items.is_empty())
            .map_or("No plan is waiting.".into(), |plan| plan::headline(&plan)),
    )?;
    terminal::line(&format!(
        "{} in .dropzone/quarantine.",
        count(quarantined, "file")
    ))?;
    let rows = runs.iter().take(MOST_RUNS).map(|run| {
        let state = match run.moved {
            _ if run.interrupted => "interrupted".into(),
            0 if run.returned + run.trashed == 0 => "nothing was moved".into(),
            0 => "nothing left to undo".into(),
            moved => format!("{} filed", count(moved, "file")),
        };
        row![run.run, local(run.at), state]
    });
    if !runs.is_empty() {
        table::print(3, once(row!["Run", "When", ""]).chain(rows))?;
    }
    Ok(Outcome::Done)
}

pub(super) fn recent(context: &Context, arguments: Recent) -> Result<Outcome> {
    let folder = context.folder(arguments.folder)?;
    let inbox = context.engine.filer(&folder).open()?;
    let recent = inbox.history().recent(arguments.limit, Effort::Always)?;
    let has_lost_history = inbox.history().is_lost()?;
    if has_lost_history {
        terminal::note(LOST_HISTORY);
    }
    if context.json {
        terminal::json(
            &json!({ "recent": recent.iter().map(wire::Recent::from).collect::<Vec<_>>() }),
        )?;
    } else if recent.is_empty() && !has_lost_history {
        terminal::line("No file is filed.")?;
    } else {
        for filed in &recent {
            let remark = if filed.present {
                ""
            } else {
                "  (no longer there)"
            };
            terminal::line(&format!(
                "{}  {} -> {}{remark}",
                local(filed.at),
                terminal::path(&filed.from),
                terminal::path(&filed.current)
            ))?;
        }
    }
    let latest = recent
        .iter()
        .find(|filed| filed.present && arguments.reveal);
    let shown = latest.map_or(Ok(()), |filed| {
        desktop::reveal(&inbox.path().join(&filed.current))
    });
    Ok(Outcome::done_if(
        shown
            .map_err(|error| terminal::note(&format!("The file manager did not open: {error}")))
            .is_ok(),
    ))
}

pub(super) fn local(at: Timestamp) -> String {
    TimeZone::system()
        .to_datetime(at)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}
