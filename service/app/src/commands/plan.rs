//! `dz scan`, `dz preview` and `dz approve`: everything before a move.

use std::{collections::BTreeMap, io, iter::once};

use anyhow::{Result, bail};
use dz_core::{Filer, GateEngine, Selection};
use dz_daemon::wire;
use dz_filing::{Action, Chooser, Condition, Item, Loose, Plan, Verdict};
use dz_types::{Cause, Root, count};
use indicatif::DecimalBytes;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    Context,
    table::{self, row},
};
use crate::{
    Outcome,
    cli::{Approve, FolderArg, Part, Preview},
    terminal,
};

pub(super) fn scan(context: &Context, folder: FolderArg) -> Result<Outcome> {
    let files = context.engine.filer(&context.folder(folder)?).scan()?;
    let days = |file: &Loose| {
        Timestamp::now()
            .duration_since(file.modified())
            .as_hours()
            .max(0)
            / 24
    };
    if context.json {
        let files = files.iter().map(|file| {
            json!({
                "name": wire::text(&file.name),
                "size": file.size(),
                "modified": file.modified(),
                "ageDays": days(file),
                "sha256": file.sha256,
                "partial": matches!(file.condition, Condition::Partial | Condition::Abandoned),
                "empty": file.condition == Condition::Empty,
                "duplicateOf": if let Condition::Duplicate(keeper) = &file.condition { Some(wire::text(&keeper.to_path())) } else { None },
                "note": remark(file),
            })
        });
        terminal::json(&json!({ "files": Value::from_iter(files) }))?;
        return Ok(Outcome::Done);
    }
    terminal::line(&format!(
        "{}, {}.",
        count(files.len(), "loose file"),
        DecimalBytes(files.iter().map(Loose::size).sum())
    ))?;
    let rows = files.iter().map(|file| {
        let hash = file
            .sha256
            .map(|hash| format!("{hash:.12}"))
            .unwrap_or_default();
        row![
            terminal::path(&file.name),
            DecimalBytes(file.size()),
            count(days(file) as usize, "day"),
            hash,
            remark(file).unwrap_or_default()
        ]
    });
    if !files.is_empty() {
        table::print(
            5,
            once(row!["Name", "Size", "Age", "SHA-256", ""]).chain(rows),
        )?;
    }
    Ok(Outcome::Done)
}

fn remark(file: &Loose) -> Option<String> {
    match &file.condition {
        Condition::Partial => Some("partial download".into()),
        Condition::Abandoned => Some("a download that stopped over 30 days ago".into()),
        Condition::Empty => Some("empty".into()),
        Condition::Duplicate(keeper) => Some(format!(
            "duplicate of {}",
            terminal::path(&keeper.to_path())
        )),
        Condition::Immovable(reason) => Some(reason.clone()),
        _ => None,
    }
}

pub(super) fn preview(context: &Context, Preview { part, force }: Preview) -> Result<Outcome> {
    let folder = context.folder(part.folder.clone())?;
    let filer = context
        .engine
        .filer(&folder)
        .forced(force.force)
        .filing_into(part.into.into.as_deref());
    if let Some(refusal) = filer
        .check()
        .err()
        .filter(|error| error.cause() == Cause::Refused)
    {
        terminal::note(&format!("`dz run` will refuse this plan: {refusal}."));
    }
    let preview = make(filer, &part)?;
    let items = &preview.plan.items;
    if context.json {
        let mut object = json!(wire::Plan::from(&preview));
        object["summary"] = summary(items);
        if part.summary {
            object["items"] = json!([]);
        }
        terminal::json(&object)?;
        return Ok(Outcome::Done);
    }
    print(&preview, part.summary)?;
    if items.iter().any(Item::is_held) && !part.summary {
        terminal::note(&format!(
            "To release a held file: {} --file NAME, or --all",
            context.hint("approve", &folder)
        ));
    }
    if items.iter().any(Item::is_ready) && !part.summary {
        terminal::note(&format!(
            "Nothing has moved. To carry out this plan: {}",
            context.hint("run", &folder)
        ));
    }
    Ok(Outcome::Done)
}

pub(super) fn make(filer: Filer, part: &Part) -> Result<dz_core::Preview> {
    let mut selection = Selection::default();
    (selection.limit, selection.kind) = (part.limit.map(usize::from), part.kind.clone());
    Ok(filer.preview(&selection)?)
}

fn by_kind(items: &[Item]) -> BTreeMap<&str, usize> {
    let mut kinds = BTreeMap::new();
    for item in items.iter().filter(|item| item.action == Action::Move) {
        *kinds
            .entry(item.category.as_ref().map_or("", dz_types::AnyKind::as_str))
            .or_default() += 1;
    }
    kinds
}

pub(super) fn summary(items: &[Item]) -> Value {
    let number = |test: fn(&Item) -> bool| items.iter().filter(|item| test(item)).count();
    json!({
        "files": items.len(),
        "move": number(|item| item.is_ready() && item.action == Action::Move),
        "quarantine": number(|item| item.is_ready() && item.action == Action::Quarantine),
        "review": number(Item::is_held),
        "skip": number(|item| item.action == Action::Skip),
        "byCategory": by_kind(items),
    })
}

pub(super) fn headline(plan: &Plan) -> String {
    let counts = summary(&plan.items);
    let parts = [
        ("move", "to file"),
        ("quarantine", "to quarantine"),
        ("review", "held for review"),
        ("skip", "staying"),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(key, _)| counts[key] != 0)
        .map(|(key, words)| format!("{} {words}", counts[key]))
        .collect();
    if parts.is_empty() {
        "Nothing to file.".into()
    } else {
        format!("Plan {}: {}.", plan.id, parts.join(", "))
    }
}

pub(super) fn print(
    dz_core::Preview {
        plan, gate, tree, ..
    }: &dz_core::Preview,
    counts_only: bool,
) -> io::Result<()> {
    if counts_only {
        by_kind(&plan.items)
            .iter()
            .try_for_each(|(kind, number)| terminal::line(&format!("{number:>6} {kind}")))?;
    } else {
        print_items(plan)?;
    }
    terminal::line(&headline(plan))?;
    if let Some(tree) = tree {
        let (path, files) = (terminal::path(&tree.path), count(tree.files, "file"));
        terminal::line(&format!("Learnt from {files} in {path}."))?;
        if tree.waiting > 0 {
            terminal::line(&format!(
                "The models have yet to see {} of them, which count by their text alone. To complete that: dz index {}",
                tree.waiting,
                terminal::shell_word(&tree.path)
            ))?;
        }
    }
    let engine = match gate.engine {
        _ if gate.decisions == 0 => return Ok(()),
        GateEngine::TabPfn => "TabPFN v2 (Built with PriorLabs-TabPFN)",
        GateEngine::Builtin => "builtin",
        GateEngine::Off => return Ok(()),
    };
    terminal::line(&format!(
        "Review gate: {engine}, from {} of which {} rejected.",
        count(gate.decisions, "decision"),
        gate.rejected
    ))
}

fn print_items(plan: &Plan) -> io::Result<()> {
    let section = |title: &str, test: fn(&Item) -> bool| {
        let sets = sets(plan.items.iter().filter(|item| test(item)));
        if sets.is_empty() {
            return Ok(());
        }
        terminal::line(title)?;
        sets.iter()
            .flat_map(|set| lines(set).into_iter().chain(alternatives(set)))
            .try_for_each(|line| terminal::line(&line))?;
        terminal::line("")
    };
    let tree = terminal::path(plan.tree.as_deref().unwrap_or("".as_ref()));
    section(&format!("To file into {tree}"), |item| {
        item.is_ready() && is_for_the_tree(item)
    })?;
    section("To file", |item| {
        item.is_ready() && item.action == Action::Move && !is_for_the_tree(item)
    })?;
    section("To quarantine, which only you empty", |item| {
        item.is_ready() && item.action == Action::Quarantine
    })?;
    section("Held for review", Item::is_held)?;
    section("Staying", |item| item.action == Action::Skip)
}

fn is_for_the_tree(item: &Item) -> bool {
    item.target
        .as_ref()
        .is_some_and(|it| it.root != Root::Inbox)
}

fn alternatives(set: &[&Item]) -> Option<String> {
    let held = set
        .iter()
        .find(|item| item.is_held() && !item.alternatives.is_empty())?;
    let folders = Vec::from_iter(held.alternatives.iter().map(|it| terminal::path(it)));
    Some(format!("      or in {}", folders.join(", ")))
}

/// Each file with the rest of its set, in the order of their targets.
fn sets<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Vec<&'a Item>> {
    let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    items.for_each(|item| sets.entry(item.leader()).or_default().push(item));
    let mut sets: Vec<_> = sets.into_values().collect();
    sets.sort_by_key(|set| &set[0].target);
    sets
}

/// One file, or a set.
pub(super) fn lines(set: &[&Item]) -> Vec<String> {
    let line = |lead: &str, item: &Item| match &item.target {
        Some(target) => format!(
            "{lead}{} -> {}",
            terminal::path(&item.name),
            terminal::path(&target.path)
        ),
        None => format!("{lead}{}", terminal::path(&item.name)),
    };
    let item = set.iter().find(|item| item.leads()).unwrap_or(&set[0]);
    let parts = set.iter().filter(|part| part.name != item.name);
    let mut lines: Vec<_> = once(line("  ", item))
        .chain(parts.map(|part| line("    + ", part)))
        .collect();
    if item.action != Action::Move || item.verdict != Verdict::Allow {
        lines.push(format!("      {}", item.reason));
    } else if item.chooser != Chooser::Rules {
        lines[0] += &format!("   ({})", item.reason);
    }
    lines.extend(
        item.follow_up
            .iter()
            .map(|follow_up| format!("      with a reminder for {}", follow_up.date)),
    );
    lines
}

pub(super) fn approve(context: &Context, arguments: Approve) -> Result<Outcome> {
    let folder = context.folder(arguments.folder)?;
    let filer = context.engine.filer(&folder);
    let mut plan = filer.plan(arguments.plan.as_deref())?;
    let approved = match (&arguments.to, &arguments.file[..]) {
        (Some(to), [file]) => filer.redirect(Some(&plan.id), file, to)?,
        (Some(_), _) => bail!(Cause::Invalid.error("--to goes with one --file")),
        (None, files) => filer.approve(&mut plan, (!arguments.all).then_some(files))?,
    };
    if context.json {
        let names: Vec<_> = approved.iter().map(|item| wire::text(&item.name)).collect();
        terminal::json(&json!({ "plan": plan.id, "approved": approved.len(), "files": names }))?;
    } else if approved.is_empty() {
        terminal::line("Nothing was waiting for approval.")?;
    } else {
        sets(approved.iter())
            .iter()
            .flat_map(|set| lines(set))
            .try_for_each(|line| terminal::line(&line))?;
        terminal::line(&format!(
            "Approved {}. To move: {}",
            count(approved.len(), "file"),
            context.hint("run", &folder)
        ))?;
    }
    Ok(Outcome::Done)
}
