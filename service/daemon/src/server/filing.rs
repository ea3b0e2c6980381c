//! Plans, runs and undos.

use std::{collections::HashMap, path::PathBuf};

use axum::Json;
use dz_core::{Scope, Selection};
use dz_filing::Effort;
use dz_types::Cause;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    app::App,
    fault::{Body, Fault, Reply},
};
use crate::wire;

/// The user's saved plan, less what has been carried out
#[utoipa::path(get, path = "/plan", responses((status = OK, description = "The plan; empty if there is none", body = wire::Plan)))]
pub(super) async fn saved_plan(app: App) -> Reply<wire::Plan> {
    let plan = app.ask(|service| service.filer().latest_plan()).await?;
    Ok(Json(
        plan.as_ref().map(wire::Plan::from).unwrap_or_default(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    /// Only so many files, the newest first.
    #[schema(minimum = 1, value_type = Option<u32>)]
    limit: Option<std::num::NonZeroU32>,
}

/// Plan the loose files, as `dz preview` does
#[utoipa::path(post, path = "/plan", request_body = Option<Part>, responses((status = OK, description = "The new plan", body = wire::Plan)))]
pub(super) async fn make_plan(app: App, Body(Part { limit }): Body<Part>) -> Reply<wire::Plan> {
    let mut selection = Selection::default();
    selection.limit = limit.map(|limit| limit.get() as usize);
    Ok(Json(
        (&app
            .ask(move |service| service.filer().preview(&selection))
            .await?)
            .into(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Tick {
    /// The plan's id; by default the user's latest.
    plan: Option<String>,
    /// By name or id. Each stands for its whole set.
    files: Vec<String>,
    /// True approves a held file. False holds a file in every plan, and keeps the watcher from filing it.
    ticked: bool,
}

/// Tick or untick files of a plan
#[utoipa::path(post, path = "/tick", request_body = Tick, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn tick(
    app: App,
    Body(Tick {
        plan,
        files,
        ticked,
    }): Body<Tick>,
) -> Reply<wire::State> {
    app.ask(move |service| service.tick(plan.as_deref(), &paths(files), ticked))
        .await?;
    app.state()
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    /// The plan's id; by default the user's latest.
    plan: Option<String>,
    /// By name or id. It stands for its whole set.
    file: String,
    /// Its new path, from its `into` or else the folder, or an absolute one in either. One that ends in `/` keeps the planned name.
    to: String,
}

/// Give a file of a plan another folder or name, and approve that
#[utoipa::path(post, path = "/edit", request_body = Edit, responses((status = OK, description = "The plan", body = wire::Plan)))]
pub(super) async fn edit(app: App, Body(Edit { plan, file, to }): Body<Edit>) -> Reply<wire::Plan> {
    let plan = app.ask(move |service| {
        service.redirect(plan.as_deref(), file.as_ref(), to.as_ref())?;
        service.filer().plan(plan.as_deref())
    });
    Ok(Json((&plan.await?).into()))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Places {
    /// The absolute path of the tree, if the folder files into one.
    into: Option<String>,
    /// The folders in that.
    tree: Vec<String>,
    /// The folder's own subfolders.
    own: Vec<String>,
}

/// The folders that a file can be sent to
#[utoipa::path(get, path = "/places", responses((status = OK, description = "The folders", body = Places)))]
pub(super) async fn places(app: App) -> Reply<Places> {
    let places = app.ask(|service| {
        let filer = service.filer();
        let tree = filer
            .tree()?
            .or(filer.latest_plan()?.and_then(|plan| plan.tree));
        let tree = tree.and_then(|tree| tree.canonicalize().ok());
        let texts = |folders: Vec<PathBuf>| folders.iter().map(|it| wire::text(it)).collect();
        Ok(Places {
            own: texts(filer.folders(None)?),
            tree: texts(
                tree.as_ref()
                    .map_or(Ok(Vec::new()), |it| filer.folders(Some(it)))?,
            ),
            into: tree.as_deref().map(wire::text),
        })
    });
    Ok(Json(places.await?))
}

fn paths(names: Vec<String>) -> Vec<PathBuf> {
    names.into_iter().map(PathBuf::from).collect()
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    /// The plan's id; by default the user's latest.
    plan: Option<String>,
    /// Held files to release, by name or id.
    approve: Vec<String>,
    /// Files to leave out, likewise. The watcher leaves them alone too.
    skip: Vec<String>,
}

/// Carry out a plan
#[utoipa::path(post, path = "/run", request_body = Option<Run>, responses((status = OK, description = "What moved", body = wire::Done)))]
pub(super) async fn run(
    app: App,
    Body(Run {
        plan,
        approve,
        skip,
    }): Body<Run>,
) -> Reply<wire::Done> {
    let run = dz_core::Run {
        plan,
        approve: paths(approve),
        skip: paths(skip),
        scope: Scope::Ready,
    };
    Ok(Json(
        (&app.ask(move |service| service.run(&run)).await?).into(),
    ))
}

/// With no key, the last run.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Undo {
    /// One file, by its old name, new name or path. It counts as a rejected move.
    file: Option<String>,
    run: Option<String>,
    /// One move, by its id. It counts as rejected too.
    #[serde(rename = "move")]
    move_id: Option<i64>,
    /// Whether to put back files that were edited since, too.
    #[serde(default)]
    edited: bool,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Undone {
    #[serde(flatten)]
    state: wire::State,
    restored: usize,
    #[serde(flatten)]
    rest: wire::Rest,
}

/// Put files back
#[utoipa::path(post, path = "/undo", request_body = Option<Undo>, responses((status = OK, description = "The state", body = Undone)))]
pub(super) async fn undo(
    app: App,
    Body(Undo {
        file,
        run,
        move_id,
        edited,
    }): Body<Undo>,
) -> Reply<Undone> {
    let mut undo = dz_filing::Undo::default();
    (undo.files, undo.run) = (file.into_iter().map(PathBuf::from).collect(), run);
    (undo.move_id, undo.edited) = (move_id, edited);
    if move_id.is_some() && (undo.run.is_some() || !undo.files.is_empty()) {
        return Err(Fault::new(
            Cause::Invalid,
            "a move is named by its id alone, with no file or run",
        ));
    }
    let report = app.ask(move |service| service.undo(&undo)).await?;
    if let (None, [unknown]) = (&report.run, &report.failures[..]) {
        return Err(Fault::new(Cause::Missing, &unknown.reason));
    }
    Ok(Json(Undone {
        state: app.state()?.0,
        restored: report.moves.len(),
        rest: wire::Done::from(&report).rest,
    }))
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
    /// Those that have.
    returned: usize,
    /// Those that went from the quarantine to the trash.
    trashed: usize,
    /// Those that it could not move.
    failures: Vec<wire::Stay>,
    interrupted: bool,
    files: Vec<wire::Recent>,
}

/// Every run, with the moves that still stand
#[utoipa::path(get, path = "/history", responses((status = OK, description = "The runs", body = History)))]
pub(super) async fn history(app: App) -> Reply<History> {
    let runs = app.ask(|service| {
        let inbox = service.filer().open()?;
        let history = inbox.history();
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        for filed in history.recent(usize::MAX, Effort::Always)?.iter().rev() {
            files
                .entry(filed.run.clone())
                .or_default()
                .push(filed.into());
        }
        let runs = history.runs()?.into_iter().map(|run| {
            Ok(PastRun {
                files: files.remove(&run.run).unwrap_or_default(),
                failures: history
                    .failures_of(&run.run)?
                    .iter()
                    .map(Into::into)
                    .collect(),
                run: run.run,
                at: run.at.to_string(),
                moved: run.moved,
                returned: run.returned,
                trashed: run.trashed,
                interrupted: run.interrupted,
            })
        });
        runs.collect()
    });
    Ok(Json(History { runs: runs.await? }))
}
