//! What an e-invoice's XML states. It outranks the printed page, but a page that says otherwise is flagged.

use dz_read::Format;
use dz_types::{Kind, Money};

use super::{Facts, poll::Poll};
use crate::text::{business, figure::Figure};
use crate::{Field, Flag, reading::Reading};

pub(super) fn prefer(reading: &Reading, kind: Kind, facts: &mut Facts, poll: &mut Poll) {
    let Some(invoice) = reading
        .metadata
        .invoice
        .as_ref()
        .filter(|_| kind.is_commercial())
    else {
        return;
    };
    let has_page = reading.subject.content.format != Format::Data;
    let money = |text: &Option<String>| {
        let money = Money::from_decimal(text.as_deref().filter(|_| kind.has_total())?)?;
        Some(if invoice.credit_note {
            money.refunded()
        } else {
            money
        })
    };
    let prints_money = |money: &Money| {
        reading
            .amounts
            .iter()
            .any(|it| it.value.abs() == Figure::from(money).abs())
    };
    let prints_date = |date: &_| {
        reading
            .dates
            .iter()
            .any(|it| it.spelt.readings.iter().any(|(_, its)| its == date))
    };
    let prints = |key: String| {
        reading
            .rows
            .iter()
            .any(|row| business::squeezed(&row.text).contains(&key))
    };
    let mut take = Taker { poll, has_page };
    take.fact(Field::Date, invoice.issued, &mut facts.date, prints_date);
    take.fact(
        Field::Total,
        money(&invoice.total),
        &mut facts.total,
        prints_money,
    );
    take.fact(Field::Tax, money(&invoice.tax), &mut facts.tax, |_| true);
    take.fact(
        Field::Vendor,
        invoice.seller.clone(),
        &mut facts.vendor,
        |name| prints(business::key(name)),
    );
    take.fact(
        Field::DueDate,
        invoice.due,
        &mut facts.due_date,
        prints_date,
    );
    take.fact(
        Field::DocumentNumber,
        invoice.number.clone(),
        &mut facts.number,
        |number| prints(business::squeezed(number)),
    );
}

struct Taker<'a, 'w> {
    poll: &'a mut Poll<'w>,
    has_page: bool,
}

impl Taker<'_, '_> {
    fn fact<T: ToString>(
        &mut self,
        field: Field,
        stated: Option<T>,
        fact: &mut Option<T>,
        is_printed: impl Fn(&T) -> bool,
    ) {
        let Some(stated) = stated else { return };
        // A page may show its seller as a logo alone, so only a sure name counts against the XML.
        let rival = fact.take().filter(|_| {
            self.has_page
                && !is_printed(&stated)
                && (field != Field::Vendor || self.poll.is_sure(field))
        });
        self.poll
            .state(field, stated.to_string(), "the e-invoice's XML");
        if let Some(rival) = rival {
            let (stated, rival) = (stated.to_string(), rival.to_string());
            self.poll.doubt(
                field,
                format!("Its XML states {stated}, but its page prints {rival}."),
            );
            self.poll.evidence.flags.insert(Flag::XmlDisagrees);
        }
        *fact = Some(stated);
    }
}
