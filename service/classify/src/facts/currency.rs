//! Choosing the currency.

use std::collections::BTreeSet;

use dz_types::Money;

use crate::reading::Reading;
use crate::text::{figure::Figure, region, signs::named_in};

pub(super) struct Currency {
    pub(super) code: String,
    /// Why it may be another.
    pub(super) doubt: Option<String>,
}

/// The currency printed beside the total, else the only one in the document.
pub(super) fn of_total(reading: &Reading, total: &Money) -> Option<Currency> {
    let sure = |code: &str| {
        Some(Currency {
            code: code.into(),
            doubt: None,
        })
    };
    let invoice = reading.metadata.invoice.as_ref();
    if let Some(code) = invoice.and_then(|it| it.currency.as_deref()) {
        return sure(code);
    }
    let total = Figure::from(total).abs();
    let beside = reading
        .amounts
        .iter()
        .filter(|amount| amount.value.abs() == total);
    let beside: Vec<_> = beside.filter_map(|amount| amount.currency).collect();
    let is_shared = |sign: &str| !region::sharing(sign).is_empty();
    if let Some((code, _)) = beside.iter().find(|(_, sign)| !is_shared(sign)) {
        return sure(code);
    } else if let Some(code) = reading
        .code
        .currency
        .as_deref()
        .filter(|_| reading.code.total == Some(total))
    {
        return sure(code);
    }
    let named: BTreeSet<_> = reading
        .rows
        .iter()
        .flat_map(|row| named_in(&row.text))
        .collect();
    let (outright, shared): (Vec<_>, Vec<_>) =
        named.into_iter().partition(|(_, sign)| !is_shared(sign));
    let outright: BTreeSet<_> = outright.into_iter().map(|(code, _)| code).collect();
    let Some(&(usual, sign)) = beside
        .first()
        .or(shared.first().filter(|_| outright.is_empty()))
    else {
        return outright
            .first()
            .filter(|_| outright.len() == 1)
            .and_then(|code| sure(code));
    };
    let users = region::sharing(sign);
    if let [code] = Vec::from_iter(outright.iter().filter(|code| users.contains(code)))[..] {
        return sure(code);
    }
    let signs = region::signs(&reading.rows);
    let support = |code: &str| signs.iter().filter(|(its, _)| *its == code).count();
    // The issuer's country has the most signs: its tax and its numbers, beside its address.
    let best = users
        .iter()
        .copied()
        .chain([usual])
        .max_by_key(|code| support(code))?;
    let is_clear = users
        .iter()
        .all(|code| *code == best || support(code) < support(best));
    let doubt =
        (!is_clear).then(|| format!("Nothing shows clearly which country's {sign} it means."));
    // No one crown is the usual one.
    (is_clear || usual != "SEK").then(|| Currency {
        code: best.into(),
        doubt,
    })
}
