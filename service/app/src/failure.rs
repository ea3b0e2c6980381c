//! Gives every error of a command its place in the table of causes.

use dz_types::{Cause, Error};

/// What dz did not give a cause came from the system.
pub(crate) fn of(error: &anyhow::Error) -> Error {
    let cause = error.downcast_ref().map_or(Cause::System, Error::cause);
    cause.error(format!("{error:#}"))
}
