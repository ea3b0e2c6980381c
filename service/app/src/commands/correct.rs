//! `dz correct` and `dz corrections`.

use std::{iter::once, path::PathBuf};

use anyhow::{Result, ensure};
use dz_daemon::wire;
use dz_filing::{Aspect, Correction, MARKER, Stay};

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
    let either = |yes: bool, no: bool| (yes || no).then(|| yes.to_string());
    let partner = arguments
        .pair
        .as_ref()
        .map(|file| context.engine.locate(file, arguments.folder.as_deref()));
    let partner = partner
        .transpose()?
        .map(|(folder, path)| folder.join(path).to_string_lossy().into());
    let typed = [
        (Aspect::Kind, arguments.kind.clone()),
        (Aspect::Date, arguments.date.clone()),
        (Aspect::Total, arguments.total.clone()),
        (Aspect::Tax, arguments.tax.clone()),
        (Aspect::Currency, arguments.currency.clone()),
        (Aspect::Vendor, arguments.vendor.clone()),
        (Aspect::DueDate, arguments.due.clone()),
        (Aspect::DocumentNumber, arguments.number.clone()),
        (Aspect::Paid, either(arguments.paid, arguments.unpaid)),
        (Aspect::Pair, partner.or(arguments.unpair.then(String::new))),
        (
            Aspect::LeftOut,
            either(arguments.leave_out, arguments.count),
        ),
    ];
    let typed: Vec<_> = typed
        .into_iter()
        .filter_map(|(aspect, value)| Some((aspect, value?)))
        .collect();
    let mut corrected = context
        .engine
        .filer(&folder)
        .forced(arguments.force.force)
        .correct(&path, &typed)?;
    // A bill in a tree has its reminder in the folder that it came from.
    let settings = context.engine.settings();
    let inboxes = settings
        .config
        .folders
        .iter()
        .filter(|it| !it.search_only)
        .map(|it| it.path.clone());
    for inbox in inboxes
        .chain(settings.inbox())
        .chain(arguments.folder.clone())
    {
        if inbox.join(MARKER).is_file() && inbox.canonicalize().is_ok_and(|inbox| inbox != folder) {
            context
                .engine
                .filer(&inbox)
                .settle_bills(&mut corrected.report);
        }
    }
    let path = terminal::path(&path);
    for correction @ Correction {
        id, aspect, value, ..
    } in &corrected.corrections
    {
        terminal::note(&match aspect {
            Aspect::Kind => {
                format!("Correction {id}: {path}, and files much like it, are of the kind {value}.")
            }
            Aspect::Vendor if !value.is_empty() => format!(
                "Correction {id}: {path}, and that sender's other papers, are from {value}."
            ),
            _ => format!("Correction {id}: {path}: {}.", gist(correction)),
        });
    }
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

fn gist(Correction { aspect, value, .. }: &Correction) -> String {
    let fact = match (aspect, value.as_str()) {
        (Aspect::Kind, kind) => return kind.into(),
        (Aspect::Paid, paid) => return if paid == "true" { "paid" } else { "unpaid" }.into(),
        (Aspect::Pair, partner) => {
            return if partner.is_empty() {
                "unpaired"
            } else {
                "paired"
            }
            .into();
        }
        (Aspect::LeftOut, out) => return if out == "true" { "left out" } else { "counted" }.into(),
        (Aspect::DueDate, _) => "due date",
        (Aspect::DocumentNumber, _) => "number",
        (aspect, _) => aspect.into(),
    };
    if value.is_empty() {
        format!("no {fact}")
    } else {
        format!("{fact} {value}")
    }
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
            .map(|it| row![it.id, local(it.at), gist(it), terminal::path(&it.name)]);
        table::print(4, once(row!["Id", "When", "You said", "File"]).chain(rows))?;
    }
    Ok(Outcome::Done)
}
