//! The rows that an accountant gets, and their CSV.

use std::path::PathBuf;

use dz_types::{Kind, Money};
use jiff::civil::Date;

pub(super) const COLUMNS: [&str; 8] = [
    "date",
    "vendor",
    "kind",
    "total",
    "currency",
    "document_number",
    "file",
    "status",
];

/// A receipt or an invoice. What the file does not say is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Receipt {
    /// The day of purchase or issue.
    pub date: Option<Date>,
    /// The seller.
    pub vendor: Option<String>,
    /// `receipt` or `invoice`.
    pub kind: Kind,
    /// The total; negative for a refund.
    pub total: Option<Money>,
    /// The seller's number for it.
    pub document_number: Option<String>,
    /// Its path within the folder.
    pub file: PathBuf,
    /// `ok`, or `check: ` and what to look at.
    pub status: String,
    /// Whether it is an invoice whose payment is listed too, so that a sum should leave it out.
    pub has_receipt: bool,
    /// The file's id in the index.
    pub id: String,
}

impl Receipt {
    /// `receipts` as CSV. No cell can be taken for a formula.
    pub fn csv(receipts: &[Self]) -> Vec<u8> {
        let text = |cell: Option<&str>| inert(cell.unwrap_or_default());
        let rows = receipts.iter().map(|receipt| {
            [
                receipt
                    .date
                    .map(|date| date.to_string())
                    .unwrap_or_default(),
                text(receipt.vendor.as_deref()),
                receipt.kind.to_string(),
                receipt
                    .total
                    .as_ref()
                    .map(Money::to_string)
                    .unwrap_or_default(),
                text(receipt.total.as_ref().and_then(Money::currency)),
                text(receipt.document_number.as_deref()),
                text(Some(&receipt.file.to_string_lossy())),
                text(Some(&receipt.status)),
            ]
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = [COLUMNS.map(String::from)]
            .into_iter()
            .chain(rows)
            .try_for_each(|row| writer.write_record(row));
        written
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .expect("memory takes every row")
    }
}

/// `text` with an apostrophe wherever a spreadsheet could start a formula. Some split at `;` too.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = text
        .split(';')
        .map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" }));
    parts.collect::<Vec<_>>().join(";")
}
