//! A file that is ready to go.

use dz_os::Stat;
use dz_types::{Hash, Place};

use crate::journal::{Intent, Method, Purpose};

/// A file that has been hashed and judged, and is ready to go.
#[derive(Clone)]
pub(crate) struct Transfer {
    pub(super) intent: Intent,
    pub(super) stat: Stat,
    /// The file that it is a copy of. That comes back in its place, if both are as they were.
    pub(crate) original: Option<Place>,
}

/// A move's id with its transfer, or with the reason why there will be none.
pub(crate) type Prepared = (i64, Result<Transfer, String>);

impl Transfer {
    pub(crate) fn new(
        move_id: i64,
        purpose: Purpose,
        (source, target): (&Place, &Place),
        (stat, sha256): (Stat, Hash),
    ) -> Self {
        Self {
            intent: Intent {
                token: token(),
                move_id,
                purpose,
                source: source.into(),
                target: target.into(),
                serial: stat.serial,
                sha256: Some(sha256),
                method: Method::Rename,
            },
            stat,
            original: None,
        }
    }
}

/// If one file of a set cannot go, none does. `place` gives where the file at a position is.
pub(crate) fn all_or_none<'a>(set: &mut [Prepared], place: impl Fn(usize) -> &'a Place) {
    if let Some(position) = set.iter().position(|(_, transfer)| transfer.is_err()) {
        for (_, transfer) in set.iter_mut().filter(|(_, transfer)| transfer.is_ok()) {
            *transfer = Err(stays_with(place(position)));
        }
    }
}

pub(super) fn stays_with(other: &Place) -> String {
    format!("it belongs with {other}, which stays")
}

pub(super) fn token() -> String {
    format!("{:032x}", fastrand::u128(..))
}
