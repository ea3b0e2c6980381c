//! From a file to its text, OCR and vectors, stored once for each content.

pub(crate) mod ignore;
mod input;
mod item;
mod passages;
mod recognition;
mod record;
pub(crate) mod sections;
pub(crate) mod source;
mod store;
mod threads;
pub(crate) mod walk;
mod worker;

pub use input::Input;
pub(crate) use item::Item;
pub(crate) use recognition::Turn;
pub(crate) use record::{Clues, Record};
pub(crate) use store::Store;
pub(crate) use threads::work_through;
pub(crate) use worker::Ingest;
