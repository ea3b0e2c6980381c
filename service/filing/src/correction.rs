//! The kinds that the user has put right. They hold for all of a user's folders.

use std::path::PathBuf;

use dz_types::{AnyKind, Hash};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The user's word on what one content is.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    /// Names it. No other correction ever gets it.
    pub id: i64,
    /// When it was made.
    pub at: Timestamp,
    /// The hash of the content.
    pub content: Hash,
    /// What the file was called.
    pub name: PathBuf,
    /// The kind that the user gave it.
    pub kind: AnyKind,
    /// What the caller knows similar files by.
    pub likeness: String,
}

/// What a correction changed, kept with the move that it caused so that undo can take it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    pub(crate) content: Hash,
    pub(crate) kind: AnyKind,
    /// The kind that an earlier correction gave the same content.
    pub(crate) earlier: Option<AnyKind>,
}
