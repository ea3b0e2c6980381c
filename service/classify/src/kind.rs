//! The kinds of file.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// What a file is. It follows content, not format: a photographed receipt is a receipt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// The record of a payment made.
    Receipt,
    /// A request for payment, or a credit note.
    Invoice,
    /// An account's transactions and balance.
    Statement,
    /// A ticket, boarding pass or reservation.
    Booking,
    /// A camera's picture of a scene.
    Photo,
    /// A capture of a screen.
    Screenshot,
    /// A logo, drawing, diagram or other graphic.
    Image,
    /// Instructions for a product.
    Manual,
    /// A product's guarantee.
    Warranty,
    /// Informal writing: a list, a memo, a message.
    Note,
    /// Any other writing: a contract, letter, report or form.
    Document,
    /// A table of data.
    Spreadsheet,
    /// Slides.
    Presentation,
    /// An event or invitation.
    Calendar,
    /// A program, or its installer.
    Installer,
    /// An empty, partial or leftover file.
    Temp,
    /// Anything else, such as archives, media, code and settings.
    Other,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 17] = [
        Kind::Receipt,
        Kind::Invoice,
        Kind::Statement,
        Kind::Booking,
        Kind::Photo,
        Kind::Screenshot,
        Kind::Image,
        Kind::Manual,
        Kind::Warranty,
        Kind::Note,
        Kind::Document,
        Kind::Spreadsheet,
        Kind::Presentation,
        Kind::Calendar,
        Kind::Installer,
        Kind::Temp,
        Kind::Other,
    ];

    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Receipt => "receipt",
            Kind::Invoice => "invoice",
            Kind::Statement => "statement",
            Kind::Booking => "booking",
            Kind::Photo => "photo",
            Kind::Screenshot => "screenshot",
            Kind::Image => "image",
            Kind::Manual => "manual",
            Kind::Warranty => "warranty",
            Kind::Note => "note",
            Kind::Document => "document",
            Kind::Spreadsheet => "spreadsheet",
            Kind::Presentation => "presentation",
            Kind::Calendar => "calendar",
            Kind::Installer => "installer",
            Kind::Temp => "temp",
            Kind::Other => "other",
        }
    }

    /// Whether files of this kind come from a business, and so have a vendor and a number.
    pub(crate) fn is_commercial(self) -> bool {
        self.has_total() || matches!(self, Kind::Statement | Kind::Warranty)
    }

    pub(crate) fn has_total(self) -> bool {
        matches!(self, Kind::Receipt | Kind::Invoice | Kind::Booking)
    }

    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Kind::Photo | Kind::Screenshot | Kind::Image)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A word that names no [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a kind; the kinds are {kinds}", kinds = Kind::ALL.map(Kind::as_str).join(", "))]
pub struct UnknownKind(String);

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(word: &str) -> Result<Self, UnknownKind> {
        Kind::ALL
            .into_iter()
            .find(|kind| kind.as_str().eq_ignore_ascii_case(word.trim()))
            .ok_or_else(|| UnknownKind(word.to_owned()))
    }
}
