//! The dates that a file's metadata and name give, where no print can beat them.

use dz_read::Format;
use dz_types::Kind;
use jiff::{
    ToSpan,
    civil::{Date, date},
};

use crate::reading::Reading;

/// The year in which cameras began to stamp their pictures.
const FIRST_DIGITAL_YEAR: i16 = 1990;
/// Some Android phones give every picture this day.
const FIXED_DAY: Date = date(2002, 12, 8);

/// The date of a `kind`, and where it stands.
pub(super) fn find(reading: &Reading, kind: Kind) -> Option<(Date, &'static str)> {
    let stated = reading
        .metadata
        .date
        .map(|date| (date, "the file's metadata"));
    let named = reading
        .name
        .date
        .filter(|date| *date <= reading.latest)
        .map(|date| (date, "the file's name"));
    match (reading.subject.content.format, kind) {
        (Format::Picture, Kind::Photo | Kind::Screenshot) => stated
            .filter(|(date, _)| *date <= reading.latest && !is_unset(*date, named.map(|it| it.0)))
            .or(named),
        // The day on which paper was photographed or mailed need not be the paper's date.
        (Format::Picture, _) => None,
        (Format::Mail, _) if kind.is_commercial() || kind == Kind::Manual => None,
        _ => stated,
    }
    .or(named.filter(|_| {
        matches!(kind, Kind::Photo | Kind::Screenshot)
            || !reading.has_text() && (kind == Kind::Note || reading.name.says(kind))
    }))
}

/// Whether `taken` comes from a clock that was never set. Such a clock counts on from a New Year's Day.
fn is_unset(taken: Date, named: Option<Date>) -> bool {
    let is_epoch =
        taken.month() == 1 && taken.day() == 1 && matches!(taken.year(), 1970 | 1980 | 2000 | 2001);
    let is_long_before_name = named.is_some_and(|named| taken.saturating_add(1.year()) < named);
    is_epoch
        || taken == FIXED_DAY
        || is_long_before_name && (taken.month() == 1 || taken.year() < FIRST_DIGITAL_YEAR)
}
