//! Measures Dropzone Zero on labelled [`Cases`] and [`Queries`], with the engine of a real run.
//!
//! ```no_run
//! use dz_core::{Engine, Settings};
//! use dz_eval::Cases;
//!
//! let engine = Engine::new(Settings::from_env()?, |_| {});
//! let run = Cases::made_up().select("test")?.run(&engine, None)?;
//! println!("{:?}", run.report().category_accuracy);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod field;
mod gate;
mod labels;
mod lines;
mod replies;
mod report;
mod run;
mod search;
mod training;
mod users;

pub use cases::{Case, Cases};
pub use field::Field;
pub use gate::GateScore;
pub use labels::{Labels, Mark};
pub use lines::NewFile;
pub use replies::Replies;
pub use report::{Band, Calibration, Latency, Miss, Report, TagScore, Tally};
pub use run::Run;
pub use search::{Queries, QueryMiss, SearchReport, SearchScore};

/// `part` out of `whole`, unless there is nothing to count.
fn rate(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
