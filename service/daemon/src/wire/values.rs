//! How single values are spelt.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// JSON cannot hold a name that is not UTF-8.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// To two decimals, rounded down so that a doubtful answer never shows as 0.5.
pub(crate) fn confidence(exact: f32) -> f64 {
    (f64::from(exact) * 100.0 + 1e-4).floor() / 100.0
}

/// An amount as a number, or as a person types it.
#[derive(Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Amount {
    /// Such as `12.5`.
    Number(f64),
    /// Such as `"1.234,50 €"`.
    Typed(String),
}

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        match amount {
            // With four decimals, the point is never taken for a separator of thousands.
            Amount::Number(number) => format!("{number:.4}"),
            Amount::Typed(typed) => typed,
        }
    }
}
