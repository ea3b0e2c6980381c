//! `dz index` and `dz find`.

use anyhow::Result;
use dz_core::{Search, Wait};

use super::Context;
use crate::{
    Outcome,
    cli::{Find, FolderArg},
    terminal::{self, count},
};

pub(super) fn index(context: &Context, folder: FolderArg) -> Result<Outcome> {
    let indexed = context.engine.index(&context.folder(folder)?)?;
    if context.json {
        terminal::json(&indexed)?;
    } else {
        let changes = [
            (indexed.added, "added"),
            (indexed.moved, "moved"),
            (indexed.removed, "removed"),
            (indexed.failed, "not readable"),
        ];
        let changes = changes
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!(", {number} {what}"));
        terminal::line(&format!(
            "{} in the index{}.",
            count(indexed.files, "file"),
            changes.collect::<String>()
        ))?;
    }
    Ok(Outcome::done_if(indexed.failed == 0))
}

pub(super) fn find(context: &Context, arguments: Find) -> Result<Outcome> {
    let mut search = Search::new(arguments.query);
    search.limit = arguments.limit as usize;
    search.kind = arguments.kind;
    search.after = arguments.dates.after.map(|period| period.first);
    search.before = arguments.dates.before.map(|period| period.last);
    search.wait = match (arguments.wait, arguments.no_wait) {
        (true, _) => Wait::Always,
        (_, true) => Wait::Never,
        _ => Wait::IfBrief,
    };
    let found = match arguments.all {
        true => context
            .engine
            .find_everywhere(&search, arguments.folder.folder.as_deref())?,
        false => context
            .engine
            .find(&search, &context.folder(arguments.folder)?)?,
    };

    if context.json {
        terminal::json(&found)?;
    } else if found.hits.is_empty() {
        terminal::note("Nothing found.");
    } else {
        for hit in &found.hits {
            let path = if arguments.all {
                hit.folder.join(&hit.path)
            } else {
                hit.path.clone()
            };
            let facts: Vec<_> = hit
                .category
                .iter()
                .cloned()
                .chain(hit.date.map(|date| date.to_string()))
                .collect();
            let facts = if facts.is_empty() {
                String::new()
            } else {
                format!("  ({})", facts.join(", "))
            };
            terminal::line(&format!("{}{facts}", terminal::path(&path)))?;
            terminal::line(&format!("    {}", hit.why))?;
        }
    }
    Ok(Outcome::done_if(!found.hits.is_empty()))
}
