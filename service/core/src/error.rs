//! Why a command could not run at all. Trouble with one file is an event, not an error.

use std::{io, path::PathBuf};

use crate::os::access_hint;

/// Why a command could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or a setting makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The folder cannot be listed. It is never taken for empty.
    #[error("cannot read the folder {}: {cause}{}", path.display(), access_hint(cause))]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// An ignore file cannot be used, so nothing that it may protect is touched.
    #[error("cannot use {}: {cause}. Mend or remove it, and try again", path.display())]
    IgnoreFile {
        /// The ignore file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// What was named is not there, or no longer.
    #[error("{0}")]
    Missing(String),
    /// It is not allowed, or not now.
    #[error("{0}")]
    Refused(String),
    /// The process that reads files cannot be started.
    #[error("{0}")]
    Reader(String),
    /// A model that was asked for cannot be used.
    #[error("{0}")]
    Model(String),
    /// Files cannot be filed, or put back.
    #[error(transparent)]
    Filing(dz_filing::Error),
    /// The index cannot be used.
    #[error(transparent)]
    Index(#[from] dz_index::Error),
}

impl Error {
    pub(crate) fn folder(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Folder {
            path: path.into(),
            cause,
        }
    }
}

impl From<dz_ml::ollama::Error> for Error {
    fn from(error: dz_ml::ollama::Error) -> Self {
        Self::Model(error.to_string())
    }
}

impl From<dz_filing::Error> for Error {
    /// An error of the listing has only passed through the filing.
    fn from(error: dz_filing::Error) -> Self {
        match error {
            dz_filing::Error::Disk { path, cause } => cause
                .downcast()
                .unwrap_or_else(|cause| Self::Filing(dz_filing::Error::Disk { path, cause })),
            error => Self::Filing(error),
        }
    }
}
