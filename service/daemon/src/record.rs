//! `daemon.json`, by which other programs find the daemon.

use std::{
    env,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use dz_os::files::{make_private_folder, write_private};
use dz_types::{Cause, Result};
use reqwest::{Method, blocking::RequestBuilder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

const RECORD: &str = "daemon.json";
const LOCK: &str = "daemon.lock";
/// Names the folder that a request is about.
pub(crate) const FOLDER_HEADER: &str = "x-dz-folder";

/// Where the daemon listens, and what lets a client in.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub(crate) port: u16,
    pub(crate) token: String,
    pub(crate) read_token: String,
    /// Its process.
    pub pid: u32,
    /// The folder that it answered for at its start, where a request named none.
    pub folder: String,
}

impl Record {
    /// A record that a killed daemon left behind is ignored: its port may be another program's now.
    pub fn of_live_daemon() -> Option<Self> {
        let folder = state_folder().ok()?;
        let is_held = matches!(
            File::open(folder.join(LOCK)).ok()?.try_lock_shared(),
            Err(TryLockError::WouldBlock)
        );
        serde_json::from_slice(&fs::read(folder.join(RECORD)).ok().filter(|_| is_held)?).ok()
    }

    /// Whether it watches `folder` now.
    pub fn has(&self, folder: &Path) -> bool {
        let request = self.request(Method::GET, "/state", Some(folder));
        request.and_then(|it| it.send()?.error_for_status()).is_ok()
    }

    /// Whether it waits for a new user to choose folders.
    pub fn is_in_first_run(&self) -> bool {
        let state = self
            .request(Method::GET, "/state", None)
            .and_then(|it| it.send()?.json::<Value>());
        state.is_ok_and(|state| state["firstRun"].is_string())
    }

    /// Its address, with no path.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Sends it a request, and waits for as long as that takes. It fails if it does not have the `folder`.
    pub fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &Value,
        folder: Option<&Path>,
    ) -> reqwest::Result<T> {
        let request = self.request(Method::POST, route, folder)?;
        request.json(body).send()?.error_for_status()?.json()
    }

    fn request(
        &self,
        method: Method,
        route: &str,
        folder: Option<&Path>,
    ) -> reqwest::Result<RequestBuilder> {
        // Loading the system's certificates would take longer than the search.
        let client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_built_in_root_certs(false)
            .timeout(None)
            .build()?;
        let request = client
            .request(method, self.address() + route)
            .bearer_auth(&self.token);
        Ok(folder.into_iter().fold(request, |request, it| {
            request.header(FOLDER_HEADER, folder_id(it))
        }))
    }
}

/// Names `folder` in a request, by whatever path it was reached.
pub fn folder_id(folder: &Path) -> String {
    dz_filing::name_id(&folder.canonicalize().unwrap_or(folder.into()))
}

/// The right to be the state folder's one daemon. Dropping it removes the record.
pub(crate) struct Seat {
    folder: PathBuf,
    _lock: File,
}

impl Seat {
    pub(crate) fn take() -> Result<Self> {
        let folder = state_folder()?;
        let lock = File::create(state_file(LOCK)?).map_err(unwritable(&folder))?;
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
            return Err(Cause::Busy.error(format!(
                "a dz daemon is already running{}",
                first.unwrap_or_default()
            )));
        }
        let seat = Self {
            folder,
            _lock: lock,
        };
        seat.withdraw();
        Ok(seat)
    }

    pub(crate) fn publish(&self, record: &Record) -> Result<()> {
        let json = serde_json::to_string(record).expect("a record is plain data");
        write_private(&self.folder.join(RECORD), &json).map_err(unwritable(&self.folder))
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
pub fn state_folder() -> Result<PathBuf> {
    let named = env::var_os("DZ_HOME")
        .filter(|home| !home.is_empty())
        .map(PathBuf::from);
    named
        .or_else(|| Some(dirs::home_dir()?.join(".dropzone-zero")))
        .ok_or_else(|| Cause::Invalid.error("there is no home folder; set DZ_HOME"))
}

/// The path of `name` beside the record, in a folder that exists.
pub fn state_file(name: &str) -> Result<PathBuf> {
    let folder = state_folder()?;
    make_private_folder(&folder)
        .and_then(|()| std::path::absolute(folder.join(name)))
        .map_err(unwritable(&folder))
}

fn unwritable(folder: &Path) -> impl FnOnce(std::io::Error) -> dz_types::Error {
    move |error| Cause::System.error(format!("cannot write in {}: {error}", folder.display()))
}

/// 256 random bits.
pub(crate) fn secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}
