//! `dz eval --tree`.

use std::{iter::once, path::Path};

use anyhow::Result;
use dz_types::count;

use super::{
    Context,
    table::{self, row},
};
use crate::{Outcome, terminal};

/// The text report lists this many misses; `--json` has all.
const MOST_MISSES: usize = 30;

pub(super) fn try_tree(context: &Context, tree: &Path) -> Result<Outcome> {
    let trial = context.engine.try_tree(tree)?;
    if context.json {
        terminal::json(&trial)?;
        return Ok(Outcome::Done);
    } else if trial.files == 0 {
        terminal::line("The tree has no files in folders, so there is nothing to try.")?;
        return Ok(Outcome::Done);
    }
    terminal::line(&format!(
        "{} in {}, each placed as if it were not there. Nothing was moved.",
        count(trial.files, "file"),
        count(trial.folders, "folder")
    ))?;
    let rows = [
        ("The right folder", trial.right, trial.files),
        (
            "Right, or among the alternatives",
            trial.offered,
            trial.files,
        ),
        ("Would move unasked", trial.unasked, trial.files),
        (
            "Of those, to a wrong folder",
            trial.unasked_wrong,
            trial.unasked,
        ),
        ("Would stay out of the tree", trial.nowhere, trial.files),
        ("Would be named by a pattern", trial.named, trial.files),
        (
            "Of those, exactly as it is named",
            trial.named_right,
            trial.named,
        ),
    ];
    let rows = rows.map(|(what, part, all)| {
        row![
            what,
            part,
            format!("{}%", (200 * part / all.max(1)).div_ceil(2))
        ]
    });
    table::print(3, rows)?;
    let misses = trial.misses.iter().take(MOST_MISSES).map(|miss| {
        let how = if miss.asked { "after asking" } else { "" };
        row![
            miss.file,
            miss.got.as_deref().unwrap_or("(its default place)"),
            how
        ]
    });
    if !trial.misses.is_empty() {
        terminal::line("")?;
        table::print(3, once(row!["Miss", "Would go to", ""]).chain(misses))?;
    }
    Ok(Outcome::Done)
}
