//! What the user puts right about files.

use axum::Json;
use dz_filing::Aspect;
use dz_types::Cause;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    app::App,
    fault::{Body, Fault, Reply},
};
use crate::{Service, wire};

/// At least one thing to put right. An empty text says that the file has no such fact.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schema(as = NewCorrection)]
pub(super) struct Correction {
    /// The file's id, as a search gives it.
    id: String,
    kind: Option<String>,
    date: Option<String>,
    total: Option<wire::Amount>,
    tax: Option<wire::Amount>,
    currency: Option<String>,
    /// It holds for that sender's other papers too.
    vendor: Option<String>,
    #[serde(alias = "due")]
    due_date: Option<String>,
    document_number: Option<String>,
    paid: Option<bool>,
    /// The id of the other paper about the same purchase; empty to unpair.
    pair: Option<String>,
    /// Whether the books leave it out. False counts it, even if it looks like a copy.
    left_out: Option<bool>,
}

/// Put a file's kind or facts right, refile it, and remember that
#[utoipa::path(post, path = "/correct", request_body = Correction, responses((status = OK, description = "What moved", body = wire::Done)))]
pub(super) async fn correct(app: App, Body(said): Body<Correction>) -> Reply<wire::Done> {
    let path_of = |service: &Service, id: &str| {
        Ok(wire::text(
            &service.folder().join(service.files().path_of(id)?),
        ))
    };
    let pair = match said.pair {
        Some(id) if !id.is_empty() => Some(app.ask_about(id, path_of).await?),
        unpaired => unpaired,
    };
    let typed = [
        (Aspect::Kind, said.kind),
        (Aspect::Date, said.date),
        (Aspect::Total, said.total.map(String::from)),
        (Aspect::Tax, said.tax.map(String::from)),
        (Aspect::Currency, said.currency),
        (Aspect::Vendor, said.vendor),
        (Aspect::DueDate, said.due_date),
        (Aspect::DocumentNumber, said.document_number),
        (Aspect::Paid, said.paid.map(|it| it.to_string())),
        (Aspect::Pair, pair),
        (Aspect::LeftOut, said.left_out.map(|it| it.to_string())),
    ];
    let typed: Vec<_> = typed
        .into_iter()
        .filter_map(|(aspect, value)| Some((aspect, value?)))
        .collect();
    let report = app
        .ask_about(said.id, move |service, id| service.correct(id, &typed))
        .await?;
    tell_all_folders(&app).await?;
    Ok(Json((&report).into()))
}

async fn tell_all_folders(app: &App) -> Result<(), Fault> {
    let all = app.shared.roster.services();
    // A folder that is away catches up when it is back.
    app.ask(move |_| {
        all.iter()
            .for_each(|service| drop(service.follow_corrections()));
        Ok(())
    })
    .await
}

/// The corrections that are in force, in all folders
#[utoipa::path(get, path = "/corrections", responses((status = OK, description = "The corrections", body = wire::Corrections)))]
pub(super) async fn corrections(app: App) -> Reply<wire::Corrections> {
    Ok(Json(
        app.ask(|service| service.engine().corrections().all())
            .await?[..]
            .into(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Withdrawal {
    /// The correction's id.
    id: i64,
}

/// Forget a correction; no file moves
#[utoipa::path(post, path = "/corrections/withdraw", request_body = Withdrawal, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn withdraw(
    app: App,
    Body(Withdrawal { id }): Body<Withdrawal>,
) -> Reply<wire::State> {
    if !app
        .ask(move |service| service.engine().corrections().remove(id))
        .await?
    {
        return Err(Fault::new(Cause::Missing, "there is no such correction"));
    }
    tell_all_folders(&app).await?;
    app.state()
}
