//! Why filing stopped. Trouble with one file is a [`Stay`](crate::Stay) instead.

use std::{io, path::PathBuf};

/// Why filing could not start, or had to stop. No file is ever lost by it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The journal cannot be read or written, and nothing moves without it.
    #[error("cannot use the journal: {0}")]
    Journal(String),
    /// A folder cannot be read or flushed.
    #[error("cannot use {}: {cause}", path.display())]
    Disk {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The rules file cannot be used.
    #[error(".dropzonerules.json: {0}")]
    Rules(String),
    /// The plan is missing, or was altered.
    #[error("{0}")]
    Plan(String),
    /// What was asked for does not exist, or is not allowed.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn disk(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Disk {
            path: path.into(),
            cause,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Journal(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Journal(error.to_string())
    }
}
