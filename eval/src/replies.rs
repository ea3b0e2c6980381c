//! A model's saved replies.

use std::{collections::HashMap, path::Path};

use serde_json::{Value, json};

use dz_types::{Cause, Result};

use crate::{NewFile, Run, lines};

/// What a model replied to each case.
#[derive(Clone, Debug)]
pub struct Replies {
    pub(crate) by_id: HashMap<String, String>,
    /// The first model that a line names.
    pub(crate) model: Option<String>,
}

impl Replies {
    /// Reads lines of `{id, reply}`, where `reply` is the model's text or the object in it.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut by_id, mut model) = (HashMap::new(), None);
        lines::read(path, |line| {
            let id = line.text("id")?.ok_or("it has no `id`")?;
            let reply = match line.get("reply").ok_or("it has no `reply`")? {
                Value::String(text) => text.clone(),
                object => object.to_string(),
            };
            model = model.take().or(line.text("model")?);
            match by_id.insert(id.clone(), reply) {
                None => Ok(()),
                Some(_) => Err(format!("the id {id:?} already has a reply")),
            }
        })?;
        Ok(Self { by_id, model })
    }
}

impl Run {
    /// Writes the chat model's replies as [`Replies::read`] reads them; an invalid one as empty.
    pub fn save_replies(&self, file: NewFile) -> Result<()> {
        let asked = self.trials.iter().filter_map(|trial| {
            let reply = trial
                .reply
                .as_deref()
                .or(trial.is_invalid().then_some(""))?;
            Some(json!({"id": trial.case.id, "model": self.model, "reply": reply}))
        });
        let lines: Vec<_> = asked.collect();
        if lines.is_empty() {
            return Err(Cause::Invalid
                .error("there are no replies to save, as no chat model was asked; set DZ_MODEL"));
        }
        file.write(&lines)
    }
}
