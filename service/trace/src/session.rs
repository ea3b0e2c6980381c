//! One run of one command, and the thread that sends what it records.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use crate::{
    batch,
    collector::{Collector, Dsn},
    envelope::{self, Run},
    log, panics, span,
};

const SEND_EVERY: Duration = Duration::from_secs(30);
/// Enough for a TLS handshake and a request across an ocean.
const LONGEST_GOODBYE: Duration = Duration::from_millis(700);
/// What Rust exits with after a panic.
const PANICKED: u8 = 101;

static IS_ON: AtomicBool = AtomicBool::new(false);

pub(crate) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// Recording goes on while this lives. A process has one at most.
#[must_use]
pub struct Session {
    start: Instant,
    status: u8,
    sender: Option<Link>,
}

struct Link {
    exit_status: Sender<u8>,
    /// Disconnects when the thread ends: a join with a time limit.
    gone: Receiver<()>,
}

impl Session {
    /// Asks `setting` for `DZ_LOG` and `SENTRY_DSN`. With neither, it starts no thread and keeps nothing.
    ///
    /// `command` is sent, so it must be one of the program's own words. A setting that cannot be
    /// used is explained to `complain`, and then ignored.
    pub fn start(
        command: &str,
        setting: impl Fn(&str) -> Option<String>,
        complain: impl Fn(&str),
    ) -> Self {
        let is_logging = setting("DZ_LOG").is_some_and(|level| {
            log::start(&level)
                .inspect_err(|problem| complain(&format!("There is no log: {problem}.")))
                .unwrap_or(false)
        });
        let sender = setting("SENTRY_DSN").and_then(|dsn| {
            Dsn::parse(&dsn)
                .and_then(|dsn| start_sending(dsn, format!("dz {command}")))
                .inspect_err(|problem| complain(&format!("Nothing is sent to Sentry: {problem}.")))
                .ok()
        });
        IS_ON.store(is_logging || sender.is_some(), Relaxed);
        tracing::info!(command, version = env!("CARGO_PKG_VERSION"), "started");
        Self {
            start: Instant::now(),
            status: PANICKED,
            sender,
        }
    }

    /// Sends what is left, with the exit status. It waits for less than a second.
    pub fn end(mut self, status: u8) {
        self.status = status;
    }
}

/// The work is done here so that a panic, which unwinds past `end`, is sent too.
impl Drop for Session {
    fn drop(&mut self) {
        span::end_tasks();
        tracing::info!(status = self.status, took = ?self.start.elapsed(), "ended");
        if let Some(link) = &self.sender
            && link.exit_status.send(self.status).is_ok()
        {
            let _ = link.gone.recv_timeout(LONGEST_GOODBYE);
        }
    }
}

fn start_sending(dsn: Dsn, name: String) -> Result<Link, &'static str> {
    let (exit_status, ending) = mpsc::channel();
    let (alive, gone) = mpsc::channel();
    let start = SystemTime::now();
    thread::Builder::new()
        .name("sentry".into())
        .spawn(move || {
            let _alive = alive;
            send_until_the_end(dsn, &name, start, &ending);
        })
        .map_err(|_| "no thread can be started")?;
    batch::open();
    panics::report_from_now_on();
    Ok(Link { exit_status, gone })
}

fn send_until_the_end(dsn: Dsn, name: &str, mut start: SystemTime, ending: &Receiver<u8>) {
    let Some(mut collector) = Collector::new(dsn) else {
        return tracing::warn!("no HTTP client can be made for Sentry");
    };
    loop {
        let exit_status = match ending.recv_timeout(SEND_EVERY) {
            Ok(status) => Some(status),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let (batch, end) = (batch::take(), SystemTime::now());
        if exit_status.is_some() || !batch.is_empty() {
            let run = Run {
                name,
                start,
                end,
                exit_status,
            };
            for (category, envelope) in envelope::all(&run, &batch) {
                collector.send(category, envelope);
            }
        }
        if exit_status.is_some() {
            return;
        }
        start = end;
    }
}
