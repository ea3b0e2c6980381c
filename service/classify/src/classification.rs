//! The answer about one file, and the evidence for it.

use dz_types::{AnyKind, Decider, Kind, Money};
use jiff::civil::Date;
use serde::Serialize;

/// The highest confidence given to an answer that a person should check.
pub(crate) const DOUBTFUL: f32 = 0.45;

/// What a file is and what it says. A fact that the file does not hold is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Classification {
    /// The kind; beside a custom kind, the nearest built-in one, which the facts follow.
    pub category: Kind,
    /// The name of the user's own kind, if one won. The confidence and title then speak for it.
    pub custom_kind: Option<String>,
    /// How sure the kind is, from 0 to 1. Under 0.5, a person should look.
    pub confidence: f32,
    /// The date of purchase, issue, travel, event or capture, as fits the kind.
    pub date: Option<Date>,
    /// A slug to name the file by, without its date.
    pub title: String,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// The total; negative for a refund or credit note.
    pub total: Option<Money>,
    /// When payment is due.
    pub due_date: Option<Date>,
    /// The invoice, receipt or booking number.
    pub document_number: Option<String>,
    /// Who decided the kind.
    pub decider: Decider,
    /// When a warranty ends.
    pub valid_until: Option<Date>,
    /// A model's description of the picture.
    pub description: Option<String>,
    /// What a model read in a picture, where there was no text to check it against.
    pub unverified: Option<Unverified>,
    /// Whether the model gave no valid answer, so that this is the built-in engine's.
    pub invalid_answer: bool,
    /// Why this kind and these facts won.
    pub evidence: Evidence,
}

impl Classification {
    /// The kind that won, the user's own or a built-in one.
    pub fn kind(&self) -> AnyKind {
        self.custom_kind
            .clone()
            .map_or(self.category.into(), AnyKind::Own)
    }
}

/// Facts that a model reported and nothing confirms.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unverified {
    /// The document's date.
    pub date: Option<Date>,
    /// Its total.
    pub total: Option<Money>,
    /// The business that it comes from.
    pub vendor: Option<String>,
}

/// The grounds of a [`Classification`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    /// What spoke for and against the leading kinds, weightiest first.
    pub reasons: Vec<Reason>,
    /// The values that were considered for each fact, best first.
    pub candidates: Vec<Candidate>,
    /// Other findings, as sentences: why a fact is blank, or where the title came from.
    pub notes: Vec<String>,
}

/// One observation that counts for a kind, or against it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reason {
    /// The kind it bears on.
    pub kind: Kind,
    /// What it adds to that kind's score.
    pub weight: f32,
    /// What was observed.
    pub detail: String,
}

/// A fact that is chosen from candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Field {
    /// [`Classification::date`].
    Date,
    /// [`Classification::due_date`].
    DueDate,
    /// [`Classification::valid_until`].
    ValidUntil,
    /// [`Classification::total`].
    Total,
    /// [`Classification::vendor`].
    Vendor,
    /// [`Classification::document_number`].
    DocumentNumber,
}

/// A value that was considered for a fact.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Candidate {
    /// The fact.
    pub field: Field,
    /// The value, as it would be reported.
    pub value: String,
    /// What its surroundings say it is, such as `due` or `subtotal`.
    pub label: String,
    /// The printed row, or the property of the file, that holds it.
    pub source: String,
    /// How well it fits the fact. At 0 or less it is ruled out.
    pub score: f32,
    /// Whether it was taken.
    pub chosen: bool,
}
