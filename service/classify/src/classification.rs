//! The answer about one file, and the evidence for it.

use std::collections::{BTreeMap, BTreeSet};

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
    /// The tax within the total.
    pub tax: Option<Money>,
    /// Whether the total has been paid.
    pub paid: Option<bool>,
    /// When payment is due.
    pub due_date: Option<Date>,
    /// The invoice, receipt or booking number.
    pub document_number: Option<String>,
    /// For each fact that was chosen from candidates, the probability that it is right.
    pub confidences: BTreeMap<Field, f32>,
    /// The facts that a person should check. A blank is among them if the file seems to hold a value.
    pub unsure: BTreeSet<Field>,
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
    /// Whether nothing about `field` needs checking.
    pub fn is_sure_of(&self, field: Field) -> bool {
        !self.unsure.contains(&field)
    }

    /// Notes that the user has given `field` this `value`, or none, as `source` says.
    pub fn credit_the_user(&mut self, field: Field, value: &str, source: String) {
        self.unsure.remove(&field);
        self.confidences.insert(field, 1.0);
        let candidates = &mut self.evidence.candidates;
        candidates.retain(|it| it.field != field || it.value != value);
        candidates
            .iter_mut()
            .for_each(|it| it.chosen &= it.field != field);
        let first = candidates
            .iter()
            .position(|it| it.field == field)
            .unwrap_or(candidates.len());
        let own = Candidate {
            field,
            value: value.into(),
            label: "yours".into(),
            source,
            score: 0.0,
            probability: 1.0,
            reasons: Vec::new(),
            chosen: true,
        };
        candidates.insert(first, own);
    }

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
    /// What is amiss with the file as a whole.
    pub flags: BTreeSet<Flag>,
    /// The keys of the facts that are the user's word, each with the id of its correction.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub corrected: BTreeMap<&'static str, i64>,
}

/// Something amiss with a file as a whole. It prints as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Flag {
    /// The facts are those of the first.
    #[strum(to_string = "it holds more than one document")]
    SeveralDocuments,
    /// The facts are those of the XML.
    #[strum(to_string = "its XML and its printed page disagree")]
    XmlDisagrees,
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

/// A fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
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
    /// The currency of the total.
    Currency,
    /// [`Classification::tax`].
    Tax,
    /// [`Classification::vendor`].
    Vendor,
    /// [`Classification::document_number`].
    DocumentNumber,
}

impl Field {
    /// Its key in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }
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
    /// Its log-odds against a blank. At 0 or less it is ruled out.
    pub score: f32,
    /// The probability that it is right.
    pub probability: f32,
    /// Its weightiest features, each after what it adds to the score.
    pub reasons: Vec<String>,
    /// Whether it was taken.
    pub chosen: bool,
}
