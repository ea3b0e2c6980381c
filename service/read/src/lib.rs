//! Turns files into text, pictures and metadata for Dropzone Zero.

mod content;

pub use content::{Content, Format, Metadata, Picture};
