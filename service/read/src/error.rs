//! Why a file could not be read.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_FILE_BYTES, MAX_MEMORY_BYTES, MAX_PIXELS, MAX_UNPACKED_BYTES};

/// Why a file could not be read. Each message is a clause to print after the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ReadError {
    /// It opens only with a password.
    #[error("it is locked with a password")]
    Locked,
    /// It starts like a known format, and does not go on like one.
    #[error("it is damaged or cut short")]
    Damaged,
    /// It is sound, and of a variety that no decoder here knows.
    #[error("it is saved in a way that dz cannot decode")]
    Unsupported,
    /// It is longer than [`MAX_FILE_BYTES`].
    #[error("it is too large: the limit is {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// It is a picture with too many pixels.
    #[error("it is too large: the limit is {} megapixels", MAX_PIXELS / 1_000_000)]
    TooManyPixels,
    /// Its compressed parts are too large once unpacked.
    #[error("it is too large unpacked: the limit is {} MB", MAX_UNPACKED_BYTES >> 20)]
    UnpacksTooLarge,
    /// The worker did not answer within this time.
    #[error("reading it timed out after {} s", .0.as_secs_f32())]
    TimedOut(Duration),
    /// The worker died, or answered with nonsense.
    #[error("the reader crashed on it, or needed more than {} GB of memory", MAX_MEMORY_BYTES >> 30)]
    Crashed,
    /// There was no worker to give the file to, for this reason.
    #[error("the reader could not be started: {0}")]
    NotStarted(String),
}

impl ReadError {
    /// Whether the file was tried at all, so that the failure is worth remembering.
    pub fn is_about_the_file(&self) -> bool {
        !matches!(self, Self::NotStarted(_))
    }

    /// Whether a busy machine, or a worker that was killed from outside, would fail like this too.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::Crashed)
    }
}

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

/// For `map_err`: a parser's own wording means nothing to the file's owner.
pub(crate) fn damaged<E>(_: E) -> ReadError {
    ReadError::Damaged
}
