//! Screens and scenes show all sorts of text. It changes their kind only if it is plainly paperwork.

use dz_read::Format;

use super::tally::Tally;
use crate::facts::date::has_time;
use crate::reading::Reading;
use dz_types::Kind::{self, Booking, Invoice, Photo, Receipt, Screenshot};

/// The score from wording and layout alone at which text is plainly a receipt, invoice or ticket.
const PLAIN: f32 = 7.5;
/// The scores at which a picture is plainly a screenshot or a photo. A camera alone is not enough.
const SCREEN: f32 = 4.5;
const SCENE: f32 = 6.0;

/// `printed` holds what the wording and the layout said.
pub(super) fn weigh(reading: &Reading, printed: &Tally, tally: &mut Tally) {
    if reading.subject.content.format != Format::Picture || !reading.has_text() {
        return;
    }
    let top = &reading.rows[0];
    let has_clock = top
        .cells()
        .any(|cell| cell.len() <= 8 && has_time(&top.text[cell]));
    if has_clock
        && reading.metadata.camera.is_none()
        && reading.dates.first().is_none_or(|dated| dated.row > 0)
    {
        tally.add(Screenshot, 2.5, "it has a clock at the top");
    }
    if [Receipt, Invoice, Booking]
        .into_iter()
        .any(|kind| printed.score(kind) >= PLAIN)
    {
        return tally.add_each(
            &[(Screenshot, -8.0), (Photo, -4.0)],
            "its text is plainly paperwork",
        );
    }
    if tally.score(Screenshot) >= SCREEN || tally.score(Photo) >= SCENE {
        for kind in Kind::ALL.into_iter().filter(|kind| !kind.is_picture()) {
            let weight = -(2.0 + printed.score(kind).max(0.0) / 2.0);
            tally.add(kind, weight, "a screen or a scene can show any text");
        }
    }
}
