//! What came of an intent.

use dz_types::Place;

pub(super) enum Fate {
    Moved,
    MovedAndEdited,
    /// Its copy is on another disk, and the file itself is set aside here, unless it is gone.
    Copied(Option<Place>),
    Stayed,
    /// It stayed for this reason, which will not pass by itself.
    Refused(String),
    /// Someone else acted, so nothing is touched.
    Unknown,
}
