//! `dz tidy`, `dz run`, `dz undo` and `dz worker`: the commands that move files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use dz_core::{Filer, Scope};
use dz_daemon::wire;
use dz_filing::{Item, Plan, Report, Stay};
use dz_types::Cause;
use dz_types::count;

use super::{Context, plan, review::Review};
use crate::{
    Outcome,
    cli::{FolderArg, Run, Tidy, Undo},
    terminal,
};

pub(super) fn tidy(context: &Context, Tidy { part, yes, force }: Tidy) -> Result<Outcome> {
    let folder = context.folder(part.folder.clone())?;
    let filer = context
        .engine
        .filer(&folder)
        .forced(force.force)
        .filing_into(part.into.into.as_deref());
    filer.check()?;
    let mut preview = plan::make(filer, &part)?;
    if !context.json {
        plan::print(&preview, part.summary)?;
    }
    let plan = &mut preview.plan;
    let goes_ahead = match !yes && terminal::can_ask() {
        true => Review {
            filer,
            folder: &folder,
            plan,
        }
        .ask()?,
        false => agrees_to(plan, &HashSet::new(), yes)?,
    };
    // The plan has just said why each file stays.
    carry_out(context, &folder, filer, plan, goes_ahead, Vec::new())
}

pub(super) fn run(context: &Context, arguments: Run) -> Result<Outcome> {
    let folder = context.folder(arguments.folder)?;
    let filer = context.engine.filer(&folder).forced(arguments.force.force);
    filer.check()?;
    let is_interrupted = filer
        .open()?
        .history()
        .runs()?
        .iter()
        .any(|run| run.interrupted);
    let plan = filer.plan(arguments.plan.as_deref())?;
    let skipped = filer
        .open()?
        .plans()
        .leaders_named(&plan, &arguments.skip)?;
    if is_interrupted && arguments.plan.is_none() && !plan.items.iter().any(Item::is_ready) {
        if !confirm("Finish the run that was interrupted?", arguments.yes)? {
            return report(context, &folder, &[]);
        }
        return report(context, &folder, &filer.finish()?);
    }
    if !arguments.yes {
        terminal::note(&plan::headline(&plan));
    }
    for item in plan
        .items
        .iter()
        .filter(|item| !item.is_ready() && !context.json)
    {
        terminal::note(&format!(
            "{}: stays, since {}",
            terminal::path(&item.name),
            item.reason
        ));
    }
    let goes_ahead = agrees_to(&plan, &skipped, arguments.yes)?;
    carry_out(context, &folder, filer, &plan, goes_ahead, arguments.skip)
}

/// Whether the user wants the files that are ready to move, less the `skipped` sets.
fn agrees_to(plan: &Plan, skipped: &HashSet<PathBuf>, yes: bool) -> Result<bool> {
    let ready = plan.items.iter().filter(|item| item.is_ready());
    let going = ready
        .clone()
        .filter(|item| !skipped.contains(item.leader()))
        .count();
    Ok(ready.count() > 0 && confirm(&format!("Move {}?", count(going, "file")), yes)?)
}

fn carry_out(
    context: &Context,
    folder: &Path,
    filer: Filer,
    plan: &Plan,
    goes_ahead: bool,
    skip: Vec<PathBuf>,
) -> Result<Outcome> {
    let number = |test: fn(&Item) -> bool| plan.items.iter().filter(|item| test(item)).count();
    let (ready, held) = (number(Item::is_ready), number(Item::is_held));
    // With nothing to move, a run only says why.
    let done = (goes_ahead || ready == 0 && context.json)
        .then(|| {
            let scope = if goes_ahead {
                Scope::Ready
            } else {
                Scope::Only(HashSet::new())
            };
            filer.run(&dz_core::Run {
                skip,
                ..dz_core::Run::of(plan, scope)
            })
        })
        .transpose()?;
    let outcome = report(context, folder, done.as_slice())?;
    if held > 0 {
        terminal::note(&format!(
            "{} held for review. To release: {} --file NAME, or --all",
            count(held, "file"),
            context.hint("approve", folder)
        ));
    }
    Ok(outcome)
}

pub(super) fn undo(context: &Context, arguments: Undo) -> Result<Outcome> {
    let folder = context.folder(arguments.folder)?;
    let filer = context.engine.filer(&folder);
    let mut undo = dz_filing::Undo::default();
    (undo.run, undo.files) = (arguments.run, arguments.file);
    (undo.move_id, undo.edited) = (arguments.move_id, arguments.edited);
    loop {
        let undoable = (!arguments.yes).then(|| filer.open()?.undoer().undoable(&undo));
        if let Some((run, files)) = undoable.transpose()?.flatten() {
            if !confirm(
                &format!("Put back {} of run {run}?", count(files, "file")),
                false,
            )? {
                return report(context, &folder, &[]);
            } else if undo.files.is_empty() && undo.move_id.is_none() {
                // A watcher may have made another run while the user was reading.
                undo.run = Some(run);
            }
        }
        let done = filer.undo(&undo)?;
        let outcome = report(context, &folder, std::slice::from_ref(&done))?;
        if done.failures.iter().any(Stay::is_edited) {
            terminal::note("To put back an edited file all the same, add --edited.");
        }
        let Some(earlier) = done.earlier else {
            return Ok(outcome);
        };
        terminal::note(&format!(
            "Nothing else of that run is left to undo. The run before it filed {}: {} --run {}",
            count(earlier.moved, "file"),
            context.hint("undo", &folder),
            earlier.run
        ));
        if arguments.yes || context.json || !done.moves.is_empty() {
            return Ok(outcome);
        }
        undo.run = Some(earlier.run);
    }
}

pub(super) fn worker(context: &Context, folder: FolderArg) -> Result<Outcome> {
    let folder = context.folder(folder)?;
    report(context, &folder, &context.engine.filer(&folder).finish()?)
}

pub(super) fn confirm(question: &str, yes: bool) -> Result<bool> {
    if !yes && !terminal::can_ask() {
        bail!(Cause::Refused.error("nothing was moved, since there is no terminal to ask in; --yes goes ahead without asking"));
    }
    Ok(yes || ["y", "yes"].contains(&terminal::ask(&format!("{question} [y/N]"))?.as_str()))
}

pub(super) fn report(context: &Context, folder: &Path, reports: &[Report]) -> Result<Outcome> {
    for report in reports {
        crate::trace::event(dz_daemon::Event::Moved(report));
        note_stays(&report.failures);
        report
            .remarks
            .iter()
            .for_each(|remark| terminal::note(remark));
    }
    if context.json {
        terminal::json(&wire::Done::of(reports))?;
    } else if reports.is_empty() {
        terminal::line("Nothing was moved.")?;
    } else {
        reports
            .iter()
            .try_for_each(|report| terminal::line(&sentence(context, folder, report)))?;
    }
    Ok(Outcome::done_if(
        reports.iter().all(|report| report.failures.is_empty()),
    ))
}

pub(super) fn note_stays<'a>(stays: impl IntoIterator<Item = &'a Stay>) {
    for Stay { file, reason, .. } in stays {
        terminal::note(&format!(
            "{}: left alone, since {reason}",
            terminal::path(file)
        ));
    }
}

fn sentence(context: &Context, folder: &Path, report: &Report) -> String {
    let mut done = count(report.moves.len(), "file");
    if !report.follow_ups.is_empty() {
        done += &format!(
            ", with {}",
            count(report.follow_ups.len(), "calendar reminder")
        );
    }
    if !report.failures.is_empty() {
        done += &format!(", and left {}", report.failures.len());
    }
    match &report.run {
        None if report.is_undo => "There is nothing to undo.".into(),
        _ if report.is_undo => format!("Put back {done}."),
        Some(run) if !report.moves.is_empty() => format!(
            "Moved {done}. To reverse run {run}: {}",
            context.hint("undo", folder)
        ),
        _ => format!("Moved {done}."),
    }
}
