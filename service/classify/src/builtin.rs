//! The built-in engine.

use dz_types::{AnyKind, Decider, Kind};

use crate::facts::{self, Facts, poll::Poll};
use crate::signals::{self, Verdict};
use crate::{
    Ballot, Classification, Field, Flag, Prototypes, Reason, Subject, documents, reading::Reading,
    title,
};

/// Classifies a file with the built-in engine. Without `prototypes` or vectors it goes by format,
/// wording and layout, and without any content by the name, at low confidence.
pub fn classify(subject: &Subject, prototypes: Option<&Prototypes>) -> Classification {
    let reading = Reading::of(subject);
    describe(&reading, signals::weigh_with_custom(&reading, prototypes))
}

/// Whether [`classify`] gives the same answer with the picture's vector as without it, since the text is plainly a paper's.
pub fn is_plain_paper(subject: &Subject, prototypes: Option<&Prototypes>) -> bool {
    signals::is_plain_paper(&Reading::of(subject), prototypes)
}

/// The facts and the title of a file whose `kind`, built in or not, the user decided. `reason` names
/// the rule or the correction.
pub fn classify_as(
    subject: &Subject,
    kind: &AnyKind,
    decider: Decider,
    reason: &str,
) -> Classification {
    let reading = Reading::of(subject);
    let (kind, custom) = match kind {
        AnyKind::BuiltIn(kind) => (*kind, None),
        AnyKind::Own(name) => (signals::weigh(&reading, None).kind, Some(name.clone())),
    };
    let reasons = vec![Reason {
        kind,
        weight: 1.0,
        detail: reason.to_owned(),
    }];
    let verdict = Verdict {
        kind,
        custom,
        confidence: 1.0,
        reasons,
    };
    Classification {
        decider,
        ..describe(&reading, verdict)
    }
}

/// Gives `answer` the title that goes with the vendor that it has now.
pub fn retitle(subject: &Subject, answer: &mut Classification) {
    let Classification {
        category,
        custom_kind,
        vendor,
        evidence,
        ..
    } = answer;
    evidence.notes.retain(|note| !note.starts_with(title::NOTE));
    answer.title = title::choose(
        &Reading::of(subject),
        *category,
        custom_kind.as_deref(),
        vendor.as_deref(),
        evidence,
    );
}

/// Every question that is put to the scorer about a file of this `kind`, for fitting its weights.
pub fn ballots(subject: &Subject, prototypes: Option<&Prototypes>, kind: Kind) -> Vec<Ballot> {
    let reading = Reading::of(subject);
    let mut poll = Poll::new(subject.weights);
    let first = documents::first(&reading, kind);
    Facts::find(
        first.as_ref().map_or(&reading, |first| &first.reading),
        kind,
        &mut poll,
    );
    poll.ballots.extend(signals::ballot(&reading, prototypes));
    poll.ballots
}

/// Finds the facts and the title that go with a kind.
fn describe(reading: &Reading, verdict: Verdict) -> Classification {
    describe_with(reading, verdict, |_, _, _| {})
}

/// The same, where `amend` may change the facts before they give the title.
pub(crate) fn describe_with(
    whole: &Reading,
    verdict: Verdict,
    amend: impl FnOnce(&Reading, &mut Facts, &mut Poll),
) -> Classification {
    let kind = verdict.kind;
    let mut poll = Poll::new(whole.subject.weights);
    poll.evidence.reasons = verdict.reasons;
    if whole.is_illegible {
        poll.evidence
            .notes
            .push("Its print could not be read, so no fact is taken from it.".to_owned());
    }
    let first = documents::first(whole, kind);
    let reading = first.as_ref().map_or(whole, |first| &first.reading);
    let mut facts = Facts::find(reading, kind, &mut poll);
    amend(reading, &mut facts, &mut poll);
    if let Some(vendor) = &mut facts.vendor {
        facts::vendor::respell(reading, vendor, &mut poll);
    }
    if first.as_ref().is_some_and(|first| first.is_one_of_several) {
        poll.doubt(
            Field::Total,
            "It holds more than one document. The facts are those of the first.".into(),
        );
        poll.evidence.flags.insert(Flag::SeveralDocuments);
    }
    let vendor = facts
        .vendor
        .as_deref()
        .filter(|_| poll.is_sure(Field::Vendor));
    let title = title::choose(
        reading,
        kind,
        verdict.custom.as_deref(),
        vendor,
        &mut poll.evidence,
    );
    Classification {
        category: kind,
        custom_kind: verdict.custom,
        confidence: verdict.confidence,
        date: facts.date,
        title,
        vendor: facts.vendor,
        total: facts.total,
        tax: facts.tax,
        paid: facts.paid,
        due_date: facts.due_date,
        document_number: facts.number,
        confidences: poll.confidences,
        unsure: poll.unsure,
        decider: Decider::Builtin,
        valid_until: facts.valid_until,
        description: None,
        unverified: None,
        invalid_answer: false,
        evidence: poll.evidence,
    }
}
