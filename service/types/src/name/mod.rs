//! What a file's name says, whatever its bytes are.

mod endings;
mod markers;
mod parts;
mod says;

pub use endings::Role;
pub use markers::{Marker, lock_names};
pub use parts::{ending, fold, halves, split};
pub use says::{
    download_target, is_bundle, is_folder_setting, is_hidden, is_managed, is_numbered_copy,
    is_packed, is_partial_download, is_repository, is_safe_to_open, is_temporary, role, usual_kind,
};
