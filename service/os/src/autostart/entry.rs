//! What the systems' service files are made from.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

/// How dz is to be started. No text has a control character.
#[derive(Debug)]
pub struct Launch {
    /// The program's absolute path.
    pub program: String,
    /// That of `zee`, if it is installed.
    pub companion: Option<String>,
    /// Whether this is a session with a desktop.
    pub has_desktop: bool,
    /// The folder to watch, or `None` for those of `config.toml`.
    pub folder: Option<String>,
    /// The daemon's environment.
    pub variables: Vec<(String, String)>,
    /// The part of it that may stand in a command line, which anyone can read.
    pub public_variables: Vec<(String, String)>,
}

impl Launch {
    pub(super) fn page_command(&self) -> Vec<String> {
        self.with_settings(
            [self.program.clone(), "ui".into()]
                .into_iter()
                .chain(self.folder.clone()),
        )
    }

    pub(super) fn companion_command(&self) -> Option<Vec<String>> {
        Some(self.with_settings([self.companion.clone()?, "--at-login".into()]))
    }

    fn with_settings(&self, command: impl IntoIterator<Item = String>) -> Vec<String> {
        let settings = self
            .public_variables
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        ["env".into()]
            .into_iter()
            .chain(settings)
            .chain(command)
            .collect()
    }
}

/// A file that starts dz.
#[derive(Debug)]
pub struct Entry {
    /// Where it goes.
    pub path: PathBuf,
    /// Makes its text.
    pub text: fn(&Launch) -> String,
    pub(super) is_program: bool,
}

pub(super) fn run(program: &str, arguments: &[&str]) -> Result<()> {
    let output = Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} said: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
