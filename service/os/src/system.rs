//! Which system dz was built for.

/// A constant rather than `cfg`, so that both ways are compiled everywhere.
pub(crate) const IS_MAC: bool = cfg!(target_os = "macos");
