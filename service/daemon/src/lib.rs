//! Watches any number of folders over one set of models, files what arrives, and answers over HTTP.
//!
//! ```text
//!               .-> watcher: waits for stillness, plans, moves or asks       one of each
//! file events --+                                                            for a folder
//!               '-> indexer: lists, reads, commits keywords  <->  queue: runs the models, for all folders
//! ```
//!
//! Events only wake a thread, which then looks at the folder, so a lost event loses no file.
//! No lock is held for long: other dz commands work beside a daemon.

mod daemon;
mod folder;
mod queue;
mod record;
mod roster;
mod server;
mod signal;
pub mod wire;

pub use daemon::Daemon;
pub use folder::{Answer, Event, Mood, Question, Service, State, Watch};
pub use record::{Record, folder_id, state_file, state_folder};
pub use roster::{Choice, Roster};
pub use server::Server;
