//! `dz eval --bench`.

use std::{iter::once, path::PathBuf};

use anyhow::Result;
use serde_json::json;

use super::{
    Context,
    table::{self, row},
};
use crate::{Outcome, terminal};

pub(super) fn bench(context: &Context, folder: Option<PathBuf>) -> Result<Outcome> {
    let demo = tempfile::tempdir()?;
    let folder = folder.map_or_else(
        || dz_demo::write(demo.path()).map(|_| demo.path().into()),
        Ok,
    )?;
    let timings = context.engine.time_stages(&folder)?;
    if context.json {
        terminal::json(&json!({ "stages": timings }))?;
    } else {
        terminal::line(
            "One piece of work at a time, with nothing cached. OCR and reading use one core; embedding uses all.",
        )?;
        let rows = timings.iter().map(|it| {
            row![
                it.stage,
                it.runs,
                format!("{:.1}", it.median_ms),
                format!("{:.1}", it.mean_ms)
            ]
        });
        table::print(
            1,
            once(row!["Stage", "Runs", "Median ms", "Mean ms"]).chain(rows),
        )?;
    }
    Ok(Outcome::Done)
}
