//! A new user's choice of folders, which is tried out before anything is kept.

use std::{path::PathBuf, sync::Arc};

use axum::{Json, extract::State};
use dz_core::Watching;
use dz_types::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    app::{Shared, off_thread},
    fault::{Body, Nothing, Reply},
    folders::NewFolder,
};
use crate::wire;

/// Those of the user's usual folders that exist.
#[derive(Serialize, ToSchema)]
pub(super) struct Usual {
    downloads: Option<String>,
    desktop: Option<String>,
    documents: Option<String>,
}

/// The folders to suggest to a new user
#[utoipa::path(get, path = "/first-run", responses((status = OK, description = "The folders", body = Usual)))]
pub(super) async fn usual() -> Json<Usual> {
    let existing = |known: Option<PathBuf>, name: &str| {
        let home = dirs::home_dir()?;
        // A desktop that has no such folder names the home folder in its place.
        let folder = known.unwrap_or_else(|| home.join(name));
        (folder != home && folder.is_dir()).then(|| wire::text(&folder))
    };
    Json(Usual {
        downloads: existing(dirs::download_dir(), "Downloads"),
        desktop: existing(dirs::desktop_dir(), "Desktop"),
        documents: existing(dirs::document_dir(), "Documents"),
    })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Tried {
    /// With none, the choice starts again.
    folders: Vec<NewFolder>,
}

/// During the first run, read these folders; nothing in them moves
#[utoipa::path(post, path = "/first-run/try", request_body = Tried, responses((status = OK, description = "The folders", body = wire::Folders)))]
pub(super) async fn try_out(
    State(shared): State<Arc<Shared>>,
    Body(Tried { folders }): Body<Tried>,
) -> Reply<wire::Folders> {
    let folders = folders
        .into_iter()
        .map(Watching::try_from)
        .collect::<Result<Vec<_>>>()?;
    let roster = shared.roster.clone();
    off_thread(move || roster.try_out(&folders)).await?;
    Ok(Json((&*shared.roster).into()))
}

/// End the first run: keep the folders in `config.toml`, and file what arrives in them
#[utoipa::path(post, path = "/first-run/agree", responses((status = OK, description = "The folders", body = wire::Folders)))]
pub(super) async fn agree(
    State(shared): State<Arc<Shared>>,
    _: Body<Nothing>,
) -> Reply<wire::Folders> {
    let roster = shared.roster.clone();
    off_thread(move || roster.agree()).await?;
    Ok(Json((&*shared.roster).into()))
}
