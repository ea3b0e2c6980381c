//! What every front end of Dropzone Zero shares, one folder for each job.
//!
//! ```text
//! file -> ingest -> decide -+-> search
//!                           +-> books
//!                           '-> placement -> plan -> guard, gate -> journal -> move
//! ```
//!
//! An [`Engine`] is made from [`Settings`], and leads to each part. The parts return values, and tell of
//! progress and trouble through [`Event`]s; none prints.
//!
//! ```no_run
//! use dz_core::{Engine, Search, Settings};
//!
//! let engine = Engine::new(Settings::from_env()?, |event| eprintln!("{event:?}"));
//! let found = engine.searcher().find(&Search::new("photo of a receipt"), &["demo/inbox".into()])?;
//! println!("{}", found.hits[0].path.display());
//! # Ok::<(), dz_types::Error>(())
//! ```

mod books;
mod config;
mod context;
mod decide;
mod doctor;
mod engine;
mod event;
mod gate;
mod ingest;
mod models;
mod placement;
mod ridge;
mod search;
mod settings;
mod stages;
#[cfg(test)]
mod tests;
mod timing;

pub use books::{Books, Grouping, Receipt, Rows, Sum, Tie, bundle, csv};
pub use config::{Config, ConfigFile, VARIABLES, Watching, expanded};
pub use decide::{Classified, Classifier};
pub use doctor::{Check, Health};
pub use dz_classify::Classification;
pub use engine::Engine;
pub use event::{Event, Task};
pub use gate::{Gate, GateEngine, ReviewGate};
pub use ingest::Input;
pub use models::{Downloads, Gemma, ModelStatus, Models};
pub use placement::{
    Corrected, Filer, Misplaced, Preview, Run, Scope, Selection, TreeState, Trial,
};
pub use search::{
    BRIEF_WAIT, Backlog, Files, Found, Hit, Indexed, Indexer, LiveFound, LiveIndex, Next, Observed,
    OwnFilter, Page, Period, Refresher, Row, Search, Searcher, Turn, Wait,
};
pub use settings::Settings;
pub use timing::Timing;
