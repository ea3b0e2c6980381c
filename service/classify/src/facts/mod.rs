//! Facts with evidence. Each is found in three steps: find the candidates, label each from its
//! surroundings, and choose. A blank is better than a wrong value.

pub(crate) mod ballot;
mod currency;
pub(crate) mod date;
pub(crate) mod number;
mod sums;
pub(crate) mod total;
pub(crate) mod vendor;
