//! Adds up the books. Currencies are never mixed.

use std::{cmp::Reverse, collections::BTreeMap};

use dz_classify::VendorKey;
use dz_types::Money;

use super::Receipt;

/// What sums are taken by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Grouping {
    /// The seller, however its name is spelt.
    Vendor,
    /// The month of a paper's own date.
    Month,
}

/// What some rows of one currency come to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sum {
    /// Their vendor, or their month as `2025-03`. `None` if they have none, or are all rows.
    pub key: Option<String>,
    /// Their sum.
    pub total: Money,
    /// Their number.
    pub rows: usize,
}

impl Sum {
    /// By currency, and then by month or from the largest vendor down.
    pub fn all(rows: &[Receipt], grouping: Option<Grouping>) -> Vec<Self> {
        let mut sums = BTreeMap::<_, Self>::new();
        for (row, total) in rows.iter().filter_map(|row| Some((row, row.counted()?))) {
            let key = match grouping {
                Some(Grouping::Vendor) => row.vendor.clone(),
                Some(Grouping::Month) => row.date.map(|date| date.strftime("%Y-%m").to_string()),
                None => None,
            };
            let same = key
                .as_deref()
                .map(|key| VendorKey::of(key).as_str().to_owned());
            sums.entry((total.currency(), same.is_none(), same))
                .and_modify(|sum| {
                    (sum.total, sum.rows) = (sum.total.clone().plus(total), sum.rows + 1)
                })
                .or_insert(Self {
                    key,
                    total: total.clone(),
                    rows: 1,
                });
        }
        let mut sums: Vec<_> = sums.into_values().collect();
        if grouping == Some(Grouping::Vendor) {
            sums.sort_by_key(|sum| (sum.currency().to_owned(), Reverse(sum.total.amount())));
        }
        sums
    }

    /// Its ISO 4217 code.
    pub fn currency(&self) -> &str {
        self.total.currency().unwrap_or_default()
    }
}
