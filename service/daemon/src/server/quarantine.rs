//! The files that dz has set aside.

use std::{collections::HashSet, path::Path};

use axum::Json;
use dz_filing::name_id;
use dz_types::Cause;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    app::App,
    fault::{Body, Reply},
};
use crate::wire;

/// The files in quarantine
#[utoipa::path(get, path = "/quarantine", responses((status = OK, description = "The files", body = wire::Quarantine)))]
pub(super) async fn list(app: App) -> Reply<wire::Quarantine> {
    let files = app.ask(|service| service.filer().open()?.quarantine().list());
    Ok(Json(files.await?[..].into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Restore {
    /// The file's name in quarantine, or its id.
    name: String,
}

/// Put a file back from the quarantine
#[utoipa::path(post, path = "/quarantine/restore", request_body = Restore, responses((status = OK, description = "What moved", body = wire::Done)))]
pub(super) async fn restore(app: App, Body(Restore { name }): Body<Restore>) -> Reply<wire::Done> {
    Ok(Json(
        (&app
            .ask(move |service| service.restore(name.as_ref()))
            .await?)
            .into(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Empty {
    /// Only these files, by name or id; by default all.
    files: Option<HashSet<String>>,
}

/// Send the quarantine to the system's trash, but for any file that may be the only copy
#[utoipa::path(post, path = "/quarantine/empty", request_body = Option<Empty>, responses((status = OK, description = "What went", body = wire::Emptied)))]
pub(super) async fn empty(app: App, Body(Empty { files }): Body<Empty>) -> Reply<wire::Emptied> {
    let spellings = |name: &Path| [wire::text(name), name_id(name)];
    let emptied = app.ask(move |service| {
        let names = service.filer().open()?.quarantine().places()?;
        let known: HashSet<_> = names
            .iter()
            .flat_map(|place| spellings(place.name()))
            .collect();
        if let Some(unknown) = files.iter().flatten().find(|name| !known.contains(*name)) {
            return Err(Cause::Missing.error(format!("the quarantine has no file {unknown}")));
        }
        let is_meant = |name: &Path| {
            files
                .as_ref()
                .is_none_or(|files| spellings(name).iter().any(|it| files.contains(it)))
        };
        service.empty_quarantine(is_meant)
    });
    Ok(Json((&emptied.await?).into()))
}
