//! Finding files, and what they are and hold.

use std::path::Path;

use axum::{
    Json,
    extract::Request,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use dz_core::{Found, Input, Wait};
use dz_read::{Format, MAX_FILE_BYTES};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::{
    app::{App, off_thread},
    fault::{self, Body, Fault, Id, Parameters, Reply},
};
use crate::wire;

/// The types that a browser shows without running anything.
const RASTER: [&str; 5] = [
    "image/jpeg",
    "image/png",
    "image/webp",
    "image/gif",
    "image/bmp",
];

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SearchRequest {
    #[serde(flatten)]
    search: wire::Search,
    /// Brings the keywords up to date first, and says whether to wait for the models too.
    wait: Option<Waiting>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
enum Waiting {
    Never,
    IfBrief,
    Always,
}

/// Find files from a description, in all folders unless one is named
#[utoipa::path(post, path = "/search", request_body = SearchRequest, responses((status = OK, description = "The hits", body = wire::Found)))]
pub(super) async fn search(
    app: App,
    Body(SearchRequest { search, wait }): Body<SearchRequest>,
) -> Reply<wire::Found> {
    let (search, services): (dz_core::Search, _) = (search.try_into()?, app.services());
    let found = off_thread(move || {
        let answers = services.iter().map(|service| {
            match wait {
                Some(Waiting::Never) => service.catch_up(Wait::Never),
                Some(Waiting::IfBrief) => service.catch_up(Wait::IfBrief),
                Some(Waiting::Always) => service.catch_up(Wait::Always),
                None => {}
            }
            service.search(&search)
        });
        let answers: Vec<_> = answers.collect();
        // A folder may be away, or lack the kind that another one's rules have.
        match answers.iter().any(Result::is_ok) {
            true => Ok(Found::merged(
                answers.into_iter().flatten().collect(),
                search.limit,
            )),
            false => answers.into_iter().next().unwrap_or(Ok(Found::default())),
        }
    });
    Ok(Json(found.await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Upload {
    /// The file's name, which is evidence too. Folders in it are dropped.
    name: Option<String>,
}

/// Say what a file is, without putting it in the folder
#[utoipa::path(
    post, path = "/classify", params(Upload),
    request_body(content = Option<String>, description = "The file's bytes", content_type = "application/octet-stream"),
    responses((status = OK, description = "What it is", body = wire::Classified))
)]
pub(super) async fn classify(
    app: App,
    Parameters(Upload { name }): Parameters<Upload>,
    request: Request,
) -> Reply<wire::Classified> {
    let megabytes = fault::greatest_length(&request, MAX_FILE_BYTES as usize)?.div_ceil(1 << 20);
    // The body is not read before there is room for it.
    let room = app
        .shared
        .upload_room
        .clone()
        .acquire_many_owned(megabytes as u32)
        .await;
    let bytes = fault::bytes(request, MAX_FILE_BYTES as usize).await?;
    let name = Path::new(name.as_deref().unwrap_or_default())
        .file_name()
        .unwrap_or("file".as_ref())
        .to_owned();
    let _turn = app.shared.heavy.acquire().await;
    let classified = app.ask(move |service| {
        // The work goes on if the client hangs up, and so must keep the room.
        let _room = room;
        // As if it lay in the folder, so that the folder's rules apply.
        let mut classified = service
            .engine()
            .classifier()
            .classify_one(Input::bytes(service.folder().join(&name), bytes))?;
        classified.file = name.into();
        Ok(classified)
    });
    Ok(Json((&classified.await?).into()))
}

/// A file's bytes
///
/// Only raster pictures and plain text are served inline.
#[utoipa::path(get, path = "/files/{id}", params(("id" = String, Path)), responses((status = OK, description = "The bytes", content_type = "*/*")))]
pub(super) async fn content(app: App, Id(id): Id) -> Result<Response, Fault> {
    let _turn = app.shared.heavy.acquire().await;
    let (name, bytes) = app
        .ask_about(id, |service, id| service.files().content(id))
        .await?;
    let outline = dz_read::identify(&bytes, &name);
    let (media_type, disposition) = match RASTER
        .into_iter()
        .find(|raster| outline.metadata.mime.as_deref() == Some(raster))
    {
        Some(raster) => (raster, "inline"),
        None if matches!(outline.format, Format::Text | Format::Markdown) => {
            ("text/plain; charset=utf-8", "inline")
        }
        None => ("application/octet-stream", "attachment"),
    };
    let encoded = percent_encoding::utf8_percent_encode(&name, percent_encoding::NON_ALPHANUMERIC);
    let disposition = format!("{disposition}; filename*=UTF-8''{encoded}");
    Ok((
        [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_DISPOSITION, &disposition),
        ],
        bytes,
    )
        .into_response())
}

#[derive(Serialize, ToSchema)]
pub(super) struct Facts {
    #[serde(flatten)]
    classified: wire::Classified,
    /// The start of its text.
    text: String,
    /// As `dz explain --json` gives it.
    evidence: Value,
}

/// What a file is, with the evidence
#[utoipa::path(get, path = "/files/{id}/facts", params(("id" = String, Path)), responses((status = OK, description = "The facts", body = Facts)))]
pub(super) async fn facts(app: App, Id(id): Id) -> Reply<Facts> {
    let _turn = app.shared.heavy.acquire().await;
    let facts = app
        .ask_about(id, |service, id| service.files().facts(id))
        .await?;
    Ok(Json(Facts {
        classified: (&facts).into(),
        text: wire::opening(&facts.content.text),
        evidence: json!(facts.classification.evidence),
    }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Size {
    /// The longer side in pixels; 480 by default, and 3,000 at most.
    size: Option<u32>,
    /// The page, from 1.
    page: Option<usize>,
}

/// An upright picture of a file's page
#[utoipa::path(
    get, path = "/files/{id}/thumbnail", params(("id" = String, Path), Size),
    responses((status = OK, description = "The picture", content_type = "image/jpeg"), (status = NO_CONTENT, description = "It has none"))
)]
pub(super) async fn thumbnail(
    app: App,
    Id(id): Id,
    Parameters(Size { size, page }): Parameters<Size>,
) -> Result<Response, Fault> {
    let _turn = app.shared.heavy.acquire().await;
    let jpeg = app
        .ask_about(id, move |service, id| {
            service
                .files()
                .picture(id, page.unwrap_or(1), size.unwrap_or(480).clamp(16, 3000))
        })
        .await?;
    Ok(jpeg.map_or(StatusCode::NO_CONTENT.into_response(), |jpeg| {
        ([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response()
    }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct WhichPage {
    /// From 1, which is the default.
    number: Option<usize>,
    /// Or the page that holds a passage with this `offset`.
    at: Option<usize>,
}

/// The text of a file's page
#[utoipa::path(get, path = "/files/{id}/page", params(("id" = String, Path), WhichPage), responses((status = OK, description = "The page", body = wire::Page)))]
pub(super) async fn page(
    app: App,
    Id(id): Id,
    Parameters(WhichPage { number, at }): Parameters<WhichPage>,
) -> Reply<wire::Page> {
    let _turn = app.shared.heavy.acquire().await;
    let page = app.ask_about(id, move |service, id| match (number, at) {
        (None, Some(offset)) => service.files().page_at(id, offset),
        _ => service.files().page(id, number.unwrap_or(1)),
    });
    Ok(Json(page.await?.into()))
}
