//! Turns cases into chats to fine-tune a model on.

use dz_classify::{Subject, gemma};
use dz_core::{Classified, Engine};
use serde_json::{Value, json};

use dz_types::{Cause, Result};

use crate::{Cases, Field, NewFile, cases::Case};

/// Labels carry no confidence, and a model should not learn to claim certainty.
const CONFIDENCE: f64 = 0.95;

impl Cases {
    /// Writes a chat for each case that has text and a labelled kind, and gives their number.
    pub fn export_training(&self, engine: &Engine, file: NewFile) -> Result<usize> {
        let cases: Vec<_> = self
            .cases
            .iter()
            .filter(|case| case.label(Field::Category).is_some())
            .collect();
        // Replaying the labels gives the title, and the unlabelled facts, that go with the right kind.
        let inputs = cases
            .iter()
            .map(|case| case.input.clone().with_reply(answer(case, "", |_| None)));
        let inputs: Vec<_> = inputs.collect();
        let (mut cases, mut chats) = (cases.into_iter(), Vec::new());
        engine.classifier().classify(&inputs, |classified| {
            chats.extend(cases.next().and_then(|case| chat(case, &classified)));
        })?;
        if chats.is_empty() {
            return Err(Cause::Invalid
                .error("no case has both text and a `category`, so there is nothing to export"));
        }
        file.write(&chats)?;
        Ok(chats.len())
    }
}

fn chat(case: &Case, classified: &Classified) -> Option<Value> {
    if classified.content.text.trim().is_empty() {
        return None;
    }
    let name = classified.file.file_name()?.to_string_lossy();
    let gemma::Question { system, user, .. } =
        gemma::Question::about(&Subject::new(&name, &classified.content), false);
    let found = &classified.classification;
    Some(json!({"messages": [
        {"role": "system", "content": system},
        {"role": "user", "content": user},
        {"role": "assistant", "content": answer(case, &found.title, |field| field.of(found))},
    ]}))
}

/// The reply that a perfect model would give.
fn answer(case: &Case, title: &str, unlabelled: impl Fn(Field) -> Option<String>) -> String {
    let value = |field| {
        if case.labels.0.contains_key(&field) {
            case.label(field)
        } else {
            unlabelled(field)
        }
    };
    let answer = json!({
        "category": value(Field::Category),
        "confidence": CONFIDENCE,
        "title": title,
        "date": value(Field::Date),
        "vendor": value(Field::Vendor),
        "total": value(Field::Total),
        "description": null,
    });
    answer.to_string()
}
