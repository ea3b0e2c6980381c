//! The only code that changes a user's folder. It never deletes or overwrites.
//!
//! An [`Inbox`] is a folder with its journal, locked. [`Inbox::scan`] lists its loose files,
//! [`Inbox::plan`] turns a [`Proposal`] for each into a guarded [`Plan`], [`Inbox::run`] carries
//! that out, and [`Inbox::undo`] takes it back. Every rename follows the same steps:
//!
//! ```text
//! hash and judge -> commit the intent -> rename, never replacing -> look -> flush -> commit the outcome
//! ```
//!
//! The last three steps are also the recovery after a crash, so every run exercises it.

mod approvals;
mod decisions;
mod disk;
mod duplicates;
mod error;
mod export;
mod follow_up;
mod guard;
mod history;
mod inbox;
mod journal;
mod legacy;
mod markers;
mod mover;
mod names;
mod naming;
mod neighbours;
mod plan;
mod planner;
mod probe;
mod proposal;
mod quarantine;
mod report;
mod residents;
mod returns;
mod role;
mod rules;
mod run;
mod scan;
mod sets;
mod settle;
mod sketch;
mod stored_path;
mod targets;
#[cfg(test)]
mod tests;
mod undo;
mod whereabouts;

pub use decisions::{Decision, Risk, Traits};
pub use error::Error;
pub use follow_up::Occasion;
pub use history::{Filed, RunSummary};
pub use inbox::{Host, Inbox, Notice};
pub use journal::{Amendment, Correction, check_journal};
pub use markers::download_target;
pub use names::{is_partial_download, is_temporary};
pub use neighbours::Party;
pub use plan::{Action, FollowUp, Item, Origin, Plan, Verdict, name_id};
pub use planner::{Basis, Proposed};
pub use proposal::{Mark, Proposal};
pub use quarantine::{Emptied, Quarantine, Quarantined};
pub use report::{Report, Stay};
pub use residents::{Residents, Sighting, Standing};
pub use rules::Rules;
pub use scan::{Condition, Loose};
pub use undo::Undo;
pub use whereabouts::Effort;

type Result<T> = std::result::Result<T, Error>;

/// dz's own folder inside the user's.
const OWN_FOLDER: &str = ".dropzone";
const QUARANTINE: &str = ".dropzone/quarantine";
