//! The questions of `dz tidy`, in which the user releases, redirects and skips files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dz_core::Filer;
use dz_filing::{Item, Plan};
use dz_types::{Cause, count};

use super::plan;
use crate::terminal;

/// A plan that is being gone through. The folder is not locked while the user thinks.
pub(super) struct Review<'a> {
    pub(super) filer: Filer<'a>,
    pub(super) folder: &'a Path,
    pub(super) plan: &'a mut Plan,
}

impl Review<'_> {
    /// Asks about each held file, and then about the whole plan. Gives whether to carry it out.
    pub(super) fn ask(&mut self) -> Result<bool> {
        let held = self
            .plan
            .items
            .iter()
            .filter(|item| item.is_held() && item.leads());
        for name in Vec::from_iter(held.map(|item| item.name.clone())) {
            if !self.ask_about(&name)? {
                break;
            }
        }
        loop {
            let ready = self
                .plan
                .items
                .iter()
                .filter(|item| item.is_ready())
                .count();
            if ready == 0 {
                return Ok(false);
            }
            match terminal::ask(&format!(
                "Move {}? [y/N, or e to edit]",
                count(ready, "file")
            ))?
            .as_str()
            {
                "y" | "yes" => return Ok(true),
                "e" | "edit" => self.choose_and_ask()?,
                _ => return Ok(false),
            }
        }
    }

    fn choose_and_ask(&mut self) -> Result<()> {
        let typed = terminal::ask_for_text("Which file? Its name:")?;
        let plan = &*self.plan;
        let leaders = self
            .filer
            .open()?
            .plans()
            .leaders_named(plan, &[typed.into()]);
        for leader in unless_refused(leaders)?.into_iter().flatten() {
            self.ask_about(&leader)?;
        }
        Ok(())
    }

    /// Gives whether to go on asking.
    fn ask_about(&mut self, leader: &Path) -> Result<bool> {
        let set: Vec<_> = self
            .plan
            .items
            .iter()
            .filter(|it| it.leader() == leader)
            .cloned()
            .collect();
        let Some(item) = set.iter().find(|item| item.leads()) else {
            return Ok(true);
        };
        show(&set);
        let folders = self.other_folders(item);
        for (number, folder) in (1..).zip(&folders) {
            terminal::note(&format!("      [{number}] {}", terminal::path(folder)));
        }
        let them = if set.len() > 1 { "them" } else { "it" };
        let numbers = if folders.is_empty() {
            ""
        } else {
            "a number: move there, "
        };
        let question = format!(
            "Move {them}? [y]es, [n]o: leave {them}, {numbers}[e]dit the folder or name, Enter: not now, [q]: stop asking"
        );
        loop {
            let answer = terminal::ask(&question)?;
            let numbered = answer
                .parse::<usize>()
                .ok()
                .and_then(|it| folders.get(it.checked_sub(1)?));
            let named = [leader.to_owned()];
            let outcome = match (answer.as_str(), numbered) {
                (_, Some(folder)) => self.redirect(item, &folder.join("")),
                ("e" | "edit", _) => self.redirect(item, &ask_for_target(item)?),
                ("y" | "yes", _) => self.filer.approve(self.plan, Some(&named)).map(drop),
                ("n" | "no", _) => self.leave(&set, &named),
                (answer, _) => return Ok(answer != "q"),
            };
            if unless_refused(outcome)?.is_some() {
                *self.plan = self.filer.plan(Some(&self.plan.id))?;
                return Ok(true);
            }
        }
    }

    /// Its alternatives, and its usual folder, which lies outside a tree.
    fn other_folders(&self, item: &Item) -> Vec<PathBuf> {
        let usual = item
            .usual_folder
            .iter()
            .flat_map(|it| std::path::absolute(self.folder.join(it)));
        item.alternatives.iter().cloned().chain(usual).collect()
    }

    fn redirect(&self, item: &Item, to: &Path) -> dz_types::Result<()> {
        show(
            &self
                .filer
                .redirect(Some(&self.plan.id), item.id().as_ref(), to)?,
        );
        Ok(())
    }

    fn leave(&self, set: &[Item], named: &[PathBuf]) -> dz_types::Result<()> {
        if set[0].is_held() {
            self.filer.open()?.decisions().refuse(set)
        } else {
            self.filer.untick(self.plan, named)
        }
    }
}

fn show(set: &[Item]) {
    let lines = plan::lines(&Vec::from_iter(set));
    lines.iter().for_each(|line| terminal::note(line));
}

/// A bare name stays in the planned folder.
fn ask_for_target(item: &Item) -> Result<PathBuf> {
    let typed = terminal::ask_for_text("A new name, a folder that ends in /, or both:")?;
    let planned = item
        .target
        .as_ref()
        .filter(|_| !typed.is_empty() && !typed.contains('/'));
    Ok(planned.map_or(typed.clone().into(), |target| {
        target.folder().path.join(&typed)
    }))
}

/// A refusal is said, and the user may try again.
fn unless_refused<T>(outcome: dz_types::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.cause() == Cause::Refused => {
            terminal::note(&format!("{error}."));
            Ok(None)
        }
        outcome => Ok(Some(outcome?)),
    }
}
