//! Screens and scenes show all sorts of text. It changes their kind only if it is plainly paperwork.

use dz_read::Format;
use dz_types::Kind::{self, Booking, Invoice, Photo, Receipt, Screenshot};

use super::wording::{HEADED, WORDED};
use super::{format, observations::Observations};
use crate::facts::date::has_time;
use crate::reading::Reading;
use crate::text::lexicon::AmountRole;

/// How many full headings, strong phrases or totals make text plainly paperwork.
const PLAIN: f32 = 3.0;

/// `looks_like` is the kind whose description lies nearest to the picture.
pub(super) fn observe(reading: &Reading, looks_like: Option<Kind>, seen: &mut Observations) {
    if reading.subject.content.format != Format::Picture || !reading.has_text() {
        return;
    }
    let top = &reading.rows[0];
    let has_clock = top
        .cells()
        .any(|cell| cell.len() <= 8 && has_time(&top.text[cell]))
        && reading.metadata.camera.is_none()
        && reading.dates.first().is_none_or(|dated| dated.row > 0);
    let has = |role: fn(AmountRole) -> bool| {
        f32::from(
            reading
                .amounts
                .iter()
                .any(|it| it.role.is_some_and(role) && !it.bare),
        )
    };
    let money = has(AmountRole::is_total)
        + has(|role| matches!(role, AmountRole::Paid | AmountRole::Cash | AmountRole::Tax));
    let is_paperwork = [Receipt, Invoice, Booking]
        .into_iter()
        .any(|kind| 2.0 * seen.value(kind, HEADED) + seen.value(kind, WORDED) + money >= PLAIN);
    let is_backdrop = has_clock
        || format::settles(reading, Screenshot)
        || matches!(looks_like, Some(Photo | Screenshot));
    seen.general.note_each([
        (has_clock, "it has a clock at the top"),
        (is_paperwork, "its text is plainly paperwork"),
        (
            is_backdrop && !is_paperwork,
            "a screen or a scene can show any text",
        ),
    ]);
    for kind in Kind::ALL
        .into_iter()
        .filter(|_| is_backdrop && !is_paperwork)
    {
        let wording = 2.0 * seen.value(kind, HEADED) + seen.value(kind, WORDED);
        seen.of(kind)
            .measure("its words are only on a screen or in a scene", wording);
    }
}
