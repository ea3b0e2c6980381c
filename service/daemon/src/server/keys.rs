//! What lets a client in.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::record::{Record, secret};

const CODE_LIFE: Duration = Duration::from_secs(10 * 60);

pub(super) struct Keys {
    pub(super) hosts: [String; 2],
    pub(super) token: String,
    pub(super) read_token: String,
    /// It ends with the daemon, since another program may then take the port and be sent it.
    pub(super) page_token: String,
    codes: Mutex<Vec<(String, Instant)>>,
}

impl Keys {
    pub(super) fn new(record: &Record) -> Self {
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", record.port));
        Self {
            hosts,
            token: record.token.clone(),
            read_token: record.read_token.clone(),
            page_token: secret(),
            codes: Mutex::default(),
        }
    }

    pub(super) fn with_codes<T>(&self, work: impl FnOnce(&mut Vec<(String, Instant)>) -> T) -> T {
        let mut codes = self.codes.lock();
        codes.retain(|(_, made)| made.elapsed() < CODE_LIFE);
        work(&mut codes)
    }
}
