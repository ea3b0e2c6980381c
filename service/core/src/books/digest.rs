//! What the books need to know of a paper. The index keeps it, so that a list opens no file.

use std::sync::LazyLock;

use dz_classify::{Classification, Field, Flag, squeezed};
use dz_types::{Hash, Kind, Money};
use jiff::civil::Date;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::sheet;
use crate::ingest::Item;

const MOST_REFERENCES: usize = 40;

/// Beside the date, vendor, total and number, which the index has anyway.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub(super) kind: Kind,
    pub(super) title: String,
    pub(super) tax: Option<String>,
    pub(super) due_date: Option<Date>,
    pub(super) paid: Option<bool>,
    /// Whether that is the user's word.
    pub(super) is_ticked: bool,
    /// What a person should check: facts by their keys, and then clauses.
    pub(super) unsure: Vec<String>,
    pub(super) flags: Vec<String>,
    /// The same for two papers whose letters and digits are the same.
    pub(super) print: String,
    /// The first time of day in it.
    pub(super) time: Option<String>,
    /// The codes in it that could be another paper's number, as their letters and digits.
    pub(super) references: Vec<String>,
    /// Those that it calls an invoice.
    pub(super) invoices: Vec<String>,
}

/// Whether a file with this `answer` belongs in the books.
pub(crate) fn is_purchase(answer: &Classification) -> bool {
    let has_price = answer
        .total
        .as_ref()
        .is_some_and(|total| total.amount() != 0);
    match answer.category {
        Kind::Receipt | Kind::Invoice => true,
        Kind::Booking => has_price,
        // A user who gives a total means it to count.
        _ => has_price && answer.evidence.corrected.contains_key(Field::Total.key()),
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is sound")
}

impl Digest {
    pub(crate) fn of(item: &Item, answer: &Classification) -> Option<Self> {
        const CODE: &str = r"[A-Za-z0-9]+(?:[-/_][A-Za-z0-9]+)*";
        static TIME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?-u:\b)(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?"));
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(CODE));
        static INVOICE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(&format!(
                r"(?i:invoice|rechnung|factur[ae]|fattura|factuur|fatura)(?i:s?-?\s*(?:number|nummer|numéro|número|no|nr|n°|nº|id|ref))?[ \t.:#]*({CODE})"
            ))
        });
        let text = item.subject().1.first_text();
        if !is_purchase(answer) || sheet::is_our_own(&text) {
            return None;
        }
        let is_code =
            |code: &String| code.len() >= 3 && code.contains(|c: char| c.is_ascii_digit());
        let codes = |found: &mut dyn Iterator<Item = &str>| {
            let mut codes = Vec::new();
            for code in found.map(squeezed).filter(is_code) {
                codes.extend(
                    (codes.len() < MOST_REFERENCES && !codes.contains(&code)).then_some(code),
                );
            }
            codes
        };
        let is_open = |field, is_blank: bool| {
            !answer.is_sure_of(field)
                || is_blank && !answer.evidence.corrected.contains_key(field.key())
        };
        let unsure = [
            ("kind", answer.confidence < 0.5),
            ("date", is_open(Field::Date, answer.date.is_none())),
            ("vendor", is_open(Field::Vendor, answer.vendor.is_none())),
            ("total", is_open(Field::Total, answer.total.is_none())),
            (
                "currency",
                is_open(
                    Field::Currency,
                    answer
                        .total
                        .as_ref()
                        .is_some_and(|it| it.currency().is_none()),
                ),
            ),
        ];
        Some(Self {
            kind: if answer.category.has_total() {
                answer.category
            } else {
                Kind::Receipt
            },
            title: answer.title.clone(),
            tax: answer.tax.as_ref().map(Money::to_string),
            due_date: answer.due_date,
            paid: answer.paid,
            is_ticked: answer.evidence.corrected.contains_key("paid"),
            unsure: unsure
                .into_iter()
                .filter(|(_, applies)| *applies)
                .map(|(key, _)| key.into())
                .collect(),
            flags: answer.evidence.flags.iter().map(Flag::to_string).collect(),
            print: Some(squeezed(&text))
                .filter(|it| !it.is_empty())
                .map_or(String::new(), |it| {
                    format!("{:.16}", Hash::of(it).to_string())
                }),
            time: TIME.find(&text).map(|time| time.as_str().into()),
            references: codes(&mut REFERENCE.find_iter(&text).map(|it| it.as_str())),
            invoices: codes(
                &mut INVOICE
                    .captures_iter(&text)
                    .filter_map(|it| Some(it.get(1)?.as_str())),
            ),
        })
    }

    pub(crate) fn stored(&self) -> String {
        serde_json::to_string(self).expect("a digest is plain data")
    }
}
