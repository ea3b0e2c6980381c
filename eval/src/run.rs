//! Puts cases to the engine.

use std::time::Duration;

use dz_core::{Classification, Engine};

use dz_types::{Cause, Result};

use crate::{Cases, Field, Mark, Replies, cases::Case};

const BUILTIN: &str = "builtin";

/// The engine's answers to a set of cases.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) model: String,
    pub(crate) split: String,
    pub(crate) trials: Vec<Trial>,
}

/// One case and its answer.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub(crate) case: Case,
    /// `None` if the file is missing, where a guess from its name earns nothing.
    pub(crate) answer: Option<Classification>,
    pub(crate) error: Option<String>,
    pub(crate) reply: Option<String>,
    pub(crate) elapsed: Duration,
}

impl Cases {
    /// Classifies every case. With `replies`, those stand in for the chat model, and a case that
    /// has none counts as an invalid answer.
    pub fn run(self, engine: &Engine, replies: Option<&Replies>) -> Result<Run> {
        if replies.is_some_and(|replies| {
            !self
                .cases
                .iter()
                .any(|case| replies.by_id.contains_key(&case.id))
        }) {
            return Err(Cause::Invalid.error("none of the replies has the id of a case"));
        }
        let inputs = self.cases.iter().map(|case| match replies {
            Some(replies) => case
                .input
                .clone()
                .with_reply(replies.by_id.get(&case.id).map_or("", String::as_str)),
            None => case.input.clone(),
        });
        let inputs: Vec<_> = inputs.collect();
        let (mut cases, mut trials) = (self.cases.into_iter(), Vec::new());
        engine.classifier().classify(&inputs, |classified| {
            let case = cases.next().expect("one result for each input");
            let is_there = case.file.as_ref().is_none_or(|file| file.exists());
            trials.push(Trial {
                case,
                answer: is_there.then_some(classified.classification),
                error: classified.error,
                reply: classified.reply,
                elapsed: classified.elapsed,
            });
        })?;
        let model = match replies {
            Some(Replies {
                model: Some(model), ..
            }) => format!("replay of {model}"),
            Some(_) => "replay".into(),
            None => engine
                .models()
                .gemma
                .name()?
                .unwrap_or_else(|| BUILTIN.into()),
        };
        Ok(Run {
            model,
            split: self.split,
            trials,
        })
    }
}

impl Trial {
    pub(crate) fn value(&self, field: Field) -> Option<String> {
        field.of(self.answer.as_ref()?)
    }

    /// `None` if the case has no label for `field`.
    pub(crate) fn mark(&self, field: Field) -> Option<Mark> {
        let mark = self.case.labels.mark(field, self.value(field).as_deref())?;
        Some(if self.answer.is_some() {
            mark
        } else {
            Mark::Blank
        })
    }

    /// Whether `field` has a value that is not listed as one to check.
    pub(crate) fn is_sure(&self, field: Field) -> bool {
        self.answer
            .as_ref()
            .is_some_and(|answer| field.of(answer).is_some() && field.is_sure_in(answer))
    }

    pub(crate) fn confidence(&self) -> f32 {
        self.answer.as_ref().map_or(0.0, |answer| answer.confidence)
    }

    pub(crate) fn is_invalid(&self) -> bool {
        self.answer
            .as_ref()
            .is_some_and(|answer| answer.invalid_answer)
    }
}
