//! Facts with evidence. Each module finds the candidates for one fact and notes their features, and
//! the [`Poll`] chooses. A blank is better than a wrong value.

mod currency;
pub(crate) mod date;
pub(crate) mod number;
pub(crate) mod paid;
pub(crate) mod poll;
mod stated;
mod sums;
mod tax;
pub(crate) mod total;
pub(crate) mod vendor;

use dz_types::{Kind, Money};
use jiff::civil::Date;

use crate::{Field, reading::Reading};
use poll::Poll;

/// What one document says.
pub(crate) struct Facts {
    pub(crate) date: Option<Date>,
    pub(crate) total: Option<Money>,
    pub(crate) tax: Option<Money>,
    pub(crate) paid: Option<bool>,
    pub(crate) vendor: Option<String>,
    pub(crate) due_date: Option<Date>,
    pub(crate) number: Option<String>,
    pub(crate) valid_until: Option<Date>,
}

impl Facts {
    /// Later facts are chosen in the light of earlier ones: the tax fits the total, and the due date follows the date.
    pub(crate) fn find(reading: &Reading, kind: Kind, poll: &mut Poll) -> Self {
        let date = date::of_document(reading, kind, poll);
        let total = total::find(reading, kind, poll);
        let mut facts = Self {
            tax: total
                .as_ref()
                .and_then(|total| tax::find(reading, kind, total, poll)),
            vendor: vendor::find(reading, kind, poll),
            due_date: date::due(reading, kind, date, poll),
            number: number::find(reading, kind, poll),
            valid_until: date::warranty_end(reading, kind, date, poll),
            paid: None,
            date,
            total,
        };
        stated::prefer(reading, kind, &mut facts, poll);
        facts.price(reading, poll);
        facts.paid = paid::find(reading, kind, &facts);
        facts
    }

    /// Gives the total and the tax their currency.
    pub(crate) fn price(&mut self, reading: &Reading, poll: &mut Poll) {
        let Some(total) = &self.total else { return };
        let currency = currency::of_total(reading, total);
        if let Some(doubt) = currency.as_ref().and_then(|it| it.doubt.clone()) {
            poll.doubt(Field::Currency, doubt);
        }
        for money in [&mut self.total, &mut self.tax] {
            *money = money
                .take()
                .map(|it| it.in_currency(currency.as_ref().map(|it| it.code.clone())));
        }
    }
}
