//! What every request has at hand.

use std::{sync::Arc, time::Duration};

use axum::{Json, extract::FromRequestParts, http::request::Parts};
use dz_filing::name_id;
use dz_types::{Cause, Result};
use tokio::sync::{Notify, Semaphore};

use super::{
    fault::{Fault, Reply},
    keys::Keys,
};
use crate::{Roster, Service, record::FOLDER_HEADER, wire};

/// How long a client may stall before its connection is closed.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
/// Requests that hold a whole file in memory at one time.
const MOST_HEAVY: usize = 3;
/// The uploads in memory at one time. Each is there twice, since its reader gets a copy.
const UPLOAD_MEGABYTES: usize = 320;

/// What all requests share.
pub(super) struct Shared {
    pub(super) roster: Arc<Roster>,
    pub(super) keys: Keys,
    pub(super) heavy: Semaphore,
    pub(super) upload_room: Arc<Semaphore>,
    pub(super) stop: Arc<Notify>,
}

impl Shared {
    pub(super) fn new(roster: Arc<Roster>, keys: Keys, stop: Arc<Notify>) -> Self {
        Self {
            roster,
            keys,
            heavy: Semaphore::new(MOST_HEAVY),
            upload_room: Arc::new(Semaphore::new(UPLOAD_MEGABYTES)),
            stop,
        }
    }
}

/// That, and the folder that a request is about.
pub(super) struct App {
    pub(super) shared: Arc<Shared>,
    pub(super) service: Service,
    is_named: bool,
}

impl FromRequestParts<Arc<Shared>> for App {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Result<Self, Fault> {
        let (id, roster) = (parts.headers.get(FOLDER_HEADER), &shared.roster);
        let named = id.map(|id| {
            let named = roster
                .services()
                .into_iter()
                .find(|it| *id == name_id(it.folder()));
            named.ok_or_else(|| {
                Cause::Missing.error("the daemon has no such folder; /folders lists them")
            })
        });
        Ok(Self {
            service: named.unwrap_or_else(|| roster.first())?,
            shared: shared.clone(),
            is_named: id.is_some(),
        })
    }
}

impl App {
    /// Runs `work` on the request's folder.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let service = self.service.clone();
        off_thread(move || work(&service)).await
    }

    /// Runs `work` on the folder that `has` what the request is about, or else on the request's own.
    pub(super) async fn ask_where<T: Send + 'static>(
        &self,
        has: impl Fn(&Service) -> bool + Send + 'static,
        work: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let all = self.shared.roster.services();
        self.ask(move |own| {
            work(
                all.iter()
                    .find(|it| all.len() > 1 && has(it))
                    .unwrap_or(own),
            )
        })
        .await
    }

    /// Runs `work` on the folder of the file with this `id`.
    pub(super) async fn ask_about<T: Send + 'static>(
        &self,
        id: String,
        work: impl FnOnce(&Service, &str) -> Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let wanted = id.clone();
        let has = move |service: &Service| service.files().path_of(&wanted).is_ok();
        self.ask_where(has, move |service| work(service, &id)).await
    }

    /// The folder that was named, or else all of them.
    pub(super) fn services(&self) -> Vec<Service> {
        match self.is_named {
            true => vec![self.service.clone()],
            false => self.shared.roster.services(),
        }
    }

    pub(super) fn state(&self) -> Reply<wire::State> {
        Ok(Json(wire::State::of(&self.service, &self.shared.roster)))
    }
}

/// Runs `work` where it may block.
pub(super) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Fault> {
    let outcome = tokio::task::spawn_blocking(work).await;
    Ok(outcome.map_err(|_| Cause::Bug.error("dz failed on this request"))??)
}
