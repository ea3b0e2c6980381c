//! `dz tidy`, `dz run`, `dz undo` and `dz worker`: the commands that move files.

use std::path::Path;

use anyhow::{Result, bail};
use dz_filing::{Item, Plan, Report, Stay};

use super::{Context, plan};
use crate::{
    Outcome,
    cli::{FolderArg, Run, Tidy, Undo},
    terminal::{self, count},
    wire,
};

pub(super) fn tidy(context: &Context, Tidy { part, yes, force }: Tidy) -> Result<Outcome> {
    let folder = context.folder(part.folder.clone())?;
    if !force.force {
        context.engine.inbox(&folder)?.check_is_meant_for_filing()?;
    }
    let mut preview = plan::make(context, &folder, &part)?;
    if !context.json {
        plan::print(&preview, part.summary)?;
    }
    if !yes && terminal::can_ask() {
        review(context, &folder, &mut preview.plan)?;
    }
    // The plan has just said why each file stays.
    carry_out(context, &folder, &preview.plan, yes, force.force)
}

/// Asks about each held file. The folder is not locked while the user thinks.
fn review(context: &Context, folder: &Path, plan: &mut Plan) -> Result<()> {
    let held: Vec<_> = plan
        .items
        .iter()
        .filter(|item| item.is_held() && item.leads())
        .cloned()
        .collect();
    for item in held {
        let set = plan
            .items
            .iter()
            .filter(|other| other.leader() == item.name);
        let set: Vec<_> = set.cloned().collect();
        plan::lines(&set.iter().collect::<Vec<_>>())
            .iter()
            .for_each(|line| terminal::note(line));
        let them = if set.len() > 1 { "them" } else { "it" };
        match terminal::ask(&format!(
            "Move {them}? [y]es, [n]o: leave {them}, Enter: not now, [q]: stop asking"
        ))?
        .as_str()
        {
            "y" | "yes" => drop(
                context
                    .engine
                    .inbox(folder)?
                    .approve(plan, Some(&[item.name]))?,
            ),
            "n" | "no" => context.engine.inbox(folder)?.refuse(&set)?,
            "q" => break,
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn run(context: &Context, arguments: Run) -> Result<Outcome> {
    let folder = context.folder(arguments.folder)?;
    let inbox = context.engine.inbox(&folder)?;
    if !arguments.force.force {
        inbox.check_is_meant_for_filing()?;
    }
    let is_interrupted = inbox.runs()?.iter().any(|run| run.interrupted);
    drop(inbox);
    let plan = plan::saved(context, &folder, arguments.plan.as_deref())?;
    if is_interrupted && arguments.plan.is_none() && !plan.items.iter().any(Item::is_ready) {
        if !confirm("Finish the run that was interrupted?", arguments.yes)? {
            return report(context, &folder, &[]);
        }
        return report(context, &folder, &context.engine.finish(&folder)?);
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
    carry_out(
        context,
        &folder,
        &plan,
        arguments.yes,
        arguments.force.force,
    )
}

fn carry_out(
    context: &Context,
    folder: &Path,
    plan: &Plan,
    yes: bool,
    force: bool,
) -> Result<Outcome> {
    let number = |test: fn(&Item) -> bool| plan.items.iter().filter(|item| test(item)).count();
    let (ready, held) = (number(Item::is_ready), number(Item::is_held));
    let goes_ahead = ready > 0 && confirm(&format!("Move {}?", count(ready, "file")), yes)?;
    // With nothing to move, a run only says why.
    let done = (goes_ahead || ready == 0 && context.json)
        .then(|| context.engine.run(folder, &plan.id, |_| goes_ahead, force))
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
    let mut undo = dz_filing::Undo::default();
    (undo.run, undo.files) = (arguments.run, arguments.file);
    (undo.move_id, undo.edited) = (arguments.move_id, arguments.edited);
    loop {
        let undoable =
            (!arguments.yes).then(|| anyhow::Ok(context.engine.inbox(&folder)?.undoable(&undo)?));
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
        let done = context.engine.undo(&folder, &undo)?;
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
    report(context, &folder, &context.engine.finish(&folder)?)
}

pub(super) fn confirm(question: &str, yes: bool) -> Result<bool> {
    if !yes && !terminal::can_ask() {
        bail!(
            "nothing was moved, since there is no terminal to ask in; --yes goes ahead without asking"
        );
    }
    Ok(yes || ["y", "yes"].contains(&terminal::ask(&format!("{question} [y/N]"))?.as_str()))
}

pub(super) fn report(context: &Context, folder: &Path, reports: &[Report]) -> Result<Outcome> {
    for report in reports {
        crate::trace::event(dz_core::Event::Moved(report));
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
