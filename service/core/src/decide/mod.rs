//! The one answer to "what is this file?". [`Judge::decide`] gives it to every other part.

mod classifier;
mod clues;
mod fixes;
mod guidance;
mod judge;
mod phrases;
mod precedents;
pub(crate) mod replies;
mod senders;
mod typed;

pub use classifier::{Classified, Classifier};
pub(crate) use clues::are_sought;
pub(crate) use fixes::Fixes;
pub(crate) use guidance::{Guidance, kind_in};
pub(crate) use judge::{Effort, Judge};
pub(crate) use typed::checked;
