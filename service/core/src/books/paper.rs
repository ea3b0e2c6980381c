//! Pairs each invoice with the receipt that pays it.

use std::collections::{HashMap, HashSet};

use dz_classify::{Classification, Field, Flag, VendorKey};
use dz_index::File;
use dz_types::{Kind, Money};

use super::sheet::Receipt;

/// A receipt this many days after an invoice of the same vendor and total is taken to settle it.
const PAYMENT_DAYS: i32 = 60;

/// A receipt or an invoice, with what is needed to pair them.
pub(super) struct Paper {
    pub(super) file: File,
    pub(super) answer: Classification,
    /// A receipt's text, which may name the invoice that it pays.
    pub(super) text: String,
}

/// For each invoice, the position of its own receipt. A receipt settles one invoice at most.
pub(super) fn payments(papers: &[Paper]) -> Vec<Option<usize>> {
    let mut by_total: HashMap<_, Vec<_>> = HashMap::new();
    for (at, paper) in papers
        .iter()
        .enumerate()
        .filter(|(_, paper)| paper.answer.category == Kind::Receipt)
    {
        by_total
            .entry(paper.answer.total.as_ref().map(Money::amount))
            .or_default()
            .push(at);
    }
    let mut pairs = Vec::new();
    for (at, invoice) in papers
        .iter()
        .enumerate()
        .filter(|(_, paper)| paper.answer.category == Kind::Invoice)
    {
        let receipts = by_total
            .get(&invoice.answer.total.as_ref().map(Money::amount))
            .into_iter()
            .flatten();
        pairs
            .extend(receipts.filter_map(|&receipt| {
                Some((invoice.distance_to(&papers[receipt])?, at, receipt))
            }));
    }
    pairs.sort_unstable();
    let (mut payments, mut used) = (vec![None; papers.len()], HashSet::new());
    for (_, invoice, receipt) in pairs {
        if payments[invoice].is_none() && used.insert(receipt) {
            payments[invoice] = Some(receipt);
        }
    }
    payments
}

impl Paper {
    /// How loosely a `receipt` with the same total fits this invoice, if it may be its payment.
    fn distance_to(&self, receipt: &Self) -> Option<i32> {
        let (asked, paid) = (&self.answer, &receipt.answer);
        if asked
            .document_number
            .as_ref()
            .is_some_and(|number| number.len() >= 4 && receipt.text.contains(number.as_str()))
        {
            return Some(-1);
        }
        let currencies = asked
            .total
            .as_ref()?
            .currency()
            .zip(paid.total.as_ref()?.currency());
        let is_alike = VendorKey::of(asked.vendor.as_deref()?)
            .is_like(&VendorKey::of(paid.vendor.as_deref()?))
            && currencies.is_none_or(|(a, b)| a == b);
        let days = asked
            .date
            .zip(paid.date)
            .map_or(PAYMENT_DAYS, |(asked, paid)| (paid - asked).get_days());
        (is_alike && (0..=PAYMENT_DAYS).contains(&days)).then_some(days)
    }

    pub(super) fn row(&self, payment: Option<&Self>) -> Receipt {
        let answer = self.answer.clone();
        let is_open = |field, is_blank: bool| is_blank || !answer.is_sure_of(field);
        let lacks_currency = answer
            .total
            .as_ref()
            .is_some_and(|total| total.currency().is_none());
        let doubts = [
            ("kind", answer.confidence < 0.5),
            ("date", is_open(Field::Date, answer.date.is_none())),
            ("vendor", is_open(Field::Vendor, answer.vendor.is_none())),
            ("total", is_open(Field::Total, answer.total.is_none())),
            ("currency", is_open(Field::Currency, lacks_currency)),
        ];
        let doubts = doubts
            .into_iter()
            .filter(|(_, applies)| *applies)
            .map(|(field, _)| field.to_owned());
        let doubts = doubts
            .chain(answer.evidence.flags.iter().map(Flag::to_string))
            .map(|doubt| format!("check: {doubt}"));
        let twice = payment.map(|receipt| {
            format!(
                "check: same payment as the receipt {}",
                receipt.file.path.display()
            )
        });
        let doubts: Vec<_> = doubts.chain(twice).collect();
        Receipt {
            date: answer.date,
            vendor: answer.vendor,
            kind: answer.category,
            total: answer.total,
            document_number: answer.document_number,
            file: self.file.path.clone(),
            status: if doubts.is_empty() {
                "ok".into()
            } else {
                doubts.join("; ")
            },
            has_receipt: payment.is_some(),
            id: self.file.id.to_string(),
        }
    }
}
