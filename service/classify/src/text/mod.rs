//! What rows and names print: phrases, dates, amounts and businesses. Nothing here chooses a fact.

pub(crate) mod amounts;
pub(crate) mod business;
pub(crate) mod column;
pub(crate) mod dates;
pub(crate) mod figure;
pub(crate) mod lexicon;
pub(crate) mod name;
mod order;
pub(crate) mod pattern;
pub(crate) mod region;
pub(crate) mod repair;
pub(crate) mod row;
pub(crate) mod signs;
pub(crate) mod spelling;
