//! Turns files into text, pictures and metadata for Dropzone Zero.
//!
//! A [`Reader`] hands each file's bytes to a worker process that runs [`serve`], so that no file
//! can hang or crash the caller. Formats are told by content, not by extension.

mod content;
mod error;
mod formats;
mod limits;
mod protocol;
mod reader;
mod sniff;
#[cfg(test)]
mod tests;
mod text;
mod worker;
mod xml;

pub use content::{Content, Format, Invoice, Metadata, Picture, Want};
pub use error::ReadError;
pub use limits::MAX_FILE_BYTES;
pub use reader::Reader;
pub use sniff::identify;
pub use worker::serve;

/// Raised whenever the same bytes would read differently, so that stored results can be renewed.
pub const VERSION: u32 = 1;
