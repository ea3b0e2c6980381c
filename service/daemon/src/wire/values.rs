//! How single values are spelt.

use std::path::Path;

/// JSON cannot hold a name that is not UTF-8.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// To two decimals, rounded down so that a doubtful answer never shows as 0.5.
pub(crate) fn confidence(exact: f32) -> f64 {
    (f64::from(exact) * 100.0 + 1e-4).floor() / 100.0
}
