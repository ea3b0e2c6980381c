//! The words that all parts of dz share. Nothing here touches a disk.

mod day;
mod decider;
mod error;
mod hash;
mod kind;
mod money;
pub mod name;
mod place;

pub use day::typed_day;
pub use decider::Decider;
pub use error::{Cause, Code, Error, Result};
pub use hash::Hash;
pub use kind::{AnyKind, Kind};
pub use money::{Money, currency_code};
pub use place::{Place, Root};

/// `number` of `noun`, as in "1 file" and "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
