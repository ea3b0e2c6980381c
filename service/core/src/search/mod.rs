//! Keeps each folder's index up to date, and finds files in it.

mod answer;
mod backlog;
mod changes;
mod files;
mod indexer;
mod labels;
mod live;
mod meaning;
mod own_filters;
mod pages;
mod period;
mod query;
mod refresher;
mod searcher;
mod time_words;
mod update;

pub use answer::{Found, Hit};
pub use backlog::Backlog;
pub use files::Files;
pub use indexer::Indexer;
pub use live::{LiveFound, LiveIndex};
pub use own_filters::OwnFilter;
pub use pages::{Page, Row};
pub use period::Period;
pub use query::{Search, Wait};
pub use refresher::{Next, Refresher, Turn};
pub use searcher::{BRIEF_WAIT, Observed, Searcher};
pub use update::Indexed;
pub(crate) use update::{Update, classify_if_free, list_if_free};
