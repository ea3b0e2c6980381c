//! The daemon's state, its questions, and what it hands to the desktop.

use std::{
    convert::Infallible,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use axum::{
    Json,
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use dz_filing::Effort;
use dz_os::desktop;
use dz_types::{Cause, Error};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    app::App,
    fault::{Body, Nothing, Reply},
};
use crate::{Answer, Service, wire};

/// Changes that come faster than this are sent as one.
const EVENT_GAP: Duration = Duration::from_millis(80);

/// What the daemon is doing, and what it has done
#[utoipa::path(get, path = "/state", responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn state(app: App) -> Reply<wire::State> {
    app.state()
}

/// The state, at once and whenever it changes
#[utoipa::path(get, path = "/events", responses((status = OK, description = "Events named `state`, without end", content_type = "text/event-stream")))]
pub(super) async fn events(app: App) -> impl IntoResponse {
    let states = futures_util::stream::unfold(
        (app.shared.roster.daemon.changes(), String::new()),
        move |(mut changes, sent)| {
            let (service, roster) = (app.service.clone(), app.shared.roster.clone());
            async move {
                loop {
                    changes.mark_unchanged();
                    // A folder that was started again has a new service, and one that was removed has none.
                    let service = roster
                        .services()
                        .into_iter()
                        .find(|it| it.folder() == service.folder())?;
                    let state = serde_json::to_string(&wire::State::of(&service, &roster)).ok()?;
                    if state != sent {
                        return Some((
                            Ok::<_, Infallible>(Event::default().event("state").data(&state)),
                            (changes, state),
                        ));
                    }
                    tokio::time::sleep(EVENT_GAP).await;
                    changes.changed().await.ok()?;
                }
            }
        },
    );
    Sse::new(states).keep_alive(KeepAlive::default())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Decision {
    id: String,
    /// False leaves the file where it is, for good.
    approve: bool,
    /// With `approve`, another kind to file it as. It is remembered as a correction.
    kind: Option<String>,
    /// With `approve`, another path for it, as `/edit` takes.
    to: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Decided {
    #[serde(flatten)]
    state: wire::State,
    moved: usize,
    #[serde(flatten)]
    rest: wire::Rest,
}

/// Answer a question
#[utoipa::path(post, path = "/decide", request_body = Decision, responses((status = OK, description = "The state", body = Decided)))]
pub(super) async fn decide(
    app: App,
    Body(Decision {
        id,
        approve,
        kind,
        to,
    }): Body<Decision>,
) -> Reply<Decided> {
    let answer = match (approve, kind, to) {
        (false, ..) => Answer::Leave,
        (_, None, None) => Answer::Move,
        (_, Some(kind), None) => Answer::Kind(kind),
        (_, None, Some(to)) => Answer::To(to.into()),
        _ => {
            return Err(Cause::Invalid
                .error("give a kind or a path, and not both")
                .into());
        }
    };
    let asked = id.clone();
    let has = move |service: &Service| service.has_question(&asked);
    let report = app
        .ask_where(has, move |service| service.decide(&id, &answer))
        .await?;
    Ok(Json(Decided {
        state: app.state()?.0,
        moved: report.moves.len(),
        rest: wire::Done::from(&report).rest,
    }))
}

/// Stop filing new files, in all folders unless one is named
#[utoipa::path(post, path = "/pause", responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn pause(app: App, _: Body<Nothing>) -> Reply<wire::State> {
    set_paused(&app, true).await
}

/// File new files again, and those that came meanwhile
#[utoipa::path(post, path = "/resume", responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn resume(app: App, _: Body<Nothing>) -> Reply<wire::State> {
    set_paused(&app, false).await
}

async fn set_paused(app: &App, is_paused: bool) -> Reply<wire::State> {
    let services = app.services();
    app.ask(move |own| {
        let meant = services
            .iter()
            .filter(|it| it.folder() == own.folder() || it.state().moves);
        meant.for_each(|service| service.set_paused(is_paused));
        Ok(())
    })
    .await?;
    app.state()
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FiledPath {
    /// A move's `to` or `current`.
    to: String,
}

/// Show a filed file in the file manager
#[utoipa::path(post, path = "/reveal", request_body = FiledPath, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn reveal(
    app: App,
    Body(FiledPath { to }): Body<FiledPath>,
) -> Reply<wire::State> {
    let find = move |service: &Service| {
        let mut moves = service
            .filer()
            .open()?
            .history()
            .recent(usize::MAX, Effort::Once)?
            .into_iter();
        let filed = moves.find(|filed| {
            filed.present
                && [&filed.to, &filed.current]
                    .iter()
                    .any(|path| wire::text(path) == to)
        });
        filed
            .map(|filed| filed.current)
            .ok_or_else(|| Cause::Missing.error("dz has filed no such file"))
    };
    hand_over(&app, app.ask(find).await?, desktop::reveal).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FileId {
    id: String,
}

/// Show a search's hit in the file manager
#[utoipa::path(post, path = "/reveal-found", request_body = FileId, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn reveal_found(
    app: App,
    Body(FileId { id }): Body<FileId>,
) -> Reply<wire::State> {
    hand_over(
        &app,
        app.ask_about(id, |service, id| {
            Ok(service.folder().join(service.files().path_of(id)?))
        })
        .await?,
        desktop::reveal,
    )
    .await
}

/// Open a search's hit with the program for its type; never a program or a script
#[utoipa::path(post, path = "/open", request_body = FileId, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn open(app: App, Body(FileId { id }): Body<FileId>) -> Reply<wire::State> {
    let path = app.ask_about(id, |service, id| service.files().path_to_open(id));
    hand_over(&app, path.await?, desktop::open).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FollowUpFile {
    /// One of the state's `followUps`.
    file: String,
}

impl FollowUpFile {
    fn listed(&self, app: &App) -> Result<PathBuf, Error> {
        let listed = app
            .service
            .state()
            .follow_ups
            .into_iter()
            .map(|follow_up| follow_up.file)
            .find(|file| wire::text(file) == self.file);
        listed.ok_or_else(|| Cause::Missing.error("there is no such follow-up"))
    }
}

/// Open a follow-up with the calendar
#[utoipa::path(post, path = "/calendar", request_body = FollowUpFile, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn calendar(app: App, Body(named): Body<FollowUpFile>) -> Reply<wire::State> {
    hand_over(&app, named.listed(&app)?, desktop::open).await
}

/// Stop listing a follow-up; its file stays
#[utoipa::path(post, path = "/dismiss", request_body = FollowUpFile, responses((status = OK, description = "The state", body = wire::State)))]
pub(super) async fn dismiss(app: App, Body(named): Body<FollowUpFile>) -> Reply<wire::State> {
    let file = named.listed(&app)?;
    app.ask(move |service| service.dismiss(&file)).await?;
    app.state()
}

async fn hand_over(
    app: &App,
    path: PathBuf,
    show: fn(&Path) -> io::Result<()>,
) -> Reply<wire::State> {
    app.ask(move |service| {
        show(&service.folder().join(path)).map_err(|error| {
            Cause::Desktop.error(format!("the desktop did not take the file: {error}"))
        })
    })
    .await?;
    app.state()
}
