//! The daemon's folders, and its end.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{Json, extract::State};
use dz_core::{Watching, expanded};
use dz_types::{Cause, Result, name::is_hidden};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    app::{Shared, off_thread},
    fault::{Body, Nothing, Reply},
};
use crate::{Roster, wire};

/// So many folders complete what is being typed.
const MOST_SUGGESTIONS: usize = 50;

fn listed(roster: &Roster) -> Reply<wire::Folders> {
    Ok(Json(roster.into()))
}

/// The folders that the daemon has
#[utoipa::path(get, path = "/folders", responses((status = OK, description = "The folders", body = wire::Folders)))]
pub(super) async fn list(State(shared): State<Arc<Shared>>) -> Reply<wire::Folders> {
    listed(&shared.roster)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct NewFolder {
    /// It starts with `/` or `~`.
    path: String,
    /// The tree that its files go into, likewise.
    into: Option<String>,
    #[serde(default)]
    search_only: bool,
}

/// The daemon's own working folder means nothing to a client.
fn absolute(typed: &str) -> Result<PathBuf> {
    let path = Some(expanded(typed.trim().as_ref())).filter(|path| path.is_absolute());
    path.ok_or_else(|| Cause::Invalid.error(format!("the path {typed:?} must start with / or ~")))
}

impl TryFrom<NewFolder> for Watching {
    type Error = dz_types::Error;

    fn try_from(new: NewFolder) -> Result<Self> {
        if new.search_only && new.into.is_some() {
            return Err(Cause::Invalid.error("a folder that is only searched files into nothing"));
        }
        Ok(Self {
            path: absolute(&new.path)?,
            into: new.into.as_deref().map(absolute).transpose()?,
            search_only: new.search_only,
        })
    }
}

/// Add a folder to `config.toml`, or change it there, and watch it
#[utoipa::path(post, path = "/folders/add", request_body = NewFolder, responses((status = OK, description = "The folders", body = wire::Folders)))]
pub(super) async fn add(
    State(shared): State<Arc<Shared>>,
    Body(new): Body<NewFolder>,
) -> Reply<wire::Folders> {
    let folder = new.try_into()?;
    let roster = shared.roster.clone();
    off_thread(move || roster.add(&folder)).await?;
    listed(&shared.roster)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FolderPath {
    path: String,
}

/// Remove a folder from `config.toml`; its files stay
#[utoipa::path(post, path = "/folders/remove", request_body = FolderPath, responses((status = OK, description = "The folders", body = wire::Folders)))]
pub(super) async fn remove(
    State(shared): State<Arc<Shared>>,
    Body(FolderPath { path }): Body<FolderPath>,
) -> Reply<wire::Folders> {
    let (roster, path) = (shared.roster.clone(), absolute(&path)?);
    off_thread(move || roster.remove(&path)).await?;
    listed(&shared.roster)
}

#[derive(Serialize, ToSchema)]
pub(super) struct Suggestions {
    folders: Vec<String>,
}

/// The folders on this machine that complete a path which is being typed
#[utoipa::path(post, path = "/folders/complete", request_body = FolderPath, responses((status = OK, description = "At most 50", body = Suggestions)))]
pub(super) async fn complete(Body(FolderPath { path }): Body<FolderPath>) -> Reply<Suggestions> {
    let folders = off_thread(move || {
        let (above, start) = path
            .rsplit_once('/')
            .unwrap_or(("~", path.trim_start_matches('~')));
        let entries = fs::read_dir(absolute(&format!("{above}/"))?)
            .into_iter()
            .flatten()
            .flatten();
        let names = entries.filter(|it| !is_hidden(&it.file_name()) && Path::is_dir(&it.path()));
        let mut names: Vec<_> = names.flat_map(|it| it.file_name().into_string()).collect();
        names.retain(|name| name.to_lowercase().starts_with(&start.to_lowercase()));
        names.sort();
        Ok(names
            .iter()
            .take(MOST_SUGGESTIONS)
            .map(|name| format!("{above}/{name}"))
            .collect())
    });
    Ok(Json(Suggestions {
        folders: folders.await?,
    }))
}

/// End the daemon, once the moves in hand are done
#[utoipa::path(post, path = "/stop", responses((status = OK, description = "The folders that it had", body = wire::Folders)))]
pub(super) async fn stop(
    State(shared): State<Arc<Shared>>,
    _: Body<Nothing>,
) -> Reply<wire::Folders> {
    shared.stop.notify_one();
    listed(&shared.roster)
}
