//! `dz receipts`.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context as _, Result, ensure};
use dz_core::Receipt;
use dz_daemon::wire;
use dz_types::count;
use jiff::ZonedDateTime;
use serde_json::json;

use super::Context;
use crate::{Outcome, cli::Receipts, terminal};

pub(super) fn receipts(
    context: &Context,
    Receipts { folder, dates, out }: Receipts,
) -> Result<Outcome> {
    let folder = context.folder(folder)?;
    let prints = out.as_deref() == Some(Path::new("-"));
    if let Some(out) = out.as_ref().filter(|_| !prints) {
        ensure!(
            out.symlink_metadata().is_err(),
            dz_types::Cause::Refused.error(format!(
                "{} exists, and dz never overwrites; name a new file",
                terminal::path(out)
            ))
        );
    }
    let rows = context.engine.books().receipts(
        &folder,
        dates.after.map(|period| period.first),
        dates.before.map(|period| period.last),
    )?;
    let csv = Receipt::csv(&rows);
    let file = match out {
        Some(_) if prints => None,
        Some(out) => {
            write_whole(&out, &csv)
                .with_context(|| format!("cannot write {}", terminal::path(&out)))?;
            Some(out)
        }
        None if rows.is_empty() => None,
        None => {
            let name = format!("Finance/receipts-{}.csv", ZonedDateTime::now().date());
            Some(
                context
                    .engine
                    .filer(&folder)
                    .open()?
                    .export(name.as_ref(), &csv)?,
            )
        }
    };

    let doubtful = rows.iter().filter(|row| row.status != "ok").count();
    match file {
        file if context.json => terminal::json(
            &json!({ "file": file.as_deref().map(wire::text), "rows": Vec::from_iter(rows.into_iter().map(wire::Receipt::from)) }),
        )?,
        None if prints => io::stdout().write_all(&csv)?,
        None => terminal::line("No receipt or invoice was found, so nothing was written.")?,
        Some(file) => terminal::line(&format!(
            "Wrote {} to {}; {doubtful} to check.",
            count(rows.len(), "row"),
            terminal::path(&file)
        ))?,
    }
    Ok(Outcome::Done)
}

/// The file is never seen half-written, and replaces none.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut draft = dz_os::files::draft_in(&folder)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft
        .persist_noclobber(path)
        .map(drop)
        .map_err(|error| error.error)
}
