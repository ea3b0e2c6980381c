//! What the user has put right about files. It holds for all of a user's folders.

use std::path::PathBuf;

use dz_types::Hash;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a correction is about. The journal keeps these names.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Aspect {
    /// The file's kind.
    Kind,
    /// The ISO 4217 code of its total and its tax.
    Currency,
    /// Its own date.
    Date,
    /// What it comes to, as a plain number.
    Total,
    /// The tax within that.
    Tax,
    /// The business that it comes from.
    Vendor,
    /// When it must be paid.
    DueDate,
    /// The seller's number for it.
    DocumentNumber,
    /// Whether it is paid: `true` or `false`.
    Paid,
    /// The hash of the other paper about the same purchase. With none, it stands alone.
    Pair,
    /// Whether the sums leave it out: `true` or `false`.
    LeftOut,
}

/// The user's word on one aspect of one content.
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
    /// What it is about.
    pub aspect: Aspect,
    /// What the user said; empty for "it has none".
    pub value: String,
    /// What the caller knows similar files by.
    pub likeness: String,
}

/// What a correction changed, kept with the move that it caused so that undo can take it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    pub(crate) content: Hash,
    pub(crate) aspect: Aspect,
    pub(crate) value: String,
    /// What an earlier correction said of the same.
    pub(crate) earlier: Option<String>,
}
