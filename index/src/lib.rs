//! What dz knows about folders, and how it is searched.
//!
//! An [`Index`] has three parts. The catalogue (SQLite) lists each folder's files, and holds text
//! and vectors by content hash, so that a copy or a rename costs nothing. Each folder's keywords
//! (tantivy) follow the catalogue through a queue. A [`WarmFolder`] is built from the
//! catalogue by processes that live long enough to gain from it. All of it can be rebuilt from the
//! files, so damage is answered with [`Index::reset`].

mod catalogue;
mod contents;
mod encoding;
mod file;
mod files;
mod filter;
mod graph;
mod keywords;
mod passage;
mod rank;
mod search;
mod senders;
mod sketches;
mod store;
mod vectors;
mod warm;
mod why;
mod words;
mod writer;

pub use contents::{Contents, Stored};
pub use file::{Change, File, FileId, Stamp};
pub use files::Files;
pub use filter::{Days, Filter};
pub use keywords::{Keywords, has_only_fillers, without_fillers};
pub use passage::Passage;
pub use rank::{Feature, Features, Meaning};
pub use search::{Answer, Hit, Query, Search};
pub use senders::{Sender, Senders};
pub use store::{Folder, Index};
pub use vectors::{Part, Vectors};
pub use warm::WarmFolder;
pub use writer::Writer;

use dz_types::{Cause, Hash};
use rusqlite::ErrorCode;

/// Why the index cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its files are damaged, or of another version. [`Index::reset`] mends that.
    #[error("the index is damaged ({0})")]
    Damaged(String),
    /// It cannot be read or written.
    #[error("cannot use the index: {0}")]
    Storage(String),
}

type Result<T> = std::result::Result<T, Error>;

impl From<Error> for dz_types::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Damaged(_) => Cause::IndexDamaged.error(error),
            Error::Storage(_) => Cause::Index.error(error),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
        let corrupt = matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        );
        if corrupt
            || matches!(
                error,
                FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..)
            )
        {
            Self::Damaged(error.to_string())
        } else {
            Self::Storage(error.to_string())
        }
    }
}

impl From<tantivy::TantivyError> for Error {
    fn from(error: tantivy::TantivyError) -> Self {
        Self::Storage(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Storage(error.to_string())
    }
}
