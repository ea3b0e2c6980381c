//! `dz eval`.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use dz_core::Engine;
use dz_eval::{Cases, NewFile, Queries, Replies, Report, SearchReport};
use dz_types::count;
use serde::Serialize;
use serde_json::json;

use super::{Context, scores};
use crate::{
    Outcome,
    cli::{Eval, Provider},
    terminal,
};

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    search: Option<SearchReport>,
    cached: bool,
}

pub(super) fn eval(context: &Context, arguments: &Eval) -> Result<Outcome> {
    let mut settings = context.engine.settings().clone();
    let throwaway = (!arguments.cached).then(tempfile::tempdir).transpose();
    let throwaway = throwaway.context("cannot make a temporary state folder")?;
    if let Some(folder) = &throwaway {
        settings.home = folder.path().into();
    }
    let engine = Engine::new(settings, terminal::show);
    if let Some(path) = &arguments.export_training {
        return export(&engine, arguments, path, context.json);
    }

    let output = measure(&engine, arguments)?;
    if context.json {
        terminal::json(&output)?;
    } else {
        if output.report.cases > 0 {
            scores::classification(&output.report, output.cached)?;
        }
        if let Some(search) = &output.search {
            if output.report.cases > 0 {
                terminal::line("")?;
            }
            scores::search(search)?;
        }
    }
    Ok(Outcome::done_if(output.report.missing_files == 0))
}

fn cases(arguments: &Eval, default_split: &str) -> Result<Cases> {
    let cases = arguments
        .cases
        .as_deref()
        .map_or_else(|| Ok(Cases::made_up()), Cases::read)?;
    Ok(cases.select(arguments.split.as_deref().unwrap_or(default_split))?)
}

fn measure(engine: &Engine, arguments: &Eval) -> Result<Output> {
    let Eval {
        split,
        queries,
        folder,
        provider,
        replies,
        save_replies,
        ..
    } = arguments;
    ensure!(
        *provider != Some(Provider::Live) || replies.is_none(),
        dz_types::Cause::Invalid.error("`--replies` goes with `--provider replay`")
    );
    let names_cases =
        arguments.cases.is_some() || split.is_some() || replies.is_some() || save_replies.is_some();

    // Every file is checked before the first model runs.
    let cases = (names_cases || queries.is_none())
        .then(|| cases(arguments, "all"))
        .transpose()?;
    let queries = queries
        .as_deref()
        .map(|path| Queries::read(path, folder.as_deref()))
        .transpose()?;
    let replies = replies.as_deref().map(Replies::read).transpose()?;
    let replies_file = save_replies.as_deref().map(NewFile::at).transpose()?;

    let run = cases
        .map(|cases| cases.run(engine, replies.as_ref()))
        .transpose()?;
    if let (Some(run), Some(file)) = (&run, replies_file) {
        run.save_replies(file)?;
    }
    Ok(Output {
        report: run.map(|run| run.report()).unwrap_or_default(),
        search: queries.map(|queries| queries.run(engine)).transpose()?,
        cached: arguments.cached,
    })
}

fn export(engine: &Engine, arguments: &Eval, path: &Path, as_json: bool) -> Result<Outcome> {
    let exported = cases(arguments, "train")?.export_training(engine, NewFile::at(path)?)?;
    if as_json {
        terminal::json(&json!({"file": path.to_string_lossy(), "exported": exported}))?;
    } else {
        terminal::line(&format!(
            "Wrote {} to {}.",
            count(exported, "chat"),
            terminal::path(path)
        ))?;
    }
    Ok(Outcome::Done)
}
