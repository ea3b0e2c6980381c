//! Whether one of the user's own kinds fits better than the built-in one that won.
//! There are no labelled files of a user's kinds to fit on, so these few weights are set by hand.

use std::collections::HashSet;

use super::{
    embedding::Prototypes,
    verdict::{Verdict, ceiling, is_settled},
};
use crate::custom::terms;
use crate::reading::Reading;
use crate::text::row::word_count;
use crate::{CustomKind, Reason};
use dz_types::Kind;

/// The weight of one standard deviation by which its description is nearer than any built-in one.
const NEARNESS: f32 = 3.0;
/// The rows in which a kind's name can be a heading, and those in which its words are sought.
const HEAD_ROWS: usize = 6;
const OPENING_ROWS: usize = 60;

/// Sets the verdict's custom kind, if the evidence for one is better than even.
pub(super) fn weigh(reading: &Reading, prototypes: Option<&Prototypes>, verdict: &mut Verdict) {
    let kinds = reading.subject.custom_kinds;
    let is_inert = matches!(verdict.kind, Kind::Temp | Kind::Installer);
    if kinds.is_empty() || is_inert && is_settled(reading, verdict.kind) {
        return;
    }
    let words = Words::of(reading);
    let mut scored: Vec<_> = kinds
        .iter()
        .map(|custom| {
            let reasons = evidence(reading, prototypes, &words, custom, verdict);
            (
                reasons.iter().map(|reason| reason.weight).sum::<f32>(),
                custom,
                reasons,
            )
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored[0].0;
    if best <= 0.0 {
        return;
    }
    let rivals: f32 = scored.iter().map(|(score, ..)| (score - best).exp()).sum();
    let (_, custom, reasons) = scored.swap_remove(0);
    let saw_picture = custom.vector.is_some() && reading.subject.picture_vector.is_some();
    verdict.confidence =
        (1.0 / (rivals + (-best).exp())).min(ceiling(reading, verdict.kind, saw_picture));
    verdict.custom = Some(custom.name.clone());
    verdict.reasons.splice(..0, reasons);
}

/// A file's words, by how prominent they are.
struct Words {
    in_name: Vec<String>,
    headings: Vec<Vec<String>>,
    opening: HashSet<String>,
}

impl Words {
    fn of(reading: &Reading) -> Words {
        let cells = reading
            .rows
            .iter()
            .take(HEAD_ROWS)
            .flat_map(|row| row.cells().map(|cell| &row.text[cell]));
        Words {
            in_name: terms(&reading.name.stem.text),
            headings: cells
                .chain(reading.metadata.heading.as_deref())
                .filter(|cell| word_count(cell) <= 6)
                .map(terms)
                .collect(),
            opening: reading
                .rows
                .iter()
                .take(OPENING_ROWS)
                .flat_map(|row| terms(&row.text))
                .collect(),
        }
    }
}

/// Whether `words` hold `name`, however either is spaced: "pay slip" and "payslip" are one.
fn spells(words: &[String], name: &[String]) -> bool {
    let joined = name.concat();
    (1..=name.len() + 1).any(|length| words.windows(length).any(|run| run.concat() == joined))
}

/// The log-odds of `custom` against the built-in kind, to which the reasons are credited.
fn evidence(
    reading: &Reading,
    prototypes: Option<&Prototypes>,
    words: &Words,
    custom: &CustomKind,
    verdict: &Verdict,
) -> Vec<Reason> {
    let mut reasons = Vec::new();
    let mut add = |weight: f32, detail: &str| {
        reasons.push(Reason {
            kind: verdict.kind,
            weight,
            detail: format!("as {}: {detail}", custom.name),
        });
    };
    // A broad kind is where a user's own kinds would otherwise land; a precise one has a claim.
    if verdict.kind.is_commercial() || verdict.kind == Kind::Manual {
        add(-2.0 * verdict.confidence, "a built-in kind fits");
    }
    let lead = prototypes.and_then(|prototypes| prototypes.lead_of(reading, custom));
    match lead {
        Some(lead) => add(
            (NEARNESS * lead).clamp(-6.0, 6.0) - 1.5,
            "its likeness to the description",
        ),
        None => add(-2.0, "only its words can be compared"),
    }
    let name = &custom.name_terms;
    if words.headings.iter().any(|heading| spells(heading, name)) {
        add(3.5, "it is headed so");
    } else if !name.is_empty() && name.iter().all(|term| words.opening.contains(term)) {
        add(1.0, "it uses that word");
    }
    if spells(&words.in_name, name) {
        add(2.5, "its name says so");
    }
    let wanted = &custom.description_terms;
    let found = wanted.iter().filter(|term| words.opening.contains(*term));
    let found = found.count();
    // The likeness has counted these words already.
    let worth = if lead.is_some() { 1.0 } else { 3.5 };
    if found >= 2 {
        add(
            worth * found as f32 / wanted.len() as f32,
            "it has words of the description",
        );
    }
    reasons
}
