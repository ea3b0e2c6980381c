//! `dz index` and `dz find`.

use std::{io, path::Path};

use anyhow::{Result, ensure};
use dz_core::{Search, Wait};
use dz_daemon::Record;
use dz_daemon::wire;
use dz_os::desktop;
use dz_types::{Cause, count};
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
    let Find {
        all,
        paths,
        null,
        open,
        ..
    } = arguments;
    ensure!(
        !(context.json && (paths || null)),
        Cause::Invalid.error("--paths and -0 print paths alone, so leave out --json")
    );
    let asked = wire::Search {
        query: arguments.query,
        limit: Some(arguments.limit),
        kinds: Some(arguments.kind),
        types: Some(arguments.types),
        min: arguments.min.map(wire::Amount::Typed),
        max: arguments.max.map(wire::Amount::Typed),
        after: arguments.dates.after.map(|period| period.first.to_string()),
        before: arguments.dates.before.map(|period| period.last.to_string()),
        ..wire::Search::default()
    };
    let wait = (arguments.wait || arguments.no_wait).then_some(arguments.wait);
    let named = arguments.folder.folder.clone();
    let folder = (!all)
        .then(|| context.folder(arguments.folder))
        .transpose()?;
    // JSON cannot hold a path that is not UTF-8.
    let for_the_daemon = folder.as_deref().filter(|_| !(paths || null || open));
    let (found, own_hits) = match for_the_daemon
        .and_then(|folder| ask_the_daemon(folder, &asked, wait))
    {
        Some(found) => (found, Vec::new()),
        None => {
            let (mut search, searcher) = (Search::try_from(asked)?, context.engine.searcher());
            search.wait = wait.map_or(
                Wait::IfBrief,
                |wait| if wait { Wait::Always } else { Wait::Never },
            );
            let found = match folder {
                Some(folder) => searcher.find(&search, &[folder])?,
                None => searcher.find_everywhere(&search, named.as_deref())?,
            };
            (found.clone().into(), found.hits)
        }
    };

    remark_on(&found);
    if context.json {
        terminal::json(&found)?;
    } else if found.hits.is_empty() {
        terminal::note(if found.near.is_empty() {
            "Nothing found."
        } else {
            "Nothing found. These come closest:"
        });
        found
            .near
            .iter()
            .for_each(|miss| terminal::note(&format!("  {}", heading(miss, all))));
    } else if paths || null {
        own_hits
            .iter()
            .try_for_each(|hit| terminal::bare_path(&hit.folder.join(&hit.path), null))?;
    } else {
        found.hits.iter().try_for_each(|hit| print(hit, all))?;
    }
    if let Some(best) = own_hits.first().filter(|_| open) {
        let path = context.engine.files(&best.folder).path_to_open(&best.id)?;
        desktop::open(&path).map_err(|error| {
            Cause::Desktop.error(format!("the desktop did not take the file: {error}"))
        })?;
    }
    Ok(Outcome::done_if(!found.hits.is_empty()))
}

fn remark_on(found: &wire::Found) {
    for wire::OwnFilter {
        words,
        meaning,
        applied,
        ..
    } in &found.filters
    {
        terminal::note(&match applied {
            true => format!("Took \"{words}\" as a filter: {meaning}."),
            false => {
                format!("Left out \"{words}\", since no file can pass both that and the flags.")
            }
        });
    }
    if found.waiting > 0 {
        let waiting = count(found.waiting, "file");
        terminal::note(&format!(
            "The index is incomplete, with {waiting} still to go, so a match may be missed. `dz index` or `--wait` completes it."
        ));
    }
}

/// The answer of a daemon that has `folder`, with its warm model. On any failure the search is
/// made in this process, which also words the error.
fn ask_the_daemon(folder: &Path, search: &wire::Search, wait: Option<bool>) -> Option<wire::Found> {
    let daemon = Record::of_live_daemon()?;
    let mut body = json!(search);
    body["wait"] = json!(wait.map_or("ifBrief", |wait| if wait { "always" } else { "never" }));
    daemon.post("/search", &body, Some(folder)).ok()
}

fn heading(hit: &wire::Hit, with_folder: bool) -> String {
    let path = Path::new(if with_folder { hit.folder.as_str() } else { "" }).join(&hit.path);
    let total = hit.total.as_ref().map(|total| {
        format!("{total} {}", hit.currency.as_deref().unwrap_or_default())
            .trim_end()
            .into()
    });
    let page = hit
        .page
        .filter(|page| *page > 1)
        .map(|page| format!("page {page}"));
    let facts = Vec::from_iter(
        [hit.category.clone(), hit.date.clone(), total, page]
            .into_iter()
            .flatten(),
    );
    match facts.join(", ") {
        facts if facts.is_empty() => path.display().to_string(),
        facts => format!("{}  ({facts})", path.display()),
    }
}

fn print(hit: &wire::Hit, with_folder: bool) -> io::Result<()> {
    terminal::line(&heading(hit, with_folder))?;
    terminal::line(&format!("    {}", hit.why))?;
    hit.copies
        .iter()
        .try_for_each(|copy| terminal::line(&format!("    also at {copy}")))
}
