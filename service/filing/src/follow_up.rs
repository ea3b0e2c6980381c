//! Calendar reminders for dates that a filed document names.

use std::path::PathBuf;

use dz_types::{Hash, Place, name};
use icalendar::{Alarm, Calendar, Component, Event, EventLike, Property};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

pub(crate) const FOLDER: &str = "Calendar/Follow-ups";

/// What a follow-up is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Occasion {
    /// An invoice is due.
    Due,
    /// A booked trip, stay or event begins.
    Booking,
    /// A warranty ends.
    WarrantyEnd,
}

impl Occasion {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Due => "Payment due",
            Self::Booking => "Booking",
            Self::WarrantyEnd => "Warranty ends",
        }
    }

    fn notice_days(self) -> i64 {
        if self == Self::WarrantyEnd { 30 } else { 1 }
    }
}

/// A calendar file about a date that is still ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FollowUp {
    /// Where it is written.
    #[serde(with = "crate::stored")]
    pub target: Place,
    /// What happens on that date.
    pub occasion: Occasion,
    /// The date.
    pub date: Date,
    pub(crate) subject: String,
}

/// A follow-up that has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reminder {
    /// Its calendar file.
    pub file: PathBuf,
    /// What the calendar shows.
    pub title: String,
    /// What happens, and when. An imported one does not say.
    pub about: Option<(Occasion, Date)>,
    /// The content that it was made for.
    pub document: Option<Hash>,
}

impl Reminder {
    pub(crate) fn new(file: PathBuf, planned: Option<FollowUp>, document: Option<Hash>) -> Self {
        Self {
            title: planned
                .as_ref()
                .map_or_else(|| name::split(&file).0, FollowUp::title),
            about: planned.map(|it| (it.occasion, it.date)),
            file,
            document,
        }
    }
}

impl FollowUp {
    fn title(&self) -> String {
        format!("{}: {}", self.occasion.words(), self.subject)
    }

    /// An all-day event with a reminder. Its id comes from the document's hash, so that importing
    /// it twice gives one event.
    pub(crate) fn calendar(&self, document: &Place, sha256: Hash, made: Timestamp) -> String {
        let plain = |text: String| text.replace(char::is_control, " ");
        let day = |key, date: Date| {
            Property::new(key, date.strftime("%Y%m%d").to_string())
                .add_parameter("VALUE", "DATE")
                .done()
        };
        let summary = plain(self.title());
        let stamp = made.strftime("%Y%m%dT%H%M%SZ").to_string();
        let mut alarm = Alarm::display(
            &summary,
            -chrono::Duration::days(self.occasion.notice_days()),
        );
        alarm
            .add_property("TRIGGER", format!("-P{}D", self.occasion.notice_days()))
            .uid(&format!("{sha256}-alarm"))
            .add_property("DTSTAMP", &stamp);
        let event = Event::new()
            .uid(&format!("{sha256}@dropzone-zero"))
            .add_property("DTSTAMP", &stamp)
            .append_property(day("DTSTART", self.date))
            .append_property(day("DTEND", self.date.tomorrow().unwrap_or(self.date)))
            .summary(&summary)
            .description(&plain(format!("Filed as {document}")))
            .alarm(alarm)
            .done();
        Calendar::from_iter([event]).to_string()
    }
}
