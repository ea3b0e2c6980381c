//! What every request has at hand.

use std::{sync::Arc, time::Duration};

use axum::Json;
use dz_types::{Cause, Result};
use tokio::sync::Semaphore;

use super::{
    fault::{Fault, Reply},
    keys::Keys,
};
use crate::{Service, wire};

/// How long a client may stall before its connection is closed.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
/// Requests that hold a whole file in memory at one time.
const MOST_HEAVY: usize = 3;
/// The uploads in memory at one time. Each is there twice, since its reader gets a copy.
const UPLOAD_MEGABYTES: usize = 320;

pub(super) struct App {
    pub(super) service: Service,
    pub(super) keys: Keys,
    pub(super) heavy: Semaphore,
    pub(super) upload_room: Arc<Semaphore>,
}

pub(super) type Shared = axum::extract::State<Arc<App>>;

impl App {
    pub(super) fn new(service: Service, keys: Keys) -> Self {
        Self {
            service,
            keys,
            heavy: Semaphore::new(MOST_HEAVY),
            upload_room: Arc::new(Semaphore::new(UPLOAD_MEGABYTES)),
        }
    }

    /// Runs `work` off the request thread.
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let service = self.service.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&service)).await;
        Ok(outcome.map_err(|_| Cause::Bug.error("dz failed on this request"))??)
    }

    pub(super) fn state(&self) -> Reply<wire::State> {
        Ok(Json(self.service.state().into()))
    }
}
