//! All that dz does differently on each system. No other crate names a system call, a mode or a signal.

pub mod autostart;
pub mod desktop;
mod dir;
pub mod files;
mod identity;
pub mod process;
mod stat;
pub mod stored_path;
mod system;
mod writers;

pub use dir::{Dir, Open, is_absent, is_refused_link, lacks_safe_rename};
pub use identity::{Birth, Identity, Mount, Serial};
pub use stat::{FileType, Stat, changed_ago};
pub use writers::Writers;
