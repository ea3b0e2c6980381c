//! Counts, timings and errors: logged when `DZ_LOG` is set, and sent when `SENTRY_DSN` is.
//!
//! What is recorded is private by construction. Every function takes numbers and `&'static str`,
//! so no name, path or text can be passed by mistake, and there is nothing to scrub afterwards.
//! The two exceptions are the name of the command and the name of a model.
//!
//! ```
//! let session = dz_trace::Session::start("tidy", |name| std::env::var(name).ok(), |problem| eprintln!("{problem}"));
//! let mut call = dz_trace::Span::chat("gemma4", false);
//! call.tokens(812, 40);
//! drop(call);
//! dz_trace::count("files.moved", 1);
//! session.end(0);
//! ```

mod batch;
mod collector;
mod envelope;
mod log;
mod panics;
mod session;
mod span;

pub use session::Session;
pub use span::{Span, progress};

use batch::Fault;

/// Adds `number` to the counter `name`.
pub fn count(name: &'static str, number: usize) {
    if number > 0 && session::is_on() {
        tracing::debug!("{name} +{number}");
        batch::record(|batch| batch.count(name, number));
    }
}

/// Reports an error by its class alone, since messages name files.
pub fn error(class: &'static str) {
    tracing::error!(class, "failed");
    batch::record(|batch| batch.add_fault(Fault::Error(class)));
}
