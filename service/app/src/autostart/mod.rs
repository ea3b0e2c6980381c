//! Starts the daemon at login, and gives the page a launcher.

mod linux;
mod macos;

use std::{
    env, fs,
    io::ErrorKind,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{cli::System, daemon::write_private};

/// The settings that a service would otherwise lack, beside those that start with `DZ_`.
const INHERITED: [&str; 7] = [
    "OLLAMA_HOST",
    "HF_ENDPOINT",
    "SENTRY_DSN",
    "AUTH0_DOMAIN",
    "AUTH0_CLIENT_ID",
    "AUTH0_CLIENT_SECRET",
    "AUTH0_APPROVER_USER_ID",
];
/// Of the `DZ_` settings, these are paths, which must not depend on the working folder.
const PATHS: [&str; 5] = [
    "DZ_HOME",
    "DZ_INBOX",
    "DZ_MODELS_DIR",
    "DZ_OCR_MODELS",
    "DZ_GATE_WEIGHTS",
];

const SECRET: [&str; 3] = ["AUTH0_", "NTFY_", "SENTRY_"];

/// How dz is to be started.
pub(crate) struct Launch {
    program: String,
    folder: String,
    variables: Vec<(String, String)>,
}

impl Launch {
    /// This program, on `folder`, with the settings of this shell.
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let plain = |path: &Path| match path.to_str() {
            Some(text) if !text.contains(char::is_control) => Ok(text.to_owned()),
            _ => bail!("{path:?} cannot be written in a service file"),
        };
        let mut variables = Vec::new();
        for (name, value) in env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, PathBuf::from(value))))
        {
            if (name.starts_with("DZ_") || INHERITED.contains(&name.as_str()))
                && !value.as_os_str().is_empty()
            {
                let value = if PATHS.contains(&name.as_str()) {
                    std::path::absolute(value)?
                } else {
                    value
                };
                variables.push((plain(name.as_ref())?, plain(&value)?));
            }
        }
        if cfg!(target_os = "linux") {
            // systemd may have other values than this shell, and then the daemon would keep another journal.
            for (name, folder) in [
                ("XDG_STATE_HOME", dirs::state_dir()),
                ("XDG_CACHE_HOME", dirs::cache_dir()),
            ] {
                variables.extend(
                    folder
                        .as_deref()
                        .map(plain)
                        .transpose()?
                        .map(|folder| (name.into(), folder)),
                );
            }
        }
        variables.sort();
        let folder = folder
            .canonicalize()
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        Ok(Self {
            program: plain(&env::current_exe()?)?,
            folder: plain(&folder)?,
            variables,
        })
    }

    /// The command line that opens the page. Anyone can read a command line, so it has no secrets.
    fn page_command(&self) -> Vec<String> {
        let settings = self
            .variables
            .iter()
            .filter(|(name, _)| !SECRET.iter().any(|part| name.contains(part)))
            .map(|(name, value)| format!("{name}={value}"));
        ["env".into()]
            .into_iter()
            .chain(settings)
            .chain([self.program.clone(), "ui".into()])
            .chain([self.folder.clone()])
            .collect()
    }
}

/// A file that `enable` writes.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) text: fn(&Launch) -> String,
    is_program: bool,
}

impl System {
    pub(crate) const HERE: Self = if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };

    /// The service's own file comes first.
    pub(crate) fn entries(self) -> Result<Vec<Entry>> {
        match self {
            Self::Linux => linux::entries(),
            Self::Macos => macos::entries(),
        }
        .context("there is no home folder")
    }

    /// Writes the files. The inner error says why the daemon could not be started at once.
    pub(crate) fn enable(self, launch: &Launch) -> Result<Result<()>> {
        let entries = self.entries()?;
        for Entry {
            path,
            text,
            is_program,
        } in &entries
        {
            let write = || {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                // The settings may hold secrets.
                write_private(path, &text(launch))?;
                fs::set_permissions(
                    path,
                    fs::Permissions::from_mode(if *is_program { 0o700 } else { 0o600 }),
                )
            };
            write().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(match self {
            Self::Linux => linux::start(&entries[0].path),
            Self::Macos => macos::start(&entries[0].path),
        })
    }

    /// Stops the service if it runs, and removes what `enable` wrote.
    pub(crate) fn disable(self) -> Result<()> {
        let entries = self.entries()?;
        match self {
            Self::Linux => linux::stop(&entries[0].path),
            Self::Macos => macos::stop(),
        }
        for Entry { path, .. } in &entries {
            match fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    bail!("cannot remove {}: {error}", path.display())
                }
                _ => {}
            }
            // The folders of the macOS launcher go too, once they are empty.
            let in_bundle = path
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.to_string_lossy().contains(macos::BUNDLE));
            in_bundle.for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(())
    }
}

fn run(program: &str, arguments: &[&str]) -> Result<()> {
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
