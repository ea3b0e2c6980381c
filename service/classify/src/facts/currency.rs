//! Choosing the currency.

use dz_types::Money;

use crate::reading::Reading;
use crate::text::lexicon::Tag;
use crate::text::signs::named_in;

const DOLLARS: [&str; 8] = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"];

/// The currency printed beside the total, else the only one in the document.
pub(super) fn of_total(reading: &Reading, total: &Money) -> Option<String> {
    if let Some(stated) = reading
        .metadata
        .invoice
        .as_ref()
        .and_then(|invoice| invoice.currency.clone())
    {
        return Some(stated);
    }
    let mut named: Vec<_> = reading
        .rows
        .iter()
        .flat_map(|row| named_in(&row.text))
        .collect();
    named.sort_unstable();
    named.dedup();
    let beside = reading
        .amounts
        .iter()
        .filter(|amount| Money::from(amount.value).amount().abs() == total.amount().abs())
        .find_map(|amount| amount.currency);
    let is_japanese = || {
        reading.rows.iter().any(|row| {
            row.text
                .contains(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '円' | '込' | '収'))
        })
    };
    let is_chinese = || {
        !is_japanese()
            && reading
                .rows
                .iter()
                .any(|row| row.text.contains(['计', '额', '票', '单', '元']))
    };
    let regions = || {
        let marks = reading.rows.iter().flat_map(|row| &row.marks);
        marks.filter_map(|mark| match mark.tag {
            Tag::Region(code) => Some(code),
            _ => None,
        })
    };
    let spells_out = |code| reading.rows.iter().any(|row| row.text.contains(code));
    let code = match (beside, named.as_slice()) {
        (Some((code, "$")), _) if !spells_out(code) => named
            .iter()
            .copied()
            .chain(regions())
            .find(|other| *other != code && DOLLARS.contains(other))
            .unwrap_or(code),
        (Some((_, "¥")), _) if named.contains(&"CNY") || is_chinese() => "CNY",
        (Some((_, "元")), _) if named.contains(&"TWD") => "TWD",
        (Some((code, _)), _) | (None, &[code]) => code,
        (None, _) => return None,
    };
    Some(code.to_owned())
}
