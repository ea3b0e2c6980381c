//! `dz correct` and `dz corrections`.

use std::{iter::once, path::PathBuf};

use anyhow::{Result, ensure};
use dz_daemon::wire;
use dz_filing::{Correction, Stay};

use super::{
    Context,
    history::local,
    moving,
    table::{self, row},
};
use crate::{Outcome, cli::Correct, terminal};

pub(super) fn correct(context: &Context, arguments: &Correct) -> Result<Outcome> {
    let (folder, path) = context
        .engine
        .locate(&arguments.file, arguments.folder.as_deref())?;
    let corrected = context
        .engine
        .filer(&folder)
        .forced(arguments.force.force)
        .correct(&path, &arguments.kind)?;
    let Correction { id, kind, .. } = &corrected.correction;
    let path = terminal::path(&path);
    terminal::note(&format!(
        "Correction {id}: {path}, and files much like it, are of the kind {kind}."
    ));
    for Stay { file, reason, .. } in &corrected.report.stayed {
        terminal::note(&format!(
            "{} stays where it is, since {reason}.",
            terminal::path(file)
        ));
    }
    for (from, to) in corrected.report.moves.iter().filter(|_| !context.json) {
        terminal::line(&format!(
            "{} -> {}",
            terminal::path(from),
            terminal::path(to)
        ))?;
    }
    moving::report(context, &folder, &[corrected.report])
}

pub(super) fn corrections(context: &Context, remove: &[PathBuf]) -> Result<Outcome> {
    let is_meant = |correction: &Correction, typed: &PathBuf| {
        typed.as_os_str() == correction.id.to_string().as_str() || *typed == correction.name
    };
    let all = context.engine.corrections().all()?;
    for typed in remove {
        ensure!(
            all.iter().any(|correction| is_meant(correction, typed)),
            dz_types::Cause::Missing.error(format!(
                "there is no correction {}; `dz corrections` lists them",
                terminal::path(typed)
            ))
        );
    }
    let (removed, kept): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|correction| remove.iter().any(|typed| is_meant(correction, typed)));
    for correction in &removed {
        context.engine.corrections().remove(correction.id)?;
        terminal::note(&format!("Removed correction {}.", correction.id));
    }
    if context.json {
        terminal::json(&wire::Corrections::from(&kept[..]))?;
    } else if kept.is_empty() {
        terminal::line("There are no corrections.")?;
    } else {
        let rows = kept
            .iter()
            .map(|it| row![it.id, local(it.at), it.kind, terminal::path(&it.name)]);
        table::print(4, once(row!["Id", "When", "Kind", "File"]).chain(rows))?;
    }
    Ok(Outcome::Done)
}
