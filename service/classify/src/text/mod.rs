//! What rows and names print: phrases, dates and amounts. Nothing here chooses a fact.

pub(crate) mod amounts;
pub(crate) mod dates;
pub(crate) mod lexicon;
pub(crate) mod name;
mod order;
pub(crate) mod pattern;
pub(crate) mod repair;
pub(crate) mod row;
pub(crate) mod signs;
pub(crate) mod spelling;
