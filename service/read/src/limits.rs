//! How much one file may cost.

use std::time::Duration;

/// The largest file that is parsed. For a larger one, use [`identify`](crate::identify).
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How much of each end of a film or a recording is needed for its tags.
pub const END_BYTES: u64 = 8 << 20;

pub(crate) const MAX_UNPACKED_BYTES: u64 = 512 << 20;
pub(crate) const MAX_MEMORY_BYTES: u64 = 2 << 30;
pub(crate) const MAX_TEXT_BYTES: usize = 2 << 20;
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The text of a file and all its members.
pub(crate) const MAX_ALL_TEXT_BYTES: usize = 8 << 20;
/// The members that are opened in one file, at all depths.
pub(crate) const MAX_MEMBERS: usize = 200;
/// A member of a member is at depth 2.
pub(crate) const MAX_DEPTH: usize = 4;

/// The largest picture that is decoded.
pub(crate) const MAX_PIXELS: u64 = 100_000_000;

/// The largest picture that is returned: an A4 page at 200 dpi just fits.
pub(crate) const MAX_RETURNED_PIXELS: u64 = 4_000_000;

/// The largest scale at which a picture may be returned. It bounds the area and leaves the sides
/// nearly free, so that a long till roll keeps its width.
pub(crate) fn largest_scale(width: f64, height: f64) -> f64 {
    const LONGEST_SIDE: f64 = 30_000.0;
    let by_area = (MAX_RETURNED_PIXELS as f64 / (width * height)).sqrt();
    by_area.min(LONGEST_SIDE / width.max(height))
}
