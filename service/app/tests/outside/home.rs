//! A fresh user for each test, and the processes that a test starts.

use std::{
    env,
    ffi::OsStr,
    fs,
    io::Write,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use reqwest::blocking::Client;
use tempfile::TempDir;

/// Is in everything private: every path, name, text and secret that a test makes up.
pub(crate) const MARKER: &str = "zqxmark";
/// A loopback port that nothing listens on.
pub(crate) const NOWHERE: &str = "127.0.0.1:1";
const PATIENCE: Duration = Duration::from_secs(90);

pub(crate) struct Home {
    root: TempDir,
    variables: Vec<(String, String)>,
}

impl Home {
    pub(crate) fn with_models() -> Self {
        let home = Self {
            root: TempDir::with_prefix(MARKER).unwrap(),
            variables: Vec::new(),
        };
        fs::create_dir(home.inbox()).unwrap();
        home
    }

    pub(crate) fn new() -> Self {
        Self::with_models()
            .set("DZ_EMBED_MODEL", "off")
            .set("DZ_OCR", "off")
            .set("DZ_REVIEW_GATE", "off")
    }

    pub(crate) fn set(mut self, name: &str, value: impl Into<String>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn inbox(&self) -> PathBuf {
        self.path("inbox")
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.inbox().join(name), bytes).unwrap();
    }

    pub(crate) fn copy_demo_file(&self, name: &str, new_name: &str) {
        let demo = concat!(env!("CARGO_MANIFEST_DIR"), "/../../demo/inbox/");
        self.write(new_name, fs::read(format!("{demo}{name}")).unwrap());
    }

    /// Writes a file that the guard holds, and gives its name.
    pub(crate) fn write_installer(&self, number: usize) -> String {
        let name = format!("{MARKER}-setup-{number}.exe");
        self.write(&name, format!("MZ\0\0{MARKER} {number}"));
        name
    }

    /// Writes a note that the guard holds, since it can be run.
    pub(crate) fn write_executable(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.inbox().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.inbox().join(name).exists()
    }

    /// `program` in this home, with none of the developer's own links to the outside.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let prefixes = ["AUTH0_", "SENTRY_", "DZ_NTFY_", "DZ_LOG", "NTFY_"];
            if (prefixes.iter()).any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
            .current_dir(self.inbox())
            .stdin(Stdio::null())
            .env("DZ_HOME", self.path("state"))
            .env("DZ_INBOX", self.inbox())
            .envs([("DZ_DAEMON_PORT", "0"), ("DZ_NOTIFY", "off")])
            .envs([("DZ_MODEL", "builtin"), ("DZ_EMBED_MODEL", "builtin")])
            .env("OLLAMA_HOST", NOWHERE)
            .envs(["USER", "LOGNAME", "HOSTNAME"].map(|name| (name, MARKER)))
            .envs(self.variables.iter().cloned());
        command
    }

    /// Runs dz, asserts its exit status, and gives what it printed.
    #[track_caller]
    pub(crate) fn dz(&self, arguments: &[&str], status: i32) -> String {
        let mut command = self.command(env!("CARGO_BIN_EXE_dz"));
        printed(command.args(arguments).output().unwrap(), status)
    }
}

#[track_caller]
pub(crate) fn printed(output: Output, status: i32) -> String {
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

/// Ends with the test, however that ends.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    /// Starts a server, and waits until `address` answers.
    pub(crate) fn serve(command: &mut Command, address: &str) -> Self {
        let quiet = command.stdout(Stdio::null()).stderr(Stdio::null());
        let process = Self(quiet.spawn().unwrap());
        until(|| http().get(address).send().is_ok());
        process
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

pub(crate) fn http() -> Client {
    let client = Client::builder().no_proxy().tls_built_in_root_certs(false);
    client.build().unwrap()
}

#[track_caller]
pub(crate) fn until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(100));
    }
}

/// A file in the folder that `.ci/outside-servers` filled.
pub(crate) fn installed(name: &str) -> Option<PathBuf> {
    needed("DZ_TEST_OUTSIDE").map(|folder| PathBuf::from(folder).join(name))
}

/// The value of a variable that a test needs. Without it the test is skipped, but never in CI.
pub(crate) fn needed(variable: &str) -> Option<String> {
    let value = env::var(variable).ok();
    if value.is_none() {
        assert!(env::var_os("CI").is_none(), "{variable} must be set in CI");
        let test = thread::current().name().unwrap_or_default().to_owned();
        // Written directly, since the test harness hides what the print macros write.
        let _ = writeln!(std::io::stderr(), "skipped {test}: {variable} is not set");
    }
    value
}
