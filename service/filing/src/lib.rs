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

mod arrivals;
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
mod mover;
mod names;
mod plan;
mod planner;
mod probe;
mod rules;
mod run;
mod scan;
mod sets;
mod settle;
mod stored_path;
mod targets;
#[cfg(test)]
mod tests;
mod undo;

pub use decisions::{Decision, Risk, Traits};
pub use error::Error;
pub use follow_up::Occasion;
pub use history::{Filed, RunSummary};
pub use inbox::{Inbox, Notice};
pub use journal::Correction;
pub use names::is_partial_download;
pub use plan::{Action, FollowUp, Item, Origin, Plan, Verdict};
pub use planner::Proposal;
pub use rules::Rules;
pub use run::{Failure, Report};
pub use scan::{Condition, Loose};
pub use undo::Undo;

type Result<T> = std::result::Result<T, Error>;

/// dz's own folder inside the user's.
const OWN_FOLDER: &str = ".dropzone";
const QUARANTINE: &str = ".dropzone/quarantine";
