//! Learns where files go in a tree of the user's, and under what names, from what is in it.
//!
//! ```text
//! survey -> examples, on shelves -> ranking -> the shelf -> its folder for the date -> its pattern of names
//! ```
//!
//! Nothing is trained ahead. Each newcomer is compared with the examples, so a file that the user
//! has just moved counts at once.

mod example;
mod learnt;
mod lessons;
mod likeness;
mod names;
mod periods;
mod ranking;
mod shelf;
mod stems;
mod survey;
mod trial;

pub(super) use example::Example;
pub(crate) use example::PrintCache;
pub(super) use learnt::Learnt;
pub(super) use lessons::Lessons;
pub use survey::TreeState;
pub(crate) use survey::check_is_the_users;
pub(super) use survey::{Survey, is_managed};
pub(crate) use trial::try_out;
pub use trial::{Misplaced, Trial};
