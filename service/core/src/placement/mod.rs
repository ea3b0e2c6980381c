//! Where a file goes, and under what name. The judge proposes, and `dz-filing` does the rest.

mod filer;
mod host;
mod previews;
mod proposal;
mod refiling;

pub use filer::{Filer, Run, Scope};
pub use previews::{Preview, Selection};
pub use refiling::Corrected;
pub(crate) use refiling::locate;
