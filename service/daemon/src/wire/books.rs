//! The books.

use dz_core::{Grouping, Tie};
use dz_types::Money;
use serde::Serialize;
use utoipa::ToSchema;

use super::values::text;

/// Purchases, with their sums.
#[derive(Serialize, ToSchema)]
pub struct Books {
    rows: Vec<Receipt>,
    /// For each currency, and for each vendor or month if that was asked for.
    sums: Vec<Sum>,
}

/// A receipt, an invoice or a booking with a price.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Receipt {
    date: Option<String>,
    vendor: Option<String>,
    kind: String,
    /// Negative for a refund.
    total: Option<String>,
    currency: Option<String>,
    document_number: Option<String>,
    /// Its path within the folder that was asked about, or else absolute.
    file: String,
    /// `ok`, or `check: ` and what to look at.
    status: String,
    tax: Option<String>,
    due_date: Option<String>,
    paid: Option<bool>,
    /// The total, if it adds to the sums.
    counted: Option<String>,
    /// Whether it is an invoice whose payment is listed too, so that a sum should leave it out.
    has_receipt: bool,
    /// Whether it is an invoice that has yet to be paid.
    owed: bool,
    /// `none`, `leftOut`, `copy`, `paired`, `maybeCopy` or `maybePaired`.
    tie: &'static str,
    /// The id of the other paper of that tie.
    partner: Option<String>,
    /// The keys of the facts that a person should check.
    unsure: Vec<String>,
    /// Whether a review stops at it.
    needs_a_look: bool,
    id: String,
    /// The indexed folder that holds it.
    folder: String,
}

#[derive(Serialize, ToSchema)]
struct Sum {
    /// The vendor, or the month as `2025-03`.
    key: Option<String>,
    currency: String,
    total: String,
    rows: usize,
}

impl Books {
    /// With sums by `grouping`.
    pub fn new(rows: &[dz_core::Receipt], grouping: Option<Grouping>) -> Self {
        let sum = |sum: dz_core::Sum| Sum {
            currency: sum.currency().into(),
            total: sum.total.to_string(),
            rows: sum.rows,
            key: sum.key,
        };
        Self {
            rows: rows.iter().map(Receipt::from).collect(),
            sums: dz_core::Sum::all(rows, grouping)
                .into_iter()
                .map(sum)
                .collect(),
        }
    }
}

impl From<&dz_core::Receipt> for Receipt {
    fn from(row: &dz_core::Receipt) -> Self {
        Self {
            date: row.date.map(|date| date.to_string()),
            vendor: row.vendor.clone(),
            kind: row.kind.to_string(),
            total: row.total.as_ref().map(Money::to_string),
            currency: row
                .total
                .as_ref()
                .and_then(Money::currency)
                .map(String::from),
            document_number: row.document_number.clone(),
            file: text(&row.file),
            status: row.status(),
            tax: row.tax.as_ref().map(Money::to_string),
            due_date: row.due_date.map(|date| date.to_string()),
            paid: row.paid,
            counted: row.counted().map(Money::to_string),
            has_receipt: row.tie == Tie::Paired,
            owed: row.is_owed(),
            tie: row.tie.into(),
            partner: row.partner.as_ref().map(|(id, _)| id.clone()),
            unsure: row.unsure.clone(),
            needs_a_look: row.needs_a_look(),
            id: row.id.clone(),
            folder: text(&row.folder),
        }
    }
}
