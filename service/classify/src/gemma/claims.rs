//! Holds a model's facts to the file's own evidence.

use dz_types::{Kind, Money};
use jiff::civil::Date;

use super::answer::Answer;
use crate::facts::{self, Facts, poll::Poll};
use crate::text::lexicon::{AmountRole, DateRole};
use crate::text::{business, figure::Figure};
use crate::{Candidate, Field, reading::Reading};

/// The model's agreement multiplies the odds of a candidate by this. It is a guess, not a fitted figure.
const SUPPORT: f32 = 3.0;

/// What a model says of a file, as far as its kind has such facts.
pub(super) struct Claims {
    kind: Kind,
    pub(super) date: Option<Date>,
    pub(super) total: Option<Figure>,
    pub(super) vendor: Option<String>,
}

impl Claims {
    pub(super) fn of(answer: &Answer, kind: Kind) -> Self {
        Self {
            kind,
            date: answer.date.filter(|_| facts::date::is_dated(kind)),
            total: answer.total.filter(|_| kind.has_total()),
            vendor: answer
                .vendor
                .clone()
                .filter(|_| facts::vendor::has_one(kind)),
        }
    }

    /// Takes those that the file prints, where the scorer is not sure of another value.
    pub(super) fn adopt(&self, reading: &Reading, facts: &mut Facts, poll: &mut Poll) {
        if !reading.has_text() || reading.is_illegible {
            return;
        }
        if let Some(date) = self.date
            && accept(
                poll,
                Field::Date,
                date,
                prints_date(reading, self.kind, date),
            )
        {
            facts.date = Some(date);
        }
        if let Some(claimed) = self.total {
            let printed = printed_total(reading, claimed);
            let total = Money::from(printed.unwrap_or(claimed));
            if accept(poll, Field::Total, &total, printed.is_some()) {
                facts.tax = facts
                    .tax
                    .take()
                    .filter(|_| facts.total.as_ref().map(Money::amount) == Some(total.amount()));
                facts.total = Some(total);
                facts.price(reading, poll);
            }
        }
        if let Some(vendor) = &self.vendor
            && accept(poll, Field::Vendor, vendor, prints_name(reading, vendor))
        {
            facts.vendor = Some(vendor.clone());
        }
    }
}

/// Records a model's value as a candidate, and returns whether it is taken.
fn accept(poll: &mut Poll, field: Field, value: impl ToString, is_printed: bool) -> bool {
    let value = value.to_string();
    let is_same = |other: &str| {
        other == value || field == Field::Vendor && business::key(other) == business::key(&value)
    };
    let candidates = || {
        poll.evidence
            .candidates
            .iter()
            .filter(|other| other.field == field)
    };
    let own = candidates()
        .find(|other| is_same(&other.value))
        .map_or(0.0, |same| same.probability);
    let is_settled = poll.is_sure(field) || candidates().any(|other| other.label == "stated");
    let candidate = Candidate {
        field,
        label: if is_printed {
            "found in the text"
        } else {
            "not supported by the text"
        }
        .into(),
        source: "the model's answer".into(),
        score: f32::from(is_printed),
        probability: SUPPORT * own / (SUPPORT * own + 1.0 - own),
        reasons: Vec::new(),
        chosen: is_printed && !is_settled,
        value,
    };
    let is_taken = candidate.chosen;
    match is_taken {
        true => poll.overrule(candidate),
        false => poll.evidence.candidates.push(candidate),
    }
    is_taken
}

/// Whether the date is printed, in the document's own order, and not labelled as something else.
fn prints_date(reading: &Reading, kind: Kind, date: Date) -> bool {
    let mut printed = reading
        .dates
        .iter()
        .filter(|dated| dated.date == Some(date) && facts::date::is_possible(reading, kind, dated));
    printed.any(|dated| match dated.role {
        Some(DateRole::Due | DateRole::Expiry | DateRole::Other) => false,
        Some(DateRole::Printed) => kind.is_commercial() && kind != Kind::Booking,
        Some(DateRole::Ordered | DateRole::Issued | DateRole::Purchased) => kind != Kind::Booking,
        _ => true,
    })
}

/// The total with the sign that the document gives it, if it is printed and not labelled as something else.
fn printed_total(reading: &Reading, total: Figure) -> Option<Figure> {
    use AmountRole::{Cash, Change, Discount, Fee, Other, Paid, Subtotal, Tax};
    let printed = reading.amounts.iter().find(|amount| {
        amount.value.abs() == total.abs()
            && !matches!(
                amount.role,
                Some(Cash | Change | Subtotal | Tax | Fee | Discount | Other)
            )
    })?;
    let given_back =
        facts::total::is_refund(reading) || (printed.value.0 < 0 && printed.role != Some(Paid));
    Some(if given_back {
        total.abs().negated()
    } else {
        total.abs()
    })
}

/// Whether the name is printed, and not as the customer's.
fn prints_name(reading: &Reading, name: &str) -> bool {
    let key = business::key(name);
    let texts = reading
        .rows
        .iter()
        .map(|row| row.text.as_str())
        .chain(reading.metadata.sender.as_deref());
    key.chars().count() >= 2
        && texts
            .map(business::squeezed)
            .collect::<String>()
            .contains(&key)
        && !facts::vendor::is_customer(reading, &key)
}
