//! Starts the daemon and Zee at login, and gives the page a launcher.

mod entry;
mod linux;
mod macos;

use std::{fs, io::ErrorKind, os::unix::fs::PermissionsExt, path::PathBuf};

use anyhow::{Context, Result, bail};
use strum::{EnumString, VariantNames};

use crate::{files::write_private, system::IS_MAC};
pub use entry::{Entry, Launch};

/// A system whose service files dz can write.
#[derive(Clone, Copy, Debug, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum System {
    /// With systemd.
    Linux,
    /// With launchd.
    Macos,
}

impl System {
    /// The one that dz is running on.
    pub const HERE: Self = if IS_MAC { Self::Macos } else { Self::Linux };

    /// The variables that say where a user's state and cache are, with their values in this process.
    /// A service may be given other values, and would then keep another journal.
    pub fn folder_variables(self) -> Vec<(&'static str, PathBuf)> {
        let folders = [
            ("XDG_STATE_HOME", dirs::state_dir()),
            ("XDG_CACHE_HOME", dirs::cache_dir()),
        ];
        let folders = folders.into_iter().filter(|_| matches!(self, Self::Linux));
        folders
            .filter_map(|(name, folder)| Some((name, folder?)))
            .collect()
    }

    /// The files that `enable` writes. The service's own comes first.
    pub fn entries(self) -> Result<Vec<Entry>> {
        match self {
            Self::Linux => linux::entries(),
            Self::Macos => macos::entries(),
        }
        .context("there is no home folder")
    }

    /// Writes the files. The inner error says why the daemon could not be started at once.
    pub fn enable(self, launch: &Launch) -> Result<Result<()>> {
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
            Self::Linux => linux::start(&entries[0].path, launch),
            Self::Macos => macos::start(&entries[0].path),
        })
    }

    /// Stops the service if it runs, and removes what `enable` wrote.
    pub fn disable(self) -> Result<()> {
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
