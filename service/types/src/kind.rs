//! The kinds of file.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::{Cause, Error};

/// What a file is. It follows content, not format: a photographed receipt is a receipt.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
    pub const ALL: [Self; Self::VARIANTS.len()] =
        *Self::VARIANTS.first_chunk().expect("its own length");

    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether files of this kind come from a business, and so have a vendor and a number.
    pub fn is_commercial(self) -> bool {
        self.has_total() || matches!(self, Self::Statement | Self::Warranty)
    }

    /// Whether files of this kind state a price.
    pub fn has_total(self) -> bool {
        matches!(self, Self::Receipt | Self::Invoice | Self::Booking)
    }

    /// Whether files of this kind are looked at rather than read.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Photo | Self::Screenshot | Self::Image)
    }

    fn named(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.as_str().eq_ignore_ascii_case(word.trim()))
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let kinds = || Self::ALL.map(Self::as_str).join(", ");
        Self::named(word).ok_or_else(|| {
            Cause::Invalid.error(format!("{word:?} is not a kind; the kinds are {}", kinds()))
        })
    }
}

/// A built-in kind, or one from the user's rules. It is stored and sent as its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum AnyKind {
    /// One that dz knows.
    BuiltIn(Kind),
    /// The user's own, in lower case.
    Own(String),
}

impl AnyKind {
    /// The lower-case name.
    pub fn as_str(&self) -> &str {
        match self {
            Self::BuiltIn(kind) => kind.as_str(),
            Self::Own(name) => name,
        }
    }

    /// The kind, unless it is the user's own.
    pub fn built_in(&self) -> Option<Kind> {
        match self {
            Self::BuiltIn(kind) => Some(*kind),
            Self::Own(_) => None,
        }
    }
}

impl Default for AnyKind {
    fn default() -> Self {
        Kind::Other.into()
    }
}

impl From<Kind> for AnyKind {
    fn from(kind: Kind) -> Self {
        Self::BuiltIn(kind)
    }
}

impl From<&str> for AnyKind {
    fn from(name: &str) -> Self {
        Kind::named(name).map_or_else(|| Self::Own(name.trim().to_lowercase()), Self::BuiltIn)
    }
}

impl From<String> for AnyKind {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<AnyKind> for String {
    fn from(kind: AnyKind) -> Self {
        kind.as_str().into()
    }
}

impl PartialEq<Kind> for AnyKind {
    fn eq(&self, kind: &Kind) -> bool {
        self.built_in() == Some(*kind)
    }
}

impl fmt::Display for AnyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_stored_as_its_name() {
        let kinds = [AnyKind::from(" Receipt "), AnyKind::from("Payslip")];
        assert_eq!(
            kinds,
            [Kind::Receipt.into(), AnyKind::Own("payslip".into())]
        );
        let json = serde_json::to_string(&kinds).unwrap();
        assert_eq!(json, r#"["receipt","payslip"]"#);
        assert_eq!(serde_json::from_str::<[AnyKind; 2]>(&json).unwrap(), kinds);
    }
}
