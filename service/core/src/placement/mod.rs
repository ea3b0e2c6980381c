//! Where a file goes, and under what name. The judge proposes, and `dz-filing` does the rest.

mod bills;
mod filer;
mod host;
mod placer;
mod previews;
mod proposal;
mod refiling;
mod tree;

pub use filer::{Filer, Run, Scope};
pub use previews::{Preview, Selection};
pub use refiling::Corrected;
pub(crate) use refiling::locate;
pub use tree::{Misplaced, TreeState, Trial};
pub(crate) use tree::{PrintCache, check_is_the_users, try_out};
