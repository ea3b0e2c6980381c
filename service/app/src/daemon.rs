//! `daemon.json`, by which other programs find the daemon.

use std::{
    env,
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

const RECORD: &str = "daemon.json";
const LOCK: &str = "daemon.lock";

/// Where the daemon listens, and what lets a client in.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) port: u16,
    pub(crate) token: String,
    pub(crate) read_token: String,
    pub(crate) pid: u32,
    pub(crate) folder: String,
}

impl Record {
    /// A record that a killed daemon left behind is ignored: its port may be another program's now.
    pub(crate) fn of_live_daemon() -> Option<Self> {
        let folder = state_folder().ok()?;
        let is_held = matches!(
            File::open(folder.join(LOCK)).ok()?.try_lock_shared(),
            Err(TryLockError::WouldBlock)
        );
        serde_json::from_slice(&fs::read(folder.join(RECORD)).ok().filter(|_| is_held)?).ok()
    }

    pub(crate) fn has(&self, folder: &Path) -> bool {
        folder
            .canonicalize()
            .is_ok_and(|folder| folder.to_string_lossy() == self.folder)
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub(crate) fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &Value,
    ) -> reqwest::Result<T> {
        // Loading the system's certificates would take longer than the search.
        let client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_built_in_root_certs(false)
            .timeout(None)
            .build()?;
        client
            .post(self.address() + route)
            .bearer_auth(&self.token)
            .json(body)
            .send()?
            .error_for_status()?
            .json()
    }
}

/// The right to be the state folder's one daemon. Dropping it removes the record.
pub(crate) struct Seat {
    folder: PathBuf,
    _lock: File,
}

impl Seat {
    pub(crate) fn take() -> Result<Self> {
        let folder = state_folder()?;
        let lock = File::create(state_file(LOCK)?)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        // A client that looks for a daemon holds the lock for an instant.
        let is_free = (0..10).any(|_| {
            lock.try_lock()
                .inspect_err(|_| thread::sleep(Duration::from_millis(20)))
                .is_ok()
        });
        if !is_free {
            let first = Record::of_live_daemon().map(|first| {
                format!(
                    " (pid {}, on {}, watching {})",
                    first.pid,
                    first.address(),
                    first.folder
                )
            });
            bail!(
                "a dz daemon is already running{}",
                first.unwrap_or_default()
            );
        }
        let seat = Self {
            folder,
            _lock: lock,
        };
        seat.withdraw();
        Ok(seat)
    }

    pub(crate) fn publish(&self, record: &Record) -> io::Result<()> {
        write_private(&self.folder.join(RECORD), &serde_json::to_string(record)?)
    }

    fn withdraw(&self) {
        let _ = fs::remove_file(self.folder.join(RECORD));
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// `DZ_HOME`, else `~/.dropzone-zero`, where clients of the TypeScript version look.
pub(crate) fn state_folder() -> Result<PathBuf> {
    let named = env::var_os("DZ_HOME")
        .filter(|home| !home.is_empty())
        .map(PathBuf::from);
    named
        .or_else(|| Some(dirs::home_dir()?.join(".dropzone-zero")))
        .context("there is no home folder; set DZ_HOME")
}

/// The path of `name` beside the record, in a folder that exists.
pub(crate) fn state_file(name: &str) -> Result<PathBuf> {
    let folder = state_folder()?;
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(std::path::absolute(folder)?.join(name))
}

/// The file has mode 0600 from its first byte, and is never seen half-written.
pub(crate) fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// 256 random bits.
pub(crate) fn secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}
