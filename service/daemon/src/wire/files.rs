//! What a file is.

use dz_types::Money;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::values::{confidence, text};

/// What a file is. A fact that it does not hold is null.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Classified {
    file: String,
    category: String,
    confidence: f64,
    date: Option<String>,
    title: String,
    vendor: Option<String>,
    /// With the decimals of its currency, such as `1234.50` or `1200`.
    total: Option<String>,
    currency: Option<String>,
    /// The tax within the total.
    tax: Option<String>,
    /// Whether the total has been paid, where the file shows it.
    paid: Option<bool>,
    due_date: Option<String>,
    document_number: Option<String>,
    /// The keys of the facts that a person should check.
    unsure: Vec<&'static str>,
    /// `builtin`, `rule`, `correction`, or the name of a model.
    engine: String,
    /// A model's description of the picture.
    description: Option<String>,
    /// What a model read in a picture, where no text confirms it.
    unverified: Value,
    /// Why the file could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl From<&dz_core::Classified> for Classified {
    fn from(classified: &dz_core::Classified) -> Self {
        let answer = classified.classification.clone();
        Self {
            file: text(&classified.file),
            category: answer.kind().into(),
            confidence: confidence(answer.confidence),
            date: answer.date.map(|date| date.to_string()),
            title: answer.title,
            vendor: answer.vendor,
            total: answer.total.as_ref().map(Money::to_string),
            currency: answer
                .total
                .as_ref()
                .and_then(Money::currency)
                .map(String::from),
            tax: answer.tax.as_ref().map(Money::to_string),
            paid: answer.paid,
            unsure: answer.unsure.iter().map(|fact| fact.key()).collect(),
            due_date: answer.due_date.map(|date| date.to_string()),
            document_number: answer.document_number,
            engine: answer.decider.into(),
            description: answer.description,
            unverified: json!(answer.unverified),
            error: classified.error.clone(),
        }
    }
}

/// The start of a file's text.
pub fn opening(text: &str) -> String {
    const CHARACTERS: usize = 4000;
    text.chars()
        .take(CHARACTERS)
        .map(|c| if c == '\x0c' { '\n' } else { c })
        .collect()
}
