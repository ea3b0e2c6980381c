//! Patterns that are written in the source, and so cannot be invalid.

pub(crate) fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
