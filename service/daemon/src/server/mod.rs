//! The HTTP API and the page, on loopback. Requests are parsed here; the service does the work,
//! on other threads.

mod access;
mod app;
mod books;
mod control;
mod corrections;
mod fault;
mod files;
mod filing;
mod first_run;
mod folders;
mod keys;
mod page;
mod quarantine;
mod routes;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    process,
    sync::Arc,
    time::Duration,
};

use axum::Router;
use dz_types::{Cause, Error, Result};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::sync::Notify;

use crate::{
    Roster,
    record::{Record, Seat, secret},
    wire,
};
use app::{PATIENCE, Shared};
use keys::Keys;

const DEFAULT_PORT: u16 = 47623;

/// The state folder's one server. Dropping it removes `daemon.json`.
pub struct Server {
    seat: Seat,
    listener: TcpListener,
    stop: Arc<Notify>,
}

impl Server {
    /// Takes its port, unless a daemon is running already.
    pub fn bind(config: &dz_core::Config) -> Result<Self> {
        let seat = Seat::take()?;
        let port = match config.text("DZ_DAEMON_PORT").unwrap_or_default().as_str() {
            "" => DEFAULT_PORT,
            port => port.parse().map_err(|_| {
                Cause::Invalid.error(format!(
                    "{} must be a port number, not {port:?}",
                    config.source("DZ_DAEMON_PORT")
                ))
            })?,
        };
        let taken = |error| {
            Cause::System.error(format!("cannot listen on port {port} (DZ_DAEMON_PORT names another; 0 picks a free one): {error}"))
        };
        Ok(Self {
            seat,
            listener: TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(taken)?,
            stop: Arc::default(),
        })
    }

    /// Ends when a client asks the daemon to stop.
    pub async fn stop_request(&self) {
        self.stop.notified().await;
    }

    /// Answers for the folders of `roster` on the runtime that it is called in, and writes `daemon.json`.
    pub fn serve(&self, roster: Arc<Roster>) -> Result<Record> {
        let broken =
            |error: io::Error| -> Error { Cause::System.error(format!("cannot listen: {error}")) };
        self.listener.set_nonblocking(true).map_err(broken)?;
        let listener = self
            .listener
            .try_clone()
            .and_then(tokio::net::TcpListener::from_std)
            .map_err(broken)?;
        let record = Record {
            port: listener.local_addr().map_err(broken)?.port(),
            token: secret(),
            read_token: secret(),
            pid: process::id(),
            folder: wire::text(roster.first()?.folder()),
        };
        tokio::spawn(accept(
            listener,
            routes::router(Arc::new(Shared::new(
                roster,
                Keys::new(&record),
                self.stop.clone(),
            ))),
        ));
        self.seat.publish(&record).map(|()| record)
    }
}

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of descriptors, until stalled clients have been dropped.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        // `axum::serve` would wait for a request's headers for ever.
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        tokio::spawn(http.serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(router.clone()),
        ));
    }
}
