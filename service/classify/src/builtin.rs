//! The built-in engine.

use dz_types::{AnyKind, Decider};

use crate::{
    Classification, Evidence, Prototypes, Reason, Subject, facts, reading::Reading, signals, title,
};

/// Classifies a file with the built-in engine. Without `prototypes` or vectors it goes by format,
/// wording and layout, and without any content by the name, at low confidence.
pub fn classify(subject: &Subject, prototypes: Option<&Prototypes>) -> Classification {
    let reading = Reading::of(subject);
    describe(&reading, signals::weigh_with_custom(&reading, prototypes))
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
    let verdict = signals::Verdict {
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

/// Finds the facts and the title that go with a kind.
pub(crate) fn describe(reading: &Reading, verdict: signals::Verdict) -> Classification {
    let kind = verdict.kind;
    let mut evidence = Evidence {
        reasons: verdict.reasons,
        ..Evidence::default()
    };
    if reading.is_illegible {
        evidence
            .notes
            .push("Its print could not be read, so no fact is taken from it.".to_owned());
    }
    let date = facts::date::of_document(reading, kind, &mut evidence);
    let total = facts::total::find(reading, kind, &mut evidence);
    let vendor = facts::vendor::find(reading, kind, &mut evidence);
    Classification {
        category: kind,
        confidence: verdict.confidence,
        date,
        title: title::choose(
            reading,
            kind,
            verdict.custom.as_deref(),
            vendor.as_deref(),
            &mut evidence,
        ),
        custom_kind: verdict.custom,
        vendor,
        total,
        due_date: facts::date::due(reading, kind, date, &mut evidence),
        document_number: facts::number::find(reading, kind, &mut evidence),
        decider: Decider::Builtin,
        valid_until: facts::date::warranty_end(reading, kind, date, &mut evidence),
        description: None,
        unverified: None,
        invalid_answer: false,
        evidence,
    }
}
