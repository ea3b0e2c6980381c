//! `dz receipts`.

use std::{
    fs::File,
    io::{self, Write},
    iter::once,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, ensure};
use dz_core::{Grouping, Receipt, Rows, Sum};
use dz_daemon::wire;
use dz_types::{Cause, count};
use jiff::{ZonedDateTime, civil::date};
use serde_json::json;

use super::{
    Context,
    table::{self, row},
};
use crate::{Outcome, cli::Receipts, terminal};

pub(super) fn receipts(context: &Context, arguments: Receipts) -> Result<Outcome> {
    let Receipts {
        folder,
        all,
        dates,
        year,
        vendor,
        unpaid,
        by,
        bundle,
        out,
    } = arguments;
    let prints_csv = out.as_deref() == Some(Path::new("-"));
    let out = out.filter(|_| !prints_csv);
    for path in out.iter().chain(&bundle) {
        let refusal = format!(
            "{} exists, and dz never overwrites; name a new file",
            terminal::path(path)
        );
        ensure!(
            path.symlink_metadata().is_err(),
            Cause::Refused.error(refusal)
        );
    }
    let is_named = folder.folder.is_some();
    let folders = folders(context, context.folder(folder), is_named, all)?;
    let wanted = Rows {
        after: year
            .map(|year| date(year, 1, 1))
            .or(dates.after.map(|period| period.first)),
        before: year
            .map(|year| date(year, 12, 31))
            .or(dates.before.map(|period| period.last)),
        vendor,
        unpaid,
    };
    let rows = wanted.among(context.engine.books().complete(&folders)?)?;

    let mut said = Vec::new();
    let to_check = rows.iter().filter(|row| row.needs_a_look()).count();
    let bundle = bundle.filter(|_| !rows.is_empty());
    if let Some(path) = &bundle {
        let papers = write_whole(path, |file| dz_core::bundle(&rows, file))?.len();
        said.push(format!(
            "Bundled {} in {}; {to_check} to check.",
            count(papers, "paper"),
            terminal::path(path)
        ));
    }
    let file = match out {
        Some(path) => write_whole(&path, |mut file| file.write_all(&dz_core::csv(&rows)))
            .map(|()| Some(path))?,
        None if prints_csv || unpaid || by.is_some() || bundle.is_some() || rows.is_empty() => None,
        None => {
            let name = format!("Finance/receipts-{}.csv", ZonedDateTime::now().date());
            Some(
                context
                    .engine
                    .filer(&folders[0])
                    .open()?
                    .export(name.as_ref(), &dz_core::csv(&rows))?,
            )
        }
    };
    said.extend(file.iter().map(|file| {
        format!(
            "Wrote {} to {}; {to_check} to check.",
            count(rows.len(), "row"),
            terminal::path(file)
        )
    }));

    if context.json {
        let mut reply = json!(wire::Books::new(&rows, by));
        (reply["file"], reply["bundle"]) = (
            json!(file.as_deref().map(wire::text)),
            json!(bundle.as_deref().map(wire::text)),
        );
        terminal::json(&reply)?;
    } else if prints_csv {
        io::stdout().write_all(&dz_core::csv(&rows))?;
    } else if rows.is_empty() && said.is_empty() {
        terminal::line(if unpaid {
            "No invoice is unpaid."
        } else {
            "No receipt or invoice was found, so nothing was written."
        })?;
    } else {
        said.iter().try_for_each(|line| terminal::line(line))?;
        match by {
            Some(grouping) => print_sums(&rows, grouping, to_check)?,
            None if unpaid => print_unpaid(&rows)?,
            None => {}
        }
    }
    Ok(Outcome::Done)
}

/// The folder and its tree, and with `all` every other that was indexed.
fn folders(
    context: &Context,
    folder: Result<PathBuf>,
    is_named: bool,
    all: bool,
) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    if is_named || !all || folder.as_ref().is_ok_and(|it| it.is_dir()) {
        let folder = folder?;
        folders.extend(once(folder.clone()).chain(context.engine.filer(&folder).tree()?));
    }
    if all {
        let kept = context
            .engine
            .settings()
            .config
            .folders
            .iter()
            .flat_map(|it| once(&it.path).chain(&it.into));
        folders.extend(
            kept.cloned()
                .chain(context.engine.books().indexed_folders()?),
        );
        ensure!(
            !folders.is_empty(),
            Cause::Missing.error("no folder has been indexed yet; `dz index FOLDER` adds one")
        );
    }
    Ok(folders)
}

fn print_sums(rows: &[Receipt], grouping: Grouping, to_check: usize) -> io::Result<()> {
    let (heading, unknown) = if grouping == Grouping::Vendor {
        ("Vendor", "(no vendor)")
    } else {
        ("Month", "(no date)")
    };
    let sums = Sum::all(rows, Some(grouping));
    for whole in Sum::all(rows, None) {
        let parts = sums.iter().filter(|sum| sum.currency() == whole.currency());
        let parts =
            parts.map(|sum| row![sum.key.as_deref().unwrap_or(unknown), sum.rows, sum.total]);
        table::print(
            1,
            once(row![heading, "Papers", whole.currency()])
                .chain(parts)
                .chain([row!["Total", whole.rows, whole.total]]),
        )?;
    }
    if to_check > 0 {
        terminal::note(&format!(
            "{} to check, which `--out -` lists. One with no total or no currency is not added up.",
            count(to_check, "paper")
        ));
    }
    Ok(())
}

fn print_unpaid(rows: &[Receipt]) -> io::Result<()> {
    let today = ZonedDateTime::now().date();
    let lines = rows.iter().map(|it| {
        let due = it.due_date.map_or("-".into(), |due| {
            format!("{due}{}", if due < today { ", overdue" } else { "" })
        });
        let total = it.total.as_ref().map_or("-".into(), |total| {
            format!("{total} {}", total.currency().unwrap_or_default())
        });
        row![
            due,
            it.vendor.as_deref().unwrap_or("-"),
            terminal::path(&it.file),
            total
        ]
    });
    table::print(3, once(row!["Due", "Vendor", "File", "Total"]).chain(lines))
}

/// The file is never seen half-written, and replaces none.
fn write_whole<T>(path: &Path, write: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
    let written = || {
        let draft = dz_os::files::draft_in(&std::path::absolute(path)?.with_file_name(""))?;
        let outcome = write(draft.as_file())?;
        draft.as_file().sync_all()?;
        draft
            .persist_noclobber(path)
            .map(|_| outcome)
            .map_err(|error| error.error)
    };
    written().with_context(|| format!("cannot write {}", terminal::path(path)))
}
