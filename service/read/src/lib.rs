//! Turns files into text, pictures and metadata for Dropzone Zero.
//!
//! A [`Reader`] hands each file's bytes to a worker process that runs [`serve`], so that no file
//! can hang or crash the caller. Formats are told by content, not by extension.

mod budget;
mod child;
mod codes;
mod content;
mod encoding;
mod error;
mod file_type;
mod formats;
mod job;
mod limits;
mod metadata;
mod picture;
mod probe;
mod protocol;
mod reader;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod worker;
mod xml;

pub use codes::codes_in;
pub use content::{Cell, Content, Format, Member, PAGE_BREAK};
pub use error::ReadError;
pub use file_type::{Parsers, format_by_ending, identify};
pub use limits::{END_BYTES, MAX_FILE_BYTES};
pub use metadata::{Invoice, Metadata};
pub use picture::{Detail, Picture, Spot};
pub use reader::Reader;
pub use worker::serve;
