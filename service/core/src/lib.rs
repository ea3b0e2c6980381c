//! The pipeline that every front end of Dropzone Zero shares.
//!
//! An [`Engine`] is made from [`Settings`], and indexes, finds, classifies and files. It returns values,
//! and tells of progress and trouble through [`Event`]s; it never prints.
//!
//! ```no_run
//! use dz_core::{Engine, Search, Settings};
//!
//! let engine = Engine::new(Settings::from_env()?, |event| eprintln!("{event:?}"));
//! let found = engine.find(&Search::new("photo of a receipt"), "demo/inbox".as_ref())?;
//! println!("{}", found.hits[0].path.display());
//! # Ok::<(), dz_core::Error>(())
//! ```

mod changes;
mod classify;
mod corrections;
mod doctor;
mod embedder;
mod engine;
mod error;
mod filing;
mod find;
mod gate;
mod guidance;
mod host;
mod ignore;
mod indexing;
mod input;
mod item;
mod judging;
mod labels;
mod models;
mod os;
mod passages;
mod period;
mod pipeline;
mod precedents;
mod proposal;
mod receipts;
mod recognition;
mod record;
mod service;
mod settings;
mod slot;
mod source;
mod stage;
mod time_words;
mod timing;
mod update;
mod walk;
mod workers;

pub use classify::Classified;
pub use corrections::Corrected;
pub use doctor::{Check, Health};
pub use dz_classify::{Classification, Kind};
pub use engine::{Engine, Event, Task};
pub use error::Error;
pub use filing::{Preview, Selection};
pub use find::{Found, Hit, Search, Wait};
pub use gate::{Gate, GateEngine};
pub use indexing::Indexed;
pub use input::Input;
pub use models::ModelStatus;
pub use period::Period;
pub use receipts::Receipt;
pub use service::{Answer, Mood, Question, SEARCH_ONLY, Service, State, Watch};
pub use settings::Settings;
pub use timing::Timing;

type Result<T> = std::result::Result<T, Error>;
