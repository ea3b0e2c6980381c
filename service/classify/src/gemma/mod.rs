//! What Gemma, or another chat model, is asked, and what comes of its reply.
//!
//! A [`Question`] gets a reply, which is worth caching. [`judge`] holds a reply to the file's own
//! evidence: the model proposes, and nothing that the file does not support is reported.

mod answer;
mod claims;
mod prompt;
mod question;

use dz_types::{Decider, Kind, Money};

use crate::{
    Classification, Field, Prototypes, Reason, Subject, Unverified,
    builtin::describe_with,
    classification::DOUBTFUL,
    reading::Reading,
    signals::{self, Verdict},
    text::{business, name::without_date},
    title,
};
use answer::{Answer, Category};
use claims::Claims;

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
            let verdict = verdict(&reading, builtin, &answer, model);
            let claims = Claims::of(&answer, verdict.kind);
            let mut result = describe_with(&reading, verdict, |reading, facts, poll| {
                claims.adopt(reading, facts, poll)
            });
            result.decider = Decider::Model(model.into());
            keep_unverified(&reading, claims, &mut result);
            adopt_words(&reading, answer, &mut result);
            result
        }
        Err(fault) => {
            let mut result = crate::classify(subject, prototypes);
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

/// What the model read in a picture that OCR could not read is kept apart.
fn keep_unverified(reading: &Reading, claims: Claims, result: &mut Classification) {
    let Claims {
        date,
        total,
        vendor,
        ..
    } = claims;
    let is_unread = !reading.subject.content.picture_pages.is_empty()
        && (!reading.has_text() || reading.is_illegible);
    if is_unread && (date.is_some() || total.is_some() || vendor.is_some()) {
        result.unverified = Some(Unverified {
            date,
            total: total.map(Money::from),
            vendor,
        });
        result.confidence = result.confidence.min(DOUBTFUL);
    }
}

/// Takes the model's description and title, unless that would put an unsure vendor in the file's name.
fn adopt_words(reading: &Reading, answer: Answer, result: &mut Classification) {
    result.description = answer
        .description
        .filter(|_| !reading.subject.content.picture_pages.is_empty());
    let title = title::slug(&without_date(&answer.title).0);
    let unsure_vendor = result
        .vendor
        .as_deref()
        .filter(|_| !result.is_sure_of(Field::Vendor));
    let names_it = unsure_vendor
        .is_some_and(|vendor| business::squeezed(&title).contains(&business::key(vendor)));
    if !title.is_empty() && !names_it && !title::keeps_name(reading, result.category) {
        result.title = title;
        let notes = &mut result.evidence.notes;
        notes.retain(|note| !note.starts_with(title::NOTE));
        notes.push(format!("{} the model's.", title::NOTE));
    }
}
