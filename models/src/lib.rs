//! Pinned, verified model downloads.
//!
//! A [`Model`] names its files by revision, size and SHA-256. A [`Shelf`] is the folder that
//! holds them: it fetches what is missing, and a file is only ever there whole.

mod catalogue;
mod download;
mod shelf;

pub use catalogue::{ALL, EMBEDDER_PICTURES, EMBEDDER_TEXT, Model, OCR, TABPFN};
pub use shelf::Shelf;

use std::{io, path::PathBuf, time::Duration};

/// TabPFN v2 as an ONNX graph without weights; [`TABPFN`] has those. Built with PriorLabs-TabPFN.
pub static TABPFN_GRAPH: &[u8] = include_bytes!("../tabpfn/graph.onnx");

/// Why a model cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server could not be reached, or the transfer broke off.
    #[error("the download failed: {0}")]
    Network(String),
    /// The server answered, but not with the file.
    #[error("the server answered {0}")]
    Refused(u16),
    /// The server gave this status of a passing trouble, and asked for this pause.
    #[error("the server answered {0}")]
    Busy(u16, Duration),
    /// The bytes are not the pinned ones.
    #[error("{0} does not match its pinned checksum")]
    Checksum(&'static str),
    /// A download failed a short while ago, and was not tried again.
    #[error("{0}")]
    FailedRecently(String),
    /// The models folder cannot be used.
    #[error("cannot write {}: {source}", path.display())]
    Disk {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    /// If another try may go better, the least time to wait for it.
    fn patience(&self) -> Option<Duration> {
        match self {
            Self::Network(_) => Some(Duration::ZERO),
            Self::Busy(_, pause) => Some(*pause),
            _ => None,
        }
    }

    fn disk(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Disk {
            path: path.into(),
            source,
        }
    }
}
