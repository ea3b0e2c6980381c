//! The fields that are scored, and when two values of one are the same.

use dz_classify::Classification;
use dz_types::{Kind, Money};
use jiff::civil::Date;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::lines::Parsed;

/// Words for a company's legal form, which may end its name.
const LEGAL_SUFFIXES: &[&str] = &[
    "ab",
    "ag",
    "as",
    "berhad",
    "bhd",
    "bv",
    "co",
    "coltd",
    "company",
    "corp",
    "corporation",
    "ek",
    "gmbh",
    "inc",
    "incorporated",
    "kg",
    "lda",
    "limited",
    "llc",
    "llp",
    "ltd",
    "ltda",
    "nv",
    "ohg",
    "oy",
    "plc",
    "plt",
    "pte",
    "pty",
    "pvt",
    "sa",
    "sarl",
    "sas",
    "sb",
    "sdn",
    "sdnbhd",
    "se",
    "sl",
    "snc",
    "spa",
    "srl",
    "ug",
    "vof",
];
/// Legal forms that stand on either side of a name, with no space.
const LEGAL_AFFIXES: &[&str] = &[
    "株式会社",
    "有限会社",
    "(株)",
    "股份有限公司",
    "有限公司",
    "주식회사",
    "(주)",
];

/// A part of an answer that a case can label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Field {
    /// The kind.
    Category,
    /// The document's date.
    Date,
    /// The total.
    Total,
    /// The business that it comes from.
    Vendor,
    /// The total's currency.
    Currency,
    /// When payment is due.
    DueDate,
    /// The invoice, receipt or booking number.
    DocumentNumber,
    /// The tax within the total.
    Tax,
    /// Whether the total has been paid.
    Paid,
    /// When a warranty ends.
    ValidUntil,
}

impl Field {
    /// Every field.
    pub const ALL: [Self; 10] = [
        Self::Category,
        Self::Date,
        Self::Total,
        Self::Vendor,
        Self::Currency,
        Self::DueDate,
        Self::DocumentNumber,
        Self::Tax,
        Self::Paid,
        Self::ValidUntil,
    ];

    /// Its key in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Date => "date",
            Self::Total => "total",
            Self::Vendor => "vendor",
            Self::Currency => "currency",
            Self::DueDate => "dueDate",
            Self::DocumentNumber => "documentNumber",
            Self::Tax => "tax",
            Self::Paid => "paid",
            Self::ValidUntil => "validUntil",
        }
    }

    /// Its value in `answer`.
    pub fn of(self, answer: &Classification) -> Option<String> {
        match self {
            Self::Category => Some(answer.category.to_string()),
            Self::Date => answer.date.map(|date| date.to_string()),
            Self::Total => answer.total.as_ref().map(two_decimals),
            Self::Tax => answer.tax.as_ref().map(two_decimals),
            Self::Paid => answer.paid.map(|paid| paid.to_string()),
            Self::ValidUntil => answer.valid_until.map(|date| date.to_string()),
            Self::Vendor => answer.vendor.clone(),
            Self::Currency => answer.total.as_ref()?.currency().map(String::from),
            Self::DueDate => answer.due_date.map(|date| date.to_string()),
            Self::DocumentNumber => answer.document_number.clone(),
        }
    }

    /// Whether `answer` does not list it as one to check.
    pub fn is_sure_in(self, answer: &Classification) -> bool {
        match self {
            Self::Category => answer.confidence >= 0.5,
            _ => answer.unsure.iter().all(|fact| fact.key() != self.key()),
        }
    }

    /// Checks a label, and spells it as an answer would.
    pub(crate) fn parse(self, label: &str) -> Parsed<String> {
        let malformed =
            |example| format!("`{}` must be like \"{example}\", not {label:?}", self.key());
        match self {
            Self::Category => label
                .parse::<Kind>()
                .map(|kind| kind.to_string())
                .map_err(|error| error.to_string()),
            Self::Date | Self::DueDate | Self::ValidUntil => date(label)
                .map(|date| date.to_string())
                .ok_or_else(|| malformed("2025-03-09")),
            Self::Total | Self::Tax => total(label).ok_or_else(|| malformed("1234.50")),
            Self::Paid => label
                .to_lowercase()
                .parse::<bool>()
                .map(|paid| paid.to_string())
                .map_err(|_| malformed("true")),
            Self::Currency => Ok(label.to_uppercase()),
            Self::Vendor | Self::DocumentNumber => Ok(label.into()),
        }
    }

    /// Whether an answer says what a parsed label says.
    pub(crate) fn agrees(self, label: &str, answer: &str) -> bool {
        match self {
            Self::Vendor => bare_name(label) == bare_name(answer),
            Self::DocumentNumber => words(label).concat() == words(answer).concat(),
            Self::Total | Self::Tax => {
                Money::from_decimal(answer).is_some_and(|answer| label == two_decimals(&answer))
            }
            _ => label == answer,
        }
    }
}

fn two_decimals(money: &Money) -> String {
    format!("{:.2}", money.amount() as f64 / 1e4)
}

fn date(label: &str) -> Option<Date> {
    dz_types::typed_day(label).ok()
}

/// An amount with two decimals. The last separator is the decimal one, unless it groups thousands.
fn total(label: &str) -> Option<String> {
    let compact: String = label
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '\'')
        .collect();
    let (whole, decimals) = match compact.rsplit_once(['.', ',']) {
        Some((whole, decimals)) if decimals.len() != 3 => (whole, decimals),
        _ => (compact.as_str(), "0"),
    };
    let amount: f64 = format!("{}.{decimals}", whole.replace(['.', ','], ""))
        .parse()
        .ok()?;
    amount.is_finite().then(|| format!("{amount:.2}"))
}

fn words(text: &str) -> Vec<String> {
    let text = text
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .replace('ß', "ss");
    // Other marks join, so that "S.A." is one word.
    text.split(|c: char| c.is_whitespace() || c == ',')
        .map(|word| {
            word.chars()
                .filter(|c| c.is_alphanumeric())
                .collect::<String>()
        })
        .filter(|word| !word.is_empty())
        .collect()
}

/// A business's name without letter case, punctuation or legal form.
fn bare_name(name: &str) -> String {
    let name = LEGAL_AFFIXES
        .iter()
        .fold(name.nfkc().collect::<String>(), |name, affix| {
            name.replace(affix, " ")
        });
    let mut words = words(&name);
    while words.len() > 1
        && words
            .pop_if(|word| LEGAL_SUFFIXES.contains(&word.as_str()))
            .is_some()
    {}
    words.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendors_agree_whatever_their_case_punctuation_and_legal_form() {
        for (label, answer) in [
            ("Kestrel & Sons, Ltd.", "KESTREL SONS"),
            ("Weißdorn GmbH & Co. KG", "WEISSDORN"),
            ("Lumen S.A.", "Lumen"),
            ("Lumen Sdn. Bhd.", "Lumen SDN BHD"),
            ("㈜한빛상사", "한빛상사"),
        ] {
            assert!(Field::Vendor.agrees(label, answer), "{label}");
        }
        assert!(!Field::Vendor.agrees("Kestrel Books", "Kestrel"));
        assert!(!Field::Vendor.agrees("Spa", "Inc"));
    }

    #[test]
    fn labels_may_be_spelt_in_other_ways() {
        for label in ["1234.5", "1,234.50", "1.234,50", "1 234,50"] {
            assert_eq!(Field::Total.parse(label).unwrap(), "1234.50");
        }
        assert_eq!(Field::Total.parse("-12,000").unwrap(), "-12000.00");
        for label in [
            "2025/3/19",
            "19.03.2025",
            "3/19/2025",
            "19 Mar 2025",
            "March 19, 2025",
            "2025-03-19T08:00",
        ] {
            assert_eq!(Field::Date.parse(label).unwrap(), "2025-03-19");
        }
        for (field, label) in [
            (Field::Total, "lots"),
            (Field::Total, "."),
            (Field::Date, "03/09/25"),
            (Field::Date, "2025-02-30"),
        ] {
            assert!(field.parse(label).is_err(), "{label}");
        }
    }
}
