//! Whether the total has been paid.

use dz_types::{Kind, Money};

use super::Facts;
use crate::reading::Reading;
use crate::text::figure::Figure;
use crate::text::lexicon::{AmountRole, Tag};
use crate::text::row::word_count;

/// `None` where nothing shows it, and for money that is given back.
pub(super) fn find(reading: &Reading, kind: Kind, facts: &Facts) -> Option<bool> {
    let total = facts.total.as_ref().map(Figure::from);
    if !kind.has_total() || total.is_some_and(|total| total.0 < 0) {
        return None;
    } else if kind == Kind::Receipt {
        return (!reading.is_illegible && reading.has_text()).then_some(true);
    } else if let Some(owed) = reading
        .metadata
        .invoice
        .as_ref()
        .and_then(|it| Money::from_decimal(it.payable.as_deref()?))
    {
        return Some(owed.amount() == 0);
    }
    // A bill runs from the last payment to what is owed now, so the later of the two counts.
    let last_word = reading
        .amounts
        .iter()
        .rev()
        .find_map(|amount| match amount.role {
            Some(AmountRole::Due) if !amount.bare => Some(amount.value.0 == 0),
            Some(AmountRole::Paid | AmountRole::Cash) if Some(amount.value.abs()) == total => {
                Some(true)
            }
            _ => None,
        });
    let is_denied = reading.rows.iter().any(|row| row.has(Tag::Paid(false)));
    match last_word {
        Some(true) => Some(true),
        _ if is_stamped(reading) && !is_denied => Some(true),
        Some(false) => Some(false),
        None => (is_denied || facts.due_date.is_some()).then_some(false),
    }
}

/// Whether it says "paid" as a stamp or a status does, and not as the label of some amount.
pub(crate) fn is_stamped(reading: &Reading) -> bool {
    reading.rows.iter().enumerate().any(|(index, row)| {
        let stamps = row.marks.iter().filter(|mark| mark.tag == Tag::Paid(true));
        stamps.into_iter().any(|mark| {
            let cell = row.cell_at(mark.span.start);
            let is_label = reading
                .amounts_in(index)
                .iter()
                .any(|amount| amount.span.start > mark.span.start)
                || row
                    .marks_in(cell.clone())
                    .any(|it| matches!(it.tag, Tag::Column(_)) || it.phrase == "amount paid");
            let is_brief =
                word_count(&row.text[cell]) <= if mark.phrase.contains(' ') { 9 } else { 4 };
            is_brief && !is_label && !row.marks.iter().any(|it| it.phrase == "if")
        })
    })
}
