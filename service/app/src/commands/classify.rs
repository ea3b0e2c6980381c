//! `dz classify`.

use std::{io, path::PathBuf};

use anyhow::Result;
use dz_core::{Classified, Input};
use dz_daemon::wire;
use serde_json::{Value, json};

use super::Context;
use crate::{Outcome, terminal};

pub(super) fn classify(context: &Context, files: &[PathBuf]) -> Result<Outcome> {
    let (mut all_read, mut printed) = (true, Ok(()));
    let inputs: Vec<_> = files.iter().map(Input::file).collect();
    context
        .engine
        .classifier()
        .classify(&inputs, |classified| {
            all_read &= classified.error.is_none();
            for text in classified.error.iter().chain(&classified.notes) {
                terminal::note(&format!("{}: {text}", terminal::path(&classified.file)));
            }
            if printed.is_ok() {
                printed = if context.json {
                    terminal::json(&as_json(&classified))
                } else {
                    print(&classified)
                };
            }
        })?;
    printed?;
    Ok(Outcome::done_if(all_read))
}

pub(super) fn as_json(classified: &Classified) -> Value {
    json!(wire::Classified::from(classified))
}

fn print(classified: &Classified) -> io::Result<()> {
    let answer = &classified.classification;
    let total = answer
        .total
        .as_ref()
        .map(|total| format!("{total} {}", total.currency().unwrap_or_default()));
    let unsure: Vec<_> = answer.unsure.iter().map(|fact| fact.key()).collect();
    let facts = [
        Some(answer.title.clone()),
        answer.date.map(|date| date.to_string()),
        answer.vendor.clone(),
        total.map(|total| total.trim_end().into()),
        answer.due_date.map(|date| format!("due {date}")),
        (!unsure.is_empty()).then(|| format!("(check: {})", unsure.join(", "))),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    let (file, percent) = (
        terminal::path(&classified.file),
        (answer.confidence * 100.0).floor(),
    );
    terminal::line(&format!(
        "{file}: {} ({percent}%)  {}",
        answer.kind(),
        facts.join("  ")
    ))
}
