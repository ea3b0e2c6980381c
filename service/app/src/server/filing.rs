//! Plans, runs, undos and corrections.

use std::{collections::HashMap, path::PathBuf};

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Shared,
    control::Nothing,
    fault::{Body, Fault, Reply},
};
use crate::wire;

/// The user's saved plan, less what has been carried out
#[utoipa::path(get, path = "/plan", responses((status = OK, description = "The plan; empty if there is none", body = wire::Plan)))]
pub(super) async fn saved_plan(State(app): Shared) -> Reply<wire::Plan> {
    let plan = app
        .ask(|service| Ok(service.engine().inbox(service.folder())?.saved_plan(None)?))
        .await?;
    Ok(Json(
        plan.as_ref().map(wire::Plan::from).unwrap_or_default(),
    ))
}

/// Plan all loose files, as `dz preview` does
#[utoipa::path(post, path = "/plan", responses((status = OK, description = "The new plan", body = wire::Plan)))]
pub(super) async fn make_plan(State(app): Shared, _: Body<Nothing>) -> Reply<wire::Plan> {
    Ok(Json((&app.ask(|service| service.preview()).await?).into()))
}

/// A misspelt key is refused, since leaving it out would move more than was meant.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    /// The plan's id; by default the user's latest.
    plan: Option<String>,
    /// Held files to release.
    approve: Vec<String>,
    /// Files to leave out.
    skip: Vec<String>,
}

/// Carry out a plan
#[utoipa::path(post, path = "/run", request_body = Option<Run>, responses((status = OK, description = "What moved", body = wire::Done)))]
pub(super) async fn run(
    State(app): Shared,
    Body(Run {
        plan,
        approve,
        skip,
    }): Body<Run>,
) -> Reply<wire::Done> {
    let [approve, skip] =
        [approve, skip].map(|names| names.into_iter().map(PathBuf::from).collect::<Vec<_>>());
    Ok(Json(
        (&app
            .ask(move |service| service.run(plan.as_deref(), &approve, &skip))
            .await?)
            .into(),
    ))
}

/// With neither key, the last run.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Undo {
    /// One file, by its old name, new name or path. It counts as a rejected move.
    file: Option<String>,
    run: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Undone {
    #[serde(flatten)]
    state: wire::State,
    restored: usize,
    /// The files that could not go back.
    failures: Vec<wire::Failure>,
}

/// Put files back
#[utoipa::path(post, path = "/undo", request_body = Option<Undo>, responses((status = OK, description = "The state", body = Undone)))]
pub(super) async fn undo(
    State(app): Shared,
    Body(Undo { file, run }): Body<Undo>,
) -> Reply<Undone> {
    let mut undo = dz_filing::Undo::default();
    (undo.files, undo.run) = (file.into_iter().map(PathBuf::from).collect(), run);
    let report = app.ask(move |service| service.undo(&undo)).await?;
    if let (None, [unknown]) = (&report.run, &report.failures[..]) {
        return Err(Fault::new(StatusCode::NOT_FOUND, &unknown.reason));
    }
    Ok(Json(Undone {
        state: app.state()?.0,
        restored: report.moves.len(),
        failures: wire::Done::from(&report).failures,
    }))
}

#[derive(Deserialize, ToSchema)]
pub(super) struct Correction {
    /// The file's id, as a search gives it.
    id: String,
    kind: String,
}

/// Give a file another kind, refile it, and remember that
#[utoipa::path(post, path = "/correct", request_body = Correction, responses((status = OK, description = "What moved", body = wire::Done)))]
pub(super) async fn correct(
    State(app): Shared,
    Body(Correction { id, kind }): Body<Correction>,
) -> Reply<wire::Done> {
    Ok(Json(
        (&app.ask(move |service| service.correct(&id, &kind)).await?).into(),
    ))
}

#[derive(Serialize, ToSchema)]
pub(super) struct History {
    /// Newest first.
    runs: Vec<PastRun>,
}

#[derive(Serialize, ToSchema)]
struct PastRun {
    run: String,
    at: String,
    /// Its files that have not been put back.
    moved: usize,
    interrupted: bool,
    files: Vec<wire::Recent>,
}

/// Every run, with the moves that still stand
#[utoipa::path(get, path = "/history", responses((status = OK, description = "The runs", body = History)))]
pub(super) async fn history(State(app): Shared) -> Reply<History> {
    let runs = app.ask(|service| {
        let inbox = service.engine().inbox(service.folder())?;
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        for filed in inbox.recent(usize::MAX)?.iter().rev() {
            files
                .entry(filed.run.clone())
                .or_default()
                .push(filed.into());
        }
        let runs = inbox.runs()?.into_iter().map(|run| PastRun {
            files: files.remove(&run.run).unwrap_or_default(),
            run: run.run,
            at: run.at.to_string(),
            moved: run.moved,
            interrupted: run.interrupted,
        });
        Ok(runs.collect())
    });
    Ok(Json(History { runs: runs.await? }))
}
