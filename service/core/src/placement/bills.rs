//! Keeps the follow-ups of bills in line with the books: only a bill that is unpaid has one.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use dz_filing::{Occasion, Proposed, Reminder, trees_filed_into};
use dz_types::{Hash, Result};
use jiff::{ZonedDateTime, civil::Date};

use super::host;
use crate::{Books, Task, context::Context};

/// For each paper of `folder` and the trees, the day by which it has yet to be paid, if there is one.
fn due_dates(
    context: &Context,
    folder: &Path,
    tree: Option<PathBuf>,
) -> Result<HashMap<Hash, Option<Date>>> {
    let trees = tree
        .into_iter()
        .chain(trees_filed_into(&context.settings.home)?)
        .filter(|tree| tree.is_dir());
    let rows = Books { context }.at_hand(&Vec::from_iter(
        [folder.to_owned()].into_iter().chain(trees),
    ))?;
    Ok(rows
        .into_iter()
        .filter_map(|row| Some((row.content?, row.due_date.filter(|_| row.is_owed()))))
        .collect())
}

/// Drops the reminders of the proposed bills whose receipts are there, and of copies.
pub(super) fn spare_the_paid(
    context: &Context,
    folder: &Path,
    tree: Option<PathBuf>,
    files: &mut Proposed,
) -> Result<()> {
    let today = ZonedDateTime::now().date();
    let bills = files
        .iter_mut()
        .filter_map(|(file, proposal)| Some((file.sha256?, proposal.as_mut()?)));
    let bills: Vec<_> = bills
        .filter(|(_, it)| matches!(it.reminder, Some((Occasion::Due, day)) if day >= today))
        .collect();
    if !bills.is_empty() {
        let due = due_dates(context, folder, tree)?;
        for (content, proposal) in bills {
            proposal
                .reminder
                .take_if(|_| due.get(&content) == Some(&None));
        }
    }
    Ok(())
}

/// Takes back the follow-ups of bills that are paid, or due on another day. Gives their paths.
pub(super) fn settle(
    context: &Context,
    folder: &Path,
    tree: Option<PathBuf>,
) -> Result<Vec<PathBuf>> {
    let bill = |it: &Reminder| {
        it.document
            .zip(it.about.filter(|(occasion, _)| *occasion == Occasion::Due))
    };
    if !host::open(context, folder, Task::Move)?
        .history()
        .follow_ups(true)?
        .iter()
        .any(|it| bill(it).is_some())
    {
        return Ok(Vec::new());
    }
    let due = due_dates(context, folder, tree)?;
    let is_void = |it: &Reminder| {
        bill(it).is_some_and(|(content, (_, day))| {
            due.get(&content).is_some_and(|due| *due != Some(day))
        })
    };
    host::open(context, folder, Task::Move)?
        .undoer()
        .take_back_follow_ups(is_void)
}
