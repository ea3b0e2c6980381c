//! A made-up past, in which the user kept moving screenshots back.

use dz_filing::{Decision, Traits};
use jiff::{SignedDuration, Timestamp};

/// A kind, an extension, a file type, a size in kB and a folder depth.
type Sort = (&'static str, &'static str, &'static str, u64, usize);
const SCREENSHOT: Sort = ("screenshot", "png", "picture", 40, 2);
const KEPT: [Sort; 5] = [
    ("receipt", "jpg", "picture", 90, 3),
    ("invoice", "pdf", "pdf", 20, 3),
    ("photo", "jpg", "picture", 120, 2),
    ("document", "docx", "wordprocessor", 10, 1),
    ("note", "md", "markdown", 1, 1),
];

/// Thirty decisions, a day apart and oldest first. Four of the five screenshots were moved back.
pub fn history() -> Vec<Decision> {
    let now = Timestamp::now();
    let rounds = [true, true, false, true, true].into_iter();
    let moves = rounds.flat_map(|rejected| {
        KEPT.map(|sort| (sort, false))
            .into_iter()
            .chain([(SCREENSHOT, rejected)])
    });
    let decision =
        |(((kind, extension, file_type, kilobytes, depth), rejected), day): ((Sort, bool), u8)| {
            let mut traits = Traits::default();
            (traits.category, traits.extension, traits.file_type) =
                (Some(kind.into()), extension.into(), Some(file_type.into()));
            (traits.decider, traits.confidence) = (Some(Default::default()), Some(0.95));
            (traits.bytes, traits.depth, traits.is_dated) =
                (kilobytes * (1000 + u64::from(day) * 30), depth, true);
            Decision::new(
                traits,
                now - SignedDuration::from_hours(24 * (30 - i64::from(day))),
                rejected,
            )
        };
    moves.zip(0..).map(decision).collect()
}
