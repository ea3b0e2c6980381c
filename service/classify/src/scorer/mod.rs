//! The one scorer. A [`Ballot`] holds the answers to one question, each with named [`Features`].
//! An answer's score is the sum of its features times their [`Weights`], and scores are log-odds.

mod ballot;
mod features;
mod weights;

pub use ballot::{Ballot, Entry};
pub use features::{Feature, Features};
pub use weights::Weights;
