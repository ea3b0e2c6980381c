//! Errors.

use dz_types::Error;
use serde::Serialize;
use utoipa::ToSchema;

/// Why a command or a request could not be carried out.
#[derive(Serialize, ToSchema)]
#[schema(as = Fault)]
pub struct Failure {
    /// A sentence for a person.
    error: String,
    /// A stable word for its class, such as `conflict`.
    code: &'static str,
    /// A stable word for what went wrong, such as `rules`.
    cause: &'static str,
    /// What to do about it.
    hint: &'static str,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let cause = error.cause();
        Self {
            error: error.to_string(),
            code: cause.code().into(),
            cause: cause.into(),
            hint: cause.hint(),
        }
    }
}
