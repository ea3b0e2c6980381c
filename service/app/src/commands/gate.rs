//! `dz eval --gate`.

use std::{iter::once, path::PathBuf};

use anyhow::Result;
use dz_eval::GateScore;
use serde_json::json;

use super::{
    Context,
    table::{self, row},
};
use crate::{Outcome, terminal};

pub(super) fn score(context: &Context, folder: Option<PathBuf>) -> Result<Outcome> {
    let engine = &context.engine;
    let scores = match &folder {
        Some(folder) => {
            let history = engine.filer(folder).open()?.decisions().all()?;
            GateScore::replayed(engine, &history)
        }
        None => GateScore::simulated(engine),
    };
    if context.json {
        terminal::json(&json!({ "simulated": folder.is_none(), "scores": scores }))?;
    } else if scores.is_empty() {
        terminal::line("This folder has too few decisions to replay; it takes six.")?;
    } else {
        terminal::line(if folder.is_some() {
            "The folder's own history, replayed in time order."
        } else {
            "Simulated users, with one decision in ten against their habit."
        })?;
        let cell = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.3}"));
        let rows = scores.iter().map(|it| {
            row![
                it.habit,
                it.engine,
                it.decisions,
                cell(it.auc),
                cell(it.caught),
                cell(it.needless)
            ]
        });
        table::print(
            2,
            once(row![
                "Habit",
                "Engine",
                "Decisions",
                "AUC",
                "Undos caught",
                "Needless questions"
            ])
            .chain(rows),
        )?;
    }
    Ok(Outcome::Done)
}
