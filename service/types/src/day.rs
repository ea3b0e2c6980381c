//! A day as a person types it.

use jiff::civil::Date;

use crate::{Cause, Result};

/// A date in any usual spelling, unless it can be read in two ways.
pub fn typed_day(typed: &str) -> Result<Date> {
    const PATTERNS: [&str; 7] = [
        "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y",
    ];
    let (typed, spaced) = (
        typed.trim(),
        typed.trim().replace(['-', '/', '.', ','], " "),
    );
    let mut readings = (PATTERNS.into_iter())
        .filter_map(|pattern| Date::strptime(pattern, &spaced).ok())
        .chain(typed.parse().ok())
        // A year of two digits could stand anywhere.
        .filter(|date| date.year() >= 1000);
    let refuse = |why: String| Cause::Invalid.error(format!("the date {typed:?} {why}"));
    let first = readings
        .next()
        .ok_or_else(|| refuse("is no day of the calendar; write one such as 2025-03-09".into()))?;
    match readings.find(|other| *other != first) {
        Some(other) => Err(refuse(format!(
            "may be {first} or {other}; write it as one of those"
        ))),
        None => Ok(first),
    }
}
