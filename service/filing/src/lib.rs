//! The only code that changes a user's folder. It never deletes or overwrites.
//!
//! An [`Inbox`] is a folder with its journal, locked. Its [`Scanner`] lists the loose files, the
//! [`Planner`] turns a [`Proposal`] for each into a guarded [`Plan`], the [`Runner`] carries that out,
//! and the [`Undoer`] takes it back. Both hand their renames to the mover, which takes the same steps
//! for each:
//!
//! ```text
//! hash and judge -> commit the intent -> rename, never replacing -> look -> flush -> commit the outcome
//! ```
//!
//! The last three steps are also the recovery after a crash, so every run exercises it.

mod correction;
mod decision;
mod decisions;
mod destination;
mod disk;
mod editor;
mod export;
mod follow_up;
mod guard;
mod history;
mod host;
mod inbox;
mod journal;
mod layout;
mod legacy;
mod loose;
mod mover;
mod plan;
mod planner;
mod plans;
mod probe;
mod proposal;
mod quarantine;
mod report;
mod residents;
mod rules;
mod run;
mod safe_name;
mod scan;
mod site;
mod sketch;
mod stored;
#[cfg(test)]
mod tests;
mod undo;
mod whereabouts;

pub use correction::{Amendment, Aspect, Correction};
pub use decision::{Decision, Risk, Traits};
pub use decisions::Decisions;
pub use destination::{Destination, Tree};
pub use editor::Editor;
pub use follow_up::{FollowUp, Occasion, Reminder};
pub use history::{Choice, Filed, History};
pub use host::{Host, Notice};
pub use inbox::Inbox;
pub use journal::{Corrections, Standing, check_journal, has_history, trees_filed_into};
pub use layout::{MARKER, OWN_FOLDER};
pub use loose::{Condition, Loose, Party};
pub use plan::{Action, Chooser, Item, Origin, Plan, Verdict, name_id};
pub use planner::{Basis, Planner, Proposed, Refiling};
pub use plans::Plans;
pub use proposal::{Mark, Proposal};
pub use quarantine::{Emptied, Quarantine, Quarantined};
pub use report::{Report, RunSummary, Stay};
pub use residents::{Residents, Sighting};
pub use rules::Rules;
pub use run::Runner;
pub use scan::Scanner;
pub use undo::{Undo, Undoer};
pub use whereabouts::Effort;
