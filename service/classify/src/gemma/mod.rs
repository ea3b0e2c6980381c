//! What Gemma, or another chat model, is asked, and what comes of its reply.
//!
//! A [`Question`] gets a reply, which is worth caching. [`judge`] holds a reply to the file's own
//! evidence: the model proposes, and nothing that the file does not support is reported.

mod answer;
mod prompt;
mod question;

use dz_types::{Decider, Money};
use jiff::civil::Date;

use crate::{
    Candidate, Classification, Field, Prototypes, Reason, Subject, Unverified,
    builtin::describe,
    classification::DOUBTFUL,
    facts::{self, ballot::STRUCTURED, vendor::squeezed},
    reading::Reading,
    signals::{self, Verdict},
    text::{
        amounts::Figure,
        lexicon::{AmountRole, DateRole},
    },
    title,
};
use answer::{Answer, Category};
use dz_types::Kind;

pub use question::Question;

/// Rises whenever the prompt changes, so that cached replies can be renewed. A reply also depends
/// on [`Subject::custom_kinds`].
pub const PROMPT_VERSION: u32 = 1;

/// Turns the `reply` of the model named `model` into a classification.
///
/// A reply that is not valid gives the built-in engine's answer, with confidence under 0.5 and
/// [`Classification::invalid_answer`] set.
pub fn judge(
    subject: &Subject,
    prototypes: Option<&Prototypes>,
    reply: &str,
    model: &str,
) -> Classification {
    let reading = Reading::of(subject);
    match Answer::parse(reply, subject.custom_kinds) {
        Ok(answer) => {
            let builtin = signals::weigh(&reading, prototypes);
            let mut result = describe(&reading, verdict(&reading, builtin, &answer, model));
            result.decider = Decider::Model(model.into());
            adopt(&reading, answer, &mut result);
            result
        }
        Err(fault) => {
            let mut result = describe(&reading, signals::weigh_with_custom(&reading, prototypes));
            result.confidence = result.confidence.min(DOUBTFUL);
            result.invalid_answer = true;
            result
                .evidence
                .notes
                .push(format!("{model} gave no valid answer: {fault}."));
            result
        }
    }
}

/// The model's kind, unless the format leaves no choice.
fn verdict(reading: &Reading, mut builtin: Verdict, answer: &Answer, model: &str) -> Verdict {
    if signals::is_settled(reading, builtin.kind) {
        return builtin;
    }
    let (kind, custom) = match &answer.category {
        Category::BuiltIn(kind) => (*kind, None),
        Category::Custom(name) => (builtin.kind, Some(name.clone())),
    };
    let saw_nothing = !reading.has_text()
        && (reading.subject.content.picture_pages.is_empty() || answer.description.is_none());
    // `temp` leads to quarantine, so a model's word alone must not send a file there.
    let contradicted = kind != builtin.kind && (builtin.confidence > 0.95 || kind == Kind::Temp);
    let confidence = answer.confidence.min(
        if saw_nothing || contradicted || signals::is_unread(reading, kind) {
            DOUBTFUL
        } else {
            0.99
        },
    );
    builtin.reasons.insert(
        0,
        Reason {
            kind,
            weight: answer.confidence,
            detail: format!("{model} says so"),
        },
    );
    Verdict {
        kind,
        custom,
        confidence,
        reasons: builtin.reasons,
    }
}

/// Takes over those of the model's values that the file supports.
fn adopt(reading: &Reading, answer: Answer, result: &mut Classification) {
    let kind = result.category;
    let is_picture = !reading.subject.content.picture_pages.is_empty();
    result.description = answer.description.filter(|_| is_picture);
    let date = answer.date.filter(|_| {
        kind.is_commercial() || matches!(kind, Kind::Document | Kind::Note | Kind::Calendar)
    });
    let total = answer.total.filter(|_| kind.has_total());
    let vendor = answer
        .vendor
        .filter(|_| kind.is_commercial() || kind == Kind::Manual);
    if reading.has_text() && !reading.is_illegible {
        if let Some(date) =
            date.filter(|&date| accept(result, Field::Date, date, prints_date(reading, kind, date)))
        {
            result.date = Some(date);
        }
        if let Some(proposed) = total {
            let printed = printed_total(reading, proposed);
            let total = Money::from(printed.unwrap_or(proposed));
            if accept(result, Field::Total, &total, printed.is_some()) {
                result.total = Some(facts::total::with_currency(reading, total));
            }
        }
        if let Some(vendor) = vendor
            .filter(|vendor| accept(result, Field::Vendor, vendor, prints_name(reading, vendor)))
        {
            result.vendor = Some(vendor);
        }
    } else if is_picture && (date.is_some() || total.is_some() || vendor.is_some()) {
        result.unverified = Some(Unverified {
            date,
            total: total.map(Money::from),
            vendor,
        });
        result.confidence = result.confidence.min(DOUBTFUL);
    }
    let title = title::slug(&crate::text::name::without_date(&answer.title).0);
    if !title.is_empty() && !title::keeps_name(reading, kind) {
        result.title = title;
        result
            .evidence
            .notes
            .retain(|note| !note.starts_with(title::NOTE));
        result
            .evidence
            .notes
            .push(format!("{} the model's.", title::NOTE));
    }
}

/// Records a model's value as a candidate, and returns whether it is taken. What the file states
/// in structured form stays.
fn accept(
    result: &mut Classification,
    field: Field,
    value: impl ToString,
    supported: bool,
) -> bool {
    let candidates = &mut result.evidence.candidates;
    let stated = candidates
        .iter()
        .any(|other| other.field == field && other.score >= STRUCTURED);
    let chosen = supported && !stated;
    candidates
        .iter_mut()
        .filter(|other| chosen && other.field == field)
        .for_each(|other| other.chosen = false);
    let label = if supported {
        "found in the text"
    } else {
        "not supported by the text"
    };
    let candidate = Candidate {
        field,
        value: value.to_string(),
        label: label.to_owned(),
        source: "the model's answer".to_owned(),
        score: f32::from(u8::from(supported)),
        chosen,
    };
    candidates.insert(if chosen { 0 } else { candidates.len() }, candidate);
    chosen
}

/// Whether the date is printed, in the document's own order, and not labelled as something else.
fn prints_date(reading: &Reading, kind: Kind, date: Date) -> bool {
    reading
        .dates
        .iter()
        .filter(|dated| dated.date == Some(date))
        .any(|dated| match dated.role {
            Some(DateRole::Due | DateRole::Birth | DateRole::Expiry | DateRole::Other) => false,
            Some(DateRole::Printed) => kind.is_commercial() && kind != Kind::Booking,
            Some(DateRole::Ordered | DateRole::Issued | DateRole::Purchased) => {
                kind != Kind::Booking
            }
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

fn prints_name(reading: &Reading, name: &str) -> bool {
    let name = squeezed(name);
    let texts = reading
        .rows
        .iter()
        .map(|row| row.text.as_str())
        .chain(reading.metadata.sender.as_deref());
    name.chars().count() >= 2 && texts.map(squeezed).collect::<String>().contains(&name)
}
