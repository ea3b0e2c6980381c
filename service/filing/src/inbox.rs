//! A folder that files are filed in, and the way to each part of filing.

use std::path::{Path, PathBuf};

use dz_types::{Cause, Result, name};

use crate::{
    Decisions, Editor, History, Host, Planner, Plans, Quarantine, Residents, Runner, Scanner,
    Undoer, export, legacy, mover, probe::Probe, site::Site,
};

/// A folder that files are filed in. No other dz changes it while this lives.
pub struct Inbox<'a> {
    pub(crate) site: Site<'a>,
}

impl<'a> Inbox<'a> {
    /// Opens `folder` with the journal in the folder `home`, waiting for any other dz that has it.
    /// Renames that a crash left unclear are settled before this returns.
    pub fn open(folder: &Path, home: &Path, host: impl Host + 'a) -> Result<Self> {
        Self::open_with(folder, home, Box::new(host), Probe::default())
    }

    pub(crate) fn open_with(
        folder: &Path,
        home: &Path,
        host: Box<dyn Host + 'a>,
        probe: Probe,
    ) -> Result<Self> {
        let site = Site::open(folder, home, host, probe)?;
        mover::recover(&site)?;
        legacy::import(&site)?;
        Ok(Self { site })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.site.disk.path
    }

    /// Refuses a folder whose loose files are where they belong: a home folder, or a repository's root.
    pub fn check_is_meant_for_filing(&self) -> Result<()> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let what = if home.is_some_and(|home| home.starts_with(self.path())) {
            "your home folder, or one above it"
        } else if name::is_repository(|name| self.path().join(name).exists()) {
            "the root of a repository"
        } else {
            return Ok(());
        };
        Err(Cause::Refused.error(format!(
            "{} is {what}; --force files it all the same",
            self.path().display()
        )))
    }

    /// Lists its loose files.
    pub fn scanner(&self) -> Scanner<'_> {
        Scanner::new(&self.site)
    }

    /// Makes its plans.
    pub fn planner(&self) -> Planner<'_> {
        Planner::new(&self.site)
    }

    /// Its saved plans.
    pub fn plans(&self) -> Plans<'_> {
        Plans::new(&self.site)
    }

    /// Changes the targets in its plans.
    pub fn editor(&self) -> Editor<'_> {
        Editor::new(&self.site)
    }

    /// Carries its plans out.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(&self.site)
    }

    /// Puts its files back.
    pub fn undoer(&self) -> Undoer<'_> {
        Undoer::new(&self.site)
    }

    /// What has been done to it.
    pub fn history(&self) -> History<'_> {
        History::new(&self.site)
    }

    /// What the user made of its moves.
    pub fn decisions(&self) -> Decisions<'_> {
        Decisions::new(&self.site)
    }

    /// What the user has said about its loose files.
    pub fn residents(&self) -> Residents<'_> {
        Residents::new(&self.site)
    }

    /// Its quarantine.
    pub fn quarantine(&self) -> Quarantine<'_> {
        Quarantine::new(&self.site)
    }

    /// Writes `bytes` at `path` in it, or under the next free number. Gives the path used.
    /// The file is never seen there half-written.
    pub fn export(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf> {
        export::write(&self.site.disk, &path.into(), bytes).map(|place| place.path)
    }
}
