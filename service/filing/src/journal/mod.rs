//! The record of plans, runs and moves. Unlike the index it cannot be rebuilt, so every commit is
//! durable and its format is versioned.

mod columns;
mod corrections;
mod db;
mod decisions;
mod edits;
mod folders;
mod hashes;
mod imports;
mod intents;
mod moves;
mod plans;
mod residents;
mod runs;

use std::path::Path;

use dz_os::Identity;
use dz_types::Result;

use crate::probe::Probe;
pub use corrections::Corrections;
use db::Db;
#[cfg(test)]
pub(crate) use db::FILE;
pub use db::check_journal;
pub(crate) use edits::Edit;
pub use folders::has_history;
pub(crate) use hashes::Hashes;
pub(crate) use imports::{ImportedMove, ImportedRun};
pub(crate) use intents::{Intent, Method, Outcome, Purpose};
pub use moves::trees_filed_into;
pub(crate) use moves::{Finding, Move};
pub(crate) use residents::Resident;
pub use residents::Standing;
pub(crate) use runs::{Run, State};

/// The journal's tables, as they concern one folder.
pub(crate) struct Journal(Db);

impl Journal {
    pub(crate) fn open(home: &Path, probe: Probe) -> Result<Self> {
        Db::open(home, probe).map(Self)
    }

    /// Makes it the journal of the folder at `path`. See [`folders::FolderTable::identify`].
    pub(crate) fn identify(
        &mut self,
        path: &Path,
        birth: &Identity,
        marker: Option<&str>,
        still_at: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        self.0.folder = self
            .folders()
            .identify(path, birth.as_str(), marker, still_at)?;
        Ok(())
    }

    pub(crate) fn folders(&self) -> folders::FolderTable<'_> {
        folders::FolderTable { db: &self.0 }
    }

    pub(crate) fn plans(&self) -> plans::PlanTable<'_> {
        plans::PlanTable { db: &self.0 }
    }

    pub(crate) fn edits(&self) -> edits::EditTable<'_> {
        edits::EditTable { db: &self.0 }
    }

    pub(crate) fn runs(&self) -> runs::RunTable<'_> {
        runs::RunTable { db: &self.0 }
    }

    /// Makes many small queries cheaper. `work` must not write.
    pub(crate) fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.0.read(work)
    }

    pub(crate) fn moves(&self) -> moves::MoveTable<'_> {
        moves::MoveTable { db: &self.0 }
    }

    pub(crate) fn intents(&self) -> intents::IntentTable<'_> {
        intents::IntentTable { db: &self.0 }
    }

    pub(crate) fn imports(&self) -> imports::ImportTable<'_> {
        imports::ImportTable { db: &self.0 }
    }

    pub(crate) fn decisions(&self) -> decisions::DecisionTable<'_> {
        decisions::DecisionTable { db: &self.0 }
    }

    pub(crate) fn residents(&self) -> residents::ResidentTable<'_> {
        residents::ResidentTable { db: &self.0 }
    }

    pub(crate) fn corrections(&self) -> corrections::CorrectionTable<'_> {
        corrections::CorrectionTable { db: &self.0 }
    }

    pub(crate) fn hashes(&self) -> hashes::HashTable<'_> {
        hashes::HashTable { db: &self.0 }
    }
}
