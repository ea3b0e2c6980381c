//! A fresh folder and state folder for each test.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsStr,
    fs,
    io::Write,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Command, Output},
    time::SystemTime,
};

use serde_json::Value;
use tempfile::TempDir;

/// A loopback port that nothing listens on.
pub(crate) const NOWHERE: &str = "127.0.0.1:1";
const NOBODY: u32 = 65534;

/// A till receipt, which differs with each `number`.
pub(crate) fn receipt(number: usize) -> String {
    format!(
        "Juniper Market\n2026-10-11 14:02\nReceipt no. {}\nTotal  €4.20\nCash  €5.00\nChange  €0.80",
        1000 + number
    )
}
pub(crate) const FILED_RECEIPT: &str =
    "Finance/Receipts/2026-10/2026-10-11-juniper-market-receipt.txt";

pub(crate) struct Sandbox {
    root: TempDir,
    program: PathBuf,
    user: Option<u32>,
    variables: Vec<(String, String)>,
}

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    /// With the real built-in models.
    pub(crate) fn with_models() -> Self {
        let sandbox = Self {
            root: TempDir::new().unwrap(),
            program: env!("CARGO_BIN_EXE_dz").into(),
            user: None,
            variables: Vec::new(),
        };
        fs::create_dir(sandbox.inbox()).unwrap();
        sandbox
            .set("DZ_MODEL", "builtin")
            .set("DZ_EMBED_MODEL", "builtin")
            .set("DZ_NOTIFY", "off")
            .set("DZ_DAEMON_PORT", "0")
    }

    /// With no models, for tests that are not about them.
    pub(crate) fn new() -> Self {
        Self::with_models()
            .set("DZ_EMBED_MODEL", "off")
            .set("DZ_OCR", "off")
    }

    /// The same, with a watcher that takes a file almost at once.
    pub(crate) fn quick() -> Self {
        Self::new().set("DZ_STILL_SECONDS", "0.2")
    }

    /// Runs dz as a user whom permissions bind, which root is not.
    pub(crate) fn unprivileged(mut self) -> Self {
        if fs::metadata(self.root.path()).unwrap().uid() == 0 {
            // Another process makes the copy: a descriptor that this one had open for writing
            // could leak into a child of another test, and keep the program from starting.
            assert!(
                Command::new("cp")
                    .arg(&self.program)
                    .arg(self.path("dz"))
                    .status()
                    .unwrap()
                    .success()
            );
            (self.program, self.user) = (self.path("dz"), Some(NOBODY));
            for folder in [self.path(""), self.inbox()] {
                std::os::unix::fs::chown(folder, self.user, self.user).unwrap();
            }
        }
        self
    }

    pub(crate) fn set(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables
            .push((name.into(), value.as_ref().to_str().unwrap().into()));
        self
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn inbox(&self) -> PathBuf {
        self.path("inbox")
    }

    /// Writes a file in the inbox.
    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.inbox().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.inbox().join(name).symlink_metadata().is_ok()
    }

    /// The listing of the inbox.
    pub(crate) fn tree(&self) -> Listing {
        listing(&self.inbox())
    }

    /// The JSON of a command that succeeds.
    #[track_caller]
    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        self.dz(&[arguments, &["--json"]].concat())
            .assert(0, "")
            .json()
    }

    /// The item about `name` in a new plan.
    #[track_caller]
    pub(crate) fn planned(&self, name: &str) -> Value {
        let plan = self.json(&["preview"]);
        plan["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["name"] == name)
            .unwrap()
            .clone()
    }

    pub(crate) fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.inbox().join(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(self.inbox());
        command
            .env("DZ_HOME", self.path("home"))
            .env("DZ_INBOX", self.inbox())
            .env("XDG_DATA_HOME", self.path("data"))
            .env("OLLAMA_HOST", NOWHERE);
        command.envs(self.variables.iter().cloned());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub(crate) fn dz(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The paths that `dz find` gives, best first.
    #[track_caller]
    pub(crate) fn find(&self, arguments: &[&str]) -> Vec<String> {
        let run = self.dz(&[&["find", "--json"], arguments].concat());
        let paths = run.strings("hits", "path");
        assert_eq!(run.status, i32::from(paths.is_empty()), "{}", run.stderr);
        paths
    }
}

type Listing = BTreeMap<PathBuf, Option<(Vec<u8>, u32, SystemTime)>>;

/// Everything below `root` but dz's own folder: each path with its bytes, mode and time.
pub(crate) fn listing(root: &Path) -> Listing {
    let (mut tree, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| !path.ends_with(".dropzone"))
        {
            let metadata = path.symlink_metadata().unwrap();
            folders.extend(metadata.is_dir().then(|| path.clone()));
            let file = metadata.is_file().then(|| {
                (
                    fs::read(&path).unwrap(),
                    metadata.mode(),
                    metadata.modified().unwrap(),
                )
            });
            tree.insert(path.strip_prefix(root).unwrap().into(), file);
        }
    }
    tree
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error}\nstdout: {}\nstderr: {}", self.stdout, self.stderr),
        }
    }

    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One key of each object in a list of the JSON output.
    #[track_caller]
    pub(crate) fn strings(&self, list: &str, key: &str) -> Vec<String> {
        self.json()[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item[key].as_str().unwrap().into())
            .collect()
    }

    /// Asserts the exit status, and that stderr holds `words`.
    #[track_caller]
    pub(crate) fn assert(&self, status: i32, words: &str) -> &Self {
        assert!(
            self.status == status && self.stderr.contains(words),
            "exit {}, stderr: {}",
            self.status,
            self.stderr
        );
        self
    }
}

/// The value of a variable that a test needs. Without it the test is skipped, but never in CI.
pub(crate) fn needed(variable: &str) -> Option<String> {
    let value = env::var(variable).ok();
    if value.is_none() {
        skip(&format!("{variable} is not set"));
    }
    value
}

/// Says that the test cannot run, which in CI is a failure.
pub(crate) fn skip(cause: &str) {
    assert!(env::var_os("CI").is_none(), "in CI, {cause}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Written directly, since the test harness hides what the print macros write.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {cause}");
}
