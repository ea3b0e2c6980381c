//! Has `dz` start, open and stop the daemon. The code that signs in comes through a pipe, never in a command line.

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

/// How many seconds a daemon that starts at login is given.
const LOGIN_SECONDS: u32 = 15;

/// A way into a running daemon.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Session {
    url: String,
    pub(crate) pid: u32,
    /// Whether it was started for this.
    pub(crate) started: bool,
    pub(crate) first_run: bool,
}

/// Leaves the code out.
impl std::fmt::Debug for Session {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Session({})", self.pid)
    }
}

impl Session {
    /// The address of Zee's own page, and the fragment that signs it in.
    pub(crate) fn page(&self) -> (String, &str) {
        let (origin, fragment) = self.url.split_once("/#").unwrap_or((&self.url, ""));
        (format!("{origin}/zee.html"), fragment)
    }
}

#[derive(Clone)]
pub(crate) struct Dz(PathBuf);

impl Dz {
    /// The one beside this program, or else on the `PATH`.
    pub(crate) fn find() -> Result<Self> {
        let beside = env::current_exe().ok().map(|own| own.with_file_name("dz"));
        let path = env::var_os("PATH").unwrap_or_default();
        let mut places = beside
            .into_iter()
            .chain(env::split_paths(&path).map(|folder| folder.join("dz")));
        places
            .find(|it| it.is_absolute() && it.is_file())
            .map(Self)
            .context("dz is neither beside zee nor on the PATH")
    }

    pub(crate) fn connect(&self) -> Result<Session> {
        Ok(serde_json::from_value(self.ask(&["ui", "--no-open"])?)?)
    }

    pub(crate) fn wait_for_a_daemon(&self) {
        for _ in 0..LOGIN_SECONDS {
            if self
                .ask(&["autostart", "status"])
                .is_ok_and(|status| status["running"] == true)
            {
                return;
            }
            thread::sleep(Duration::from_secs(1));
        }
    }

    /// It does not wait, since a browser may keep what it inherits for as long as it runs.
    pub(crate) fn open_page(&self) {
        let mut command = self.command(&["ui"]);
        // With no browser, `dz` would print an address that signs in.
        thread::spawn(move || command.stdout(Stdio::null()).status());
    }

    pub(crate) fn stop(&self, pid: u32) -> Result<()> {
        self.ask(&["stop", "--pid", &pid.to_string()]).map(drop)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.0);
        command.args(arguments).stdin(Stdio::null());
        command
    }

    fn ask(&self, arguments: &[&str]) -> Result<Value> {
        let output = self
            .command(arguments)
            .arg("--json")
            .output()
            .context("cannot run dz")?;
        match output.status.success() {
            true => Ok(serde_json::from_slice(&output.stdout)?),
            false => Err(anyhow!(
                "{}",
                String::from_utf8_lossy(&output.stderr).trim()
            )),
        }
    }
}
