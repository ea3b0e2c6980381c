//! `dz explain`.

use std::{io, iter::once, path::PathBuf};

use anyhow::Result;
use dz_core::{Classification, Classified, Input};
use dz_read::Content;
use dz_types::count;
use serde_json::{Value, json};

use super::{
    Context, classify,
    table::{self, row},
};
use crate::{Outcome, terminal};

/// The text report shows this much; `--json` has everything.
const MOST_ROWS: usize = 60;
const LONGEST_ROW: usize = 160;

pub(super) fn explain(context: &Context, file: PathBuf) -> Result<Outcome> {
    let classified = context
        .engine
        .classifier()
        .classify_one(Input::file(file))?;
    if let Some(error) = &classified.error {
        terminal::note(&format!("{}: {error}", terminal::path(&classified.file)));
    }
    if context.json {
        let mut object = classify::as_json(&classified);
        object["validUntil"] = json!(classified.classification.valid_until);
        object["evidence"] = json!(classified.classification.evidence);
        object["read"] = json!(classified.content);
        object["reply"] = json!(classified.reply);
        terminal::json(&object)?;
    } else {
        print_answer(&classified)?;
        print_evidence(&classified.classification)?;
        print_content(&classified.content)?;
    }
    Ok(Outcome::done_if(classified.error.is_none()))
}

fn print_answer(classified: &Classified) -> io::Result<()> {
    let mut answer = classify::as_json(classified);
    answer["validUntil"] = json!(classified.classification.valid_until);
    answer["file"].take();
    terminal::line(&terminal::path(&classified.file))?;
    table::print(2, properties("", &answer))
}

fn print_evidence(answer: &Classification) -> io::Result<()> {
    let evidence = &answer.evidence;
    if !evidence.reasons.is_empty() {
        let rows = evidence
            .reasons
            .iter()
            .map(|reason| row![reason.kind, format!("{:+.1}", reason.weight), reason.detail]);
        table::print(3, once(row!["Kind", "Weight", "Because"]).chain(rows))?;
    }
    if !evidence.candidates.is_empty() {
        let rows = evidence.candidates.iter().map(|candidate| {
            let verdict = match candidate.chosen {
                true => "chosen",
                false if candidate.score <= 0.0 => "ruled out",
                false => "",
            };
            let (field, score) = (
                plain(&json!(candidate.field)),
                format!("{:+.1}", candidate.score),
            );
            row![
                field,
                candidate.value,
                verdict,
                score,
                format!("{:.0}%", 100.0 * candidate.probability),
                candidate.label,
                shortened(&candidate.source)
            ]
        });
        table::print(
            7,
            once(row![
                "Fact",
                "Candidate",
                "",
                "Score",
                "Chance",
                "Label",
                "Source"
            ])
            .chain(rows),
        )?;
        let chosen = evidence
            .candidates
            .iter()
            .filter(|it| it.chosen && !it.reasons.is_empty());
        let rows: Vec<_> = chosen
            .map(|it| row![it.field.key(), it.reasons.join("; ")])
            .collect();
        if !rows.is_empty() {
            table::print(2, once(row!["Fact", "Because"]).chain(rows))?;
        }
    }
    if !evidence.notes.is_empty() {
        table::print(1, evidence.notes.iter().map(|note| row![note]))?;
    }
    Ok(())
}

fn print_content(content: &Content) -> io::Result<()> {
    let head = [row!["Read"], row!["format", plain(&json!(content.format))]];
    let members = content
        .members
        .iter()
        .map(|member| row!["holds", member.name]);
    let notes = content.notes.iter().map(|note| row!["note", note]);
    table::print(
        2,
        head.into_iter()
            .chain(properties("", &json!(content.metadata)))
            .chain(members)
            .chain(notes),
    )?;

    let mut rows = dz_classify::wrapped(content)
        .map_or(content, |member| &member.content)
        .text
        .split(['\n', '\x0c'])
        .filter(|row| !row.trim().is_empty())
        .peekable();
    terminal::line("")?;
    terminal::line(if rows.peek().is_some() {
        "Text"
    } else {
        "No text was read."
    })?;
    for row in rows.by_ref().take(MOST_ROWS) {
        terminal::line(&format!("| {}", shortened(row)))?;
    }
    match rows.count() {
        0 => Ok(()),
        rest => terminal::line(&format!(
            "{} not shown; `--json` prints the whole text.",
            count(rest, "more row")
        )),
    }
}

/// A row for each value that is set, under its JSON key.
fn properties(name: &str, value: &Value) -> Vec<Vec<String>> {
    match value {
        Value::Null => Vec::new(),
        Value::Bool(false) if name != "paid" => Vec::new(),
        Value::Array(items) if items.is_empty() => Vec::new(),
        Value::Object(entries) => entries
            .iter()
            .flat_map(|(key, value)| properties(format!("{name} {key}").trim_start(), value))
            .collect(),
        _ => vec![row![name, shortened(&plain(value))]],
    }
}

fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn shortened(row: &str) -> String {
    let row = row.replace('\t', "  ");
    match row.char_indices().nth(LONGEST_ROW) {
        Some((end, _)) => format!("{}…", &row[..end]),
        None => row,
    }
}
