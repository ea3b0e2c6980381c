//! `dz index` and `dz find`.

use std::{io, path::Path};

use anyhow::Result;
use dz_core::{Search, Wait};
use dz_daemon::Record;
use dz_daemon::wire;
use dz_types::count;
use serde_json::json;

use super::Context;
use crate::{
    Outcome,
    cli::{Find, FolderArg},
    terminal,
};

pub(super) fn index(context: &Context, folder: FolderArg) -> Result<Outcome> {
    let indexed = context.engine.indexer().index(&context.folder(folder)?)?;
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
    let asked = wire::Search {
        query: arguments.query,
        limit: Some(arguments.limit),
        kind: arguments.kind,
        after: arguments.dates.after.map(|period| period.first.to_string()),
        before: arguments.dates.before.map(|period| period.last.to_string()),
    };
    let wait = (arguments.wait || arguments.no_wait).then_some(arguments.wait);
    let named = arguments.folder.folder.clone();
    let folder = (!arguments.all)
        .then(|| context.folder(arguments.folder))
        .transpose()?;
    let found = match folder
        .as_deref()
        .and_then(|folder| ask_the_daemon(folder, &asked, wait))
    {
        Some(found) => found,
        None => {
            let mut search = Search::try_from(asked)?;
            search.wait = wait.map_or(
                Wait::IfBrief,
                |wait| if wait { Wait::Always } else { Wait::Never },
            );
            let found = folder.map_or_else(
                || {
                    context
                        .engine
                        .searcher()
                        .find_everywhere(&search, named.as_deref())
                },
                |folder| context.engine.searcher().find(&search, &[folder]),
            );
            found?.into()
        }
    };

    if found.waiting > 0 {
        let waiting = count(found.waiting, "file");
        terminal::note(&format!(
            "The index is incomplete, with {waiting} still to go, so a match may be missed. `dz index` or `--wait` completes it."
        ));
    }
    if context.json {
        terminal::json(&found)?;
    } else if found.hits.is_empty() {
        terminal::note("Nothing found.");
    } else {
        found
            .hits
            .iter()
            .try_for_each(|hit| print(hit, arguments.all))?;
    }
    Ok(Outcome::done_if(!found.hits.is_empty()))
}

/// The answer of a daemon that has `folder`, with its warm model. On any failure the search is
/// made in this process, which also words the error.
fn ask_the_daemon(folder: &Path, search: &wire::Search, wait: Option<bool>) -> Option<wire::Found> {
    let daemon = Record::of_live_daemon()?;
    let mut body = json!(search);
    body["wait"] = json!(wait.map_or("ifBrief", |wait| if wait { "always" } else { "never" }));
    let found: wire::Found = daemon.post("/search", &body, Some(folder)).ok()?;
    if (&found.after, &found.before) != (&search.after, &search.before) {
        let ends = [("from", &found.after), ("until", &found.before)]
            .map(|(word, day)| day.as_ref().map(|day| format!(" {word} {day}")));
        terminal::note(&format!(
            "Took the time words as a filter:{}.",
            ends.into_iter().flatten().collect::<String>()
        ));
    }
    Some(found)
}

fn print(hit: &wire::Hit, with_folder: bool) -> io::Result<()> {
    let path = Path::new(if with_folder { hit.folder.as_str() } else { "" }).join(&hit.path);
    let facts: Vec<_> = hit
        .category
        .iter()
        .chain(&hit.date)
        .map(String::as_str)
        .collect();
    let facts = if facts.is_empty() {
        String::new()
    } else {
        format!("  ({})", facts.join(", "))
    };
    terminal::line(&format!("{}{facts}", path.display()))?;
    terminal::line(&format!("    {}", hit.why))
}
