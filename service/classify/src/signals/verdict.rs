//! The kind that won, and how sure it can be.

use super::format;
use crate::{Reason, classification::DOUBTFUL, reading::Reading};
use dz_types::Kind;

/// Fewer rows of scraps than this can come from a sign or a pattern.
const STRAY_ROWS: usize = 3;

/// The kind that won.
pub(crate) struct Verdict {
    pub(crate) kind: Kind,
    /// The user's own kind, if one fits better.
    pub(crate) custom: Option<String>,
    pub(crate) confidence: f32,
    pub(crate) reasons: Vec<Reason>,
}

/// The highest confidence that what could be read allows.
pub(super) fn ceiling(reading: &Reading, kind: Kind, has_other_grounds: bool) -> f32 {
    if (reading.has_text() || has_other_grounds) && !is_unread(reading, kind) {
        0.99
    } else {
        DOUBTFUL
    }
}

/// Whether print that could not be read leaves a `kind` in doubt. OCR takes leaves and brickwork
/// for print too, so a picture's kind stands unless figures were found between the unread words.
pub(crate) fn is_unread(reading: &Reading, kind: Kind) -> bool {
    let stands = match kind {
        Kind::Screenshot if format::settles(reading, kind) => true,
        Kind::Photo | Kind::Screenshot | Kind::Image => reading.scraps < STRAY_ROWS,
        _ => format::settles(reading, kind),
    };
    reading.is_illegible && !stands
}

/// Whether the file's format alone makes it a `kind`, whatever a model thinks.
pub(crate) fn is_settled(reading: &Reading, kind: Kind) -> bool {
    !kind.is_picture() && format::settles(reading, kind)
}
