//! The books: their rows and sums, their CSV, and the bundle.

use std::io::{self, Read, Seek};

use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use dz_core::{Period, Receipt, Rows, Wait};
use dz_types::{Cause, Error};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    app::App,
    fault::{Fault, Parameters, Reply},
};
use crate::wire;

const CHUNK_BYTES: u64 = 1 << 18;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Wanted {
    /// Only of this year, month or day or later.
    after: Option<String>,
    /// Only of this year, month or day or earlier.
    before: Option<String>,
    /// Only where the vendor's name holds this.
    vendor: Option<String>,
    /// Only the invoices that have yet to be paid, by due date.
    unpaid: Option<bool>,
    /// Of all the daemon's folders, and not only of one and its tree.
    all: Option<bool>,
    /// What the sums go by: `vendor` or `month`.
    by: Option<String>,
    /// False answers at once, and runs no model.
    wait: Option<bool>,
}

impl Wanted {
    async fn rows(self, app: &App) -> Result<Vec<Receipt>, Fault> {
        let period = |typed: Option<String>| -> Result<_, Error> {
            typed.map(|typed| typed.parse::<Period>()).transpose()
        };
        let rows = Rows {
            after: period(self.after)?.map(|period| period.first),
            before: period(self.before)?.map(|period| period.last),
            vendor: self.vendor,
            unpaid: self.unpaid == Some(true),
        };
        let others = app
            .shared
            .roster
            .services()
            .into_iter()
            .filter(|_| self.all == Some(true));
        let others: Vec<_> = others.map(|it| it.folder().to_owned()).collect();
        app.ask(move |service| {
            let folders = Vec::from_iter(
                [service.folder().to_owned()]
                    .into_iter()
                    .chain(service.filer().tree()?)
                    .chain(others),
            );
            let books = service.engine().books();
            if self.wait == Some(false) {
                return rows.among(books.at_hand(&folders)?);
            }
            service.catch_up(Wait::IfBrief);
            rows.among(books.known(&folders)?)
        })
        .await
    }
}

/// The purchases that have been indexed, with their sums
#[utoipa::path(get, path = "/receipts", params(Wanted), responses((status = OK, description = "By date", body = wire::Books)))]
pub(super) async fn rows(app: App, Parameters(wanted): Parameters<Wanted>) -> Reply<wire::Books> {
    let grouping = wanted.by.as_deref().map(str::parse).transpose();
    let grouping =
        grouping.map_err(|_| Fault::new(Cause::Invalid, "sums go by vendor or by month"))?;
    Ok(Json(wire::Books::new(&wanted.rows(&app).await?, grouping)))
}

fn attachment(media_type: &str, name: &str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (
            header::CONTENT_DISPOSITION,
            &format!("attachment; filename={name}"),
        ),
    ];
    (headers, body.into()).into_response()
}

/// The same as CSV
#[utoipa::path(get, path = "/receipts.csv", params(Wanted), responses((status = OK, description = "As `dz receipts` writes it", content_type = "text/csv")))]
pub(super) async fn csv(
    app: App,
    Parameters(wanted): Parameters<Wanted>,
) -> Result<Response, Fault> {
    Ok(attachment(
        "text/csv; charset=utf-8",
        "receipts.csv",
        dz_core::csv(&wanted.rows(&app).await?),
    ))
}

/// The same as one zip, with the papers and a workbook
#[utoipa::path(get, path = "/receipts.zip", params(Wanted), responses((status = OK, description = "As `dz receipts --bundle` writes it", content_type = "application/zip")))]
pub(super) async fn bundle(
    app: App,
    Parameters(wanted): Parameters<Wanted>,
) -> Result<Response, Fault> {
    let rows = wanted.rows(&app).await?;
    // It is finished before its first byte is sent, so that a failure is an error and not a short file.
    let file = app.ask(move |service| {
        let write = || {
            let mut file = tempfile::tempfile_in(&service.engine().settings().home)?;
            dz_core::bundle(&rows, &file)?;
            file.rewind().map(|()| file)
        };
        write().map_err(|error| Cause::Refused.error(format!("the bundle cannot be made: {error}")))
    });
    let chunks = futures_util::stream::try_unfold(file.await?, async |file| {
        let read = move || {
            let mut chunk = Vec::new();
            (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            Ok::<_, io::Error>((!chunk.is_empty()).then_some((chunk, file)))
        };
        tokio::task::spawn_blocking(read).await?
    });
    Ok(attachment(
        "application/zip",
        "receipts.zip",
        Body::from_stream(chunks),
    ))
}
