//! What dz keeps inside the user's folder.

/// Where dz keeps what belongs to a folder.
pub const OWN_FOLDER: &str = ".dropzone";
pub(crate) const QUARANTINE: &str = ".dropzone/quarantine";
/// Ties a folder to its journal, wherever it is moved.
pub const MARKER: &str = ".dropzone/id";
