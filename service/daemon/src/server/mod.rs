//! The HTTP API and the page, on loopback. Requests are parsed here; the service does the work,
//! on other threads.

mod access;
mod app;
mod control;
mod fault;
mod files;
mod filing;
mod keys;
mod page;
mod quarantine;
mod routes;

use std::{
    env, io,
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

use crate::{
    Service,
    record::{Record, Seat, secret},
    wire,
};
use app::{App, PATIENCE};
use keys::Keys;

const DEFAULT_PORT: u16 = 47623;

/// The state folder's one server. Dropping it removes `daemon.json`.
pub struct Server {
    seat: Seat,
    listener: TcpListener,
}

impl Server {
    /// Takes its port, unless a daemon is running already.
    pub fn bind() -> Result<Self> {
        let seat = Seat::take()?;
        let port = match env::var("DZ_DAEMON_PORT").unwrap_or_default().trim() {
            "" => DEFAULT_PORT,
            port => port.parse().map_err(|_| {
                Cause::Invalid.error(format!(
                    "DZ_DAEMON_PORT must be a port number, not {port:?}"
                ))
            })?,
        };
        let taken = |error| {
            Cause::System.error(format!("cannot listen on port {port} (DZ_DAEMON_PORT names another; 0 picks a free one): {error}"))
        };
        Ok(Self {
            seat,
            listener: TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(taken)?,
        })
    }

    /// Answers for `service` on the runtime that it is called in, and writes `daemon.json`.
    pub fn serve(&self, service: Service) -> Result<Record> {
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
            folder: wire::text(service.folder()),
        };
        tokio::spawn(accept(
            listener,
            routes::router(Arc::new(App::new(service, Keys::new(&record)))),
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
