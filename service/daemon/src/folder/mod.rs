//! One watched folder.

mod answers;
mod arrivals;
mod board;
mod claim;
mod event;
mod happenings;
mod indexer;
mod listening;
mod questions;
mod searching;
mod service;
mod watched;
mod watcher;

pub use board::{Mood, State};
pub(crate) use board::{Worker, fix_for};
pub use event::Event;
pub(crate) use event::Voice;
pub use questions::{Answer, Question};
pub use service::Service;
pub use watched::Watch;
pub(crate) use watched::{SEARCH_ONLY, Watched};
