//! The JSON that the command line, the HTTP API and MCP share.

mod files;
mod filing;
mod quarantine;
mod search;
mod state;

pub(crate) use {files::*, filing::*, quarantine::*, search::*, state::*};

use std::path::Path;

/// JSON cannot hold a name that is not UTF-8.
pub(crate) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The word that a unit variant is in JSON.
pub(crate) fn word(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|value| value.as_str().map(String::from))
        .unwrap_or_default()
}

/// To two decimals, rounded down so that a doubtful answer never shows as 0.5.
pub(crate) fn confidence(exact: f32) -> f64 {
    (f64::from(exact) * 100.0 + 1e-4).floor() / 100.0
}
