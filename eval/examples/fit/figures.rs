//! Scores a fit on files that it has not seen.

use dz_classify::{Classification, Prototypes, classify};
use dz_eval::{Field, Mark};

use crate::{fitting::Fit, sample::Sample};

const FACTS: [Field; 3] = [Field::Date, Field::Total, Field::Vendor];

/// A file, and the answer of weights that have not seen it.
pub(crate) type Trial<'a> = (&'a Sample, Classification);

pub(crate) fn trials<'a>(
    samples: &'a [Sample],
    fit: &Fit,
    prototypes: &Prototypes,
) -> Vec<Trial<'a>> {
    let answer = |sample: &Sample| {
        sample.show(fit.blind_to(sample), |subject| {
            classify(subject, Some(prototypes))
        })
    };
    samples
        .iter()
        .map(|sample| (sample, answer(sample)))
        .collect()
}

fn mark((sample, answer): &Trial, field: Field) -> Option<Mark> {
    sample.labels.mark(field, field.of(answer).as_deref())
}

/// The head of a Markdown table of [`row`]s for these `fields`.
pub(crate) fn head(fields: &[Field]) -> String {
    let keys: String = fields
        .iter()
        .map(|field| format!(" `{}` |", field.key()))
        .collect();
    format!(
        "| Files |{keys} Facts that are sure | Right, of those |\n|---|{}",
        "---|".repeat(fields.len() + 2)
    )
}

/// Right, wrong and all cases of each field, and how the sure dates, totals and vendors did.
pub(crate) fn row(title: &str, trials: &[&Trial], fields: &[Field]) -> String {
    let mut row = format!("| {title} |");
    for &field in fields {
        let marks: Vec<_> = trials
            .iter()
            .filter_map(|trial| mark(trial, field))
            .collect();
        let count = |wanted| marks.iter().filter(|mark| **mark == wanted).count();
        row += &format!(
            " {} / {} / {} |",
            count(Mark::Right),
            count(Mark::Wrong),
            marks.len()
        );
    }
    let facts = trials
        .iter()
        .flat_map(|trial| FACTS.map(|field| (*trial, field)));
    let facts: Vec<_> = facts
        .filter(|((sample, _), field)| sample.labels.main(*field).is_some())
        .collect();
    let sure = || {
        facts
            .iter()
            .filter(|((_, answer), field)| field.of(answer).is_some() && field.is_sure_in(answer))
    };
    let right = sure()
        .filter(|(trial, field)| mark(trial, *field) == Some(Mark::Right))
        .count();
    let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole.max(1) as f32;
    format!(
        "{row} {:.0}% | {:.1}% |",
        percent(sure().count(), facts.len()),
        percent(right, sure().count())
    )
}

/// A line for each answer that is not right.
pub(crate) fn misses(trials: &[Trial]) -> Vec<String> {
    let fields = trials
        .iter()
        .flat_map(|trial| Field::ALL.map(|field| (trial, field)));
    let missed =
        fields.filter(|(trial, field)| mark(trial, *field).is_some_and(|mark| mark != Mark::Right));
    let line = |((sample, answer), field): (&Trial, Field)| {
        let doubt = if field.is_sure_in(answer) {
            ""
        } else {
            " (unsure)"
        };
        format!(
            "{} {}: {} is {:?}{doubt}, not {:?}",
            sample.set,
            sample.name,
            field.key(),
            field.of(answer),
            sample.labels.main(field)
        )
    };
    missed.map(line).collect()
}
