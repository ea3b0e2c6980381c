//! `dz quarantine`.

use std::{collections::HashSet, iter::once, path::Path};

use anyhow::Result;
use dz_daemon::wire;
use dz_filing::Emptied;
use dz_types::count;
use indicatif::DecimalBytes;

use super::{
    Context, moving,
    table::{self, row},
};
use crate::{
    Outcome,
    cli::{Quarantine, QuarantineAction},
    terminal,
};

pub(super) fn quarantine(context: &Context, arguments: Quarantine) -> Result<Outcome> {
    let folder = context.folder(arguments.folder().clone())?;
    match arguments.action {
        None | Some(QuarantineAction::List(_)) => list(context, &folder),
        Some(QuarantineAction::Restore { name, .. }) => restore(context, &folder, &name),
        Some(QuarantineAction::Empty { yes, .. }) => empty(context, &folder, yes),
    }
}

fn list(context: &Context, folder: &Path) -> Result<Outcome> {
    let files = context.engine.filer(folder).open()?.quarantine().list()?;
    if context.json {
        terminal::json(&wire::Quarantine::from(&files[..]))?;
    } else if files.is_empty() {
        terminal::line("The quarantine is empty.")?;
    } else {
        let bytes = DecimalBytes(files.iter().map(|file| file.bytes).sum());
        terminal::line(&format!(
            "{} in quarantine, {bytes}.",
            count(files.len(), "file")
        ))?;
        let rows = files.iter().map(|file| {
            row![
                terminal::path(&file.name),
                DecimalBytes(file.bytes),
                file.summary()
            ]
        });
        table::print(3, once(row!["Name", "Size", ""]).chain(rows))?;
    }
    Ok(Outcome::Done)
}

fn restore(context: &Context, folder: &Path, name: &Path) -> Result<Outcome> {
    let report = context
        .engine
        .filer(folder)
        .open()?
        .quarantine()
        .restore(name)?;
    for (loose, from) in report.moves.iter().filter(|_| !context.json) {
        terminal::line(&format!(
            "{} -> {}",
            terminal::path(from),
            terminal::path(loose)
        ))?;
    }
    moving::report(context, folder, &[report])
}

fn empty(context: &Context, folder: &Path, yes: bool) -> Result<Outcome> {
    let files = context.engine.filer(folder).open()?.quarantine().list()?;
    let going = files
        .iter()
        .filter(|file| file.kept_since.is_none())
        .count();
    let question = format!("Send {} to the system's trash?", count(going, "file"));
    // A watcher may quarantine more while the user is reading.
    let listed: HashSet<_> = files.iter().map(|file| file.name.as_path()).collect();
    let emptied = if going == 0 || moving::confirm(&question, yes)? {
        context
            .engine
            .filer(folder)
            .empty_quarantine(|name| listed.contains(name))?
    } else {
        Emptied::default()
    };
    moving::note_stays(emptied.kept.iter().chain(&emptied.failures));
    if context.json {
        terminal::json(&wire::Emptied::from(&emptied))?;
    } else {
        terminal::line(&format!(
            "Sent {} to the trash.",
            count(emptied.trashed.len(), "file")
        ))?;
    }
    Ok(Outcome::done_if(emptied.failures.is_empty()))
}
