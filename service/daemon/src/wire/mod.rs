//! The JSON that the command line, the HTTP API and MCP share.

mod books;
mod failure;
mod files;
mod filing;
mod folders;
mod quarantine;
mod search;
mod state;
mod values;

pub use books::Books;
pub use failure::Failure;
pub use files::{Classified, opening};
pub use filing::{Corrections, Done, Plan, Recent};
pub(crate) use filing::{Rest, Stay};
pub use folders::Folders;
pub use quarantine::{Emptied, Quarantine};
pub(crate) use search::Page;
pub use search::{Found, Hit, OwnFilter, Search};
pub(crate) use state::State;
pub use values::{Amount, text};
