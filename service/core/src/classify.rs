//! Says what files are, with Gemma where it is at hand.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use dz_classify::{Classification, gemma};
use dz_ml::ollama::ChatModel;
use dz_read::{Content, Reader};

use crate::{
    Engine, Input, Result, Task,
    ignore::Ignores,
    pipeline::{Item, Pipeline, stage},
    source::Unopened,
};

/// The engine that a saved reply is credited to.
const REPLAY: &str = "replay";

/// What a file is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Classified {
    /// The file, as it was named.
    pub file: PathBuf,
    /// The answer. For a file that could not be read, it rests on the name.
    pub classification: Classification,
    /// Why it could not be read.
    pub error: Option<String>,
    /// What was left out in reading it.
    pub notes: Vec<String>,
    /// What was read from it, without its pictures.
    pub content: Content,
    /// The chat model's own words, if it gave a valid answer.
    pub reply: Option<String>,
    /// How long it took to read and to judge.
    pub elapsed: Duration,
}

impl Engine {
    /// The name of the chat model that classifies, or `None` for the built-in engine.
    pub fn model(&self) -> Result<Option<&str>> {
        Ok(self.gemma()?.map(ChatModel::name))
    }

    /// Classifies `files`, and hands each result to `deliver` in their order.
    pub fn classify(
        &self,
        files: &[PathBuf],
        deliver: impl FnMut(Classified) + Send,
    ) -> Result<()> {
        let inputs: Vec<_> = files.iter().map(Input::file).collect();
        self.classify_inputs(&inputs, deliver)
    }

    /// As [`Self::classify`], for inputs that may bring their text or a saved reply.
    pub fn classify_inputs(
        &self,
        inputs: &[Input],
        deliver: impl FnMut(Classified) + Send,
    ) -> Result<()> {
        let all_replayed = inputs.iter().all(|input| input.reply.is_some());
        let gemma = if all_replayed { None } else { self.gemma()? };
        let queue = Mutex::new(InOrder {
            next: 0,
            early: BTreeMap::new(),
            deliver,
        });
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.with_pipeline(|pipeline| {
            let first = queue().next;
            self.work_through(
                Task::Classify,
                &inputs[first..],
                |reader, position, input| {
                    let classified = pipeline.classify_input(reader, input, gemma)?;
                    queue().push(first + position, classified);
                    Ok(())
                },
            )
        })
    }
}

/// Holds back results that are ready before their turn.
struct InOrder<F> {
    next: usize,
    early: BTreeMap<usize, Classified>,
    deliver: F,
}

impl<F: FnMut(Classified)> InOrder<F> {
    fn push(&mut self, position: usize, classified: Classified) {
        self.early.insert(position, classified);
        while let Some(classified) = self.early.remove(&self.next) {
            (self.deliver)(classified);
            self.next += 1;
        }
    }
}

impl Pipeline<'_> {
    fn classify_input(
        &self,
        reader: &mut Reader,
        input: &Input,
        gemma: Option<&ChatModel>,
    ) -> Result<Classified> {
        let start = Instant::now();
        let mut item = match &input.text {
            Some(text) => self.read_text(reader, &input.path, text)?,
            None => self.read_loose(reader, &input.path)?,
        };
        let classification = match &input.reply {
            Some(reply) => self.judge_reply(reader, &mut item, reply)?,
            None => self.judge(reader, &mut item, gemma)?,
        };
        let reply = gemma.and_then(|model| item.record.replies.remove(&reply_key(model)));
        let mut content = item.record.content;
        content.pictures.clear();
        Ok(Classified {
            file: input.path.clone(),
            classification,
            error: item.record.problem,
            notes: content.notes.clone(),
            content,
            reply,
            elapsed: start.elapsed(),
        })
    }

    /// Reads a file that may lie outside every indexed folder.
    fn read_loose(&self, reader: &mut Reader, file: &Path) -> Result<Item> {
        let item = match file.canonicalize() {
            Err(error) => Item::unopened(file, error.into()),
            Ok(path) if Ignores::above(&path)?.is_none() => Item::unopened(
                file,
                Unopened::Failed("it is matched by .dropzoneignore, so it is not opened".into()),
            ),
            Ok(path) => self.read(reader, &path)?,
        };
        if let Some(hash) = &item.hash {
            self.index.keep_loose(&item.path, hash)?;
        }
        Ok(item)
    }

    /// Runs the models that `item` still needs, and classifies it.
    pub(crate) fn judge(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        gemma: Option<&ChatModel>,
    ) -> Result<Classification> {
        self.understand(reader, item)?;
        match gemma {
            Some(model) if has_content(item) => self.judge_with_gemma(reader, item, model),
            _ => self.classify(item),
        }
    }

    /// As [`Self::judge`], with `reply` in the place of the model's.
    fn judge_reply(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        reply: &str,
    ) -> Result<Classification> {
        self.understand(reader, item)?;
        if !has_content(item) {
            return self.classify(item);
        }
        self.with_subject(item, |subject, prototypes| {
            gemma::judge(subject, prototypes, reply, REPLAY)
        })
    }

    fn understand(&self, reader: &mut Reader, item: &mut Item) -> Result<()> {
        if item.hash.is_some() {
            // Vectors of another model must be gone before the missing ones are counted.
            self.embedder()?;
        }
        self.advance(reader, item, stage::UNDERSTAND)
    }

    fn judge_with_gemma(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        model: &ChatModel,
    ) -> Result<Classification> {
        let key = reply_key(model);
        let cached = item.record.replies.get(&key).cloned();
        let reply = match &cached {
            Some(reply) => reply.clone(),
            None => {
                self.look(reader, item)?;
                match self.with_subject(item, |subject, _| gemma::ask(model, subject))? {
                    Ok(reply) => reply,
                    Err(error) if error.is_unavailable() => return Err(error.into()),
                    // One bad request costs one answer: an empty reply is judged invalid.
                    Err(error) => {
                        item.record
                            .content
                            .notes
                            .push(format!("{} gave no answer: {error}", model.name()));
                        String::new()
                    }
                }
            }
        };
        let classification = self.with_subject(item, |subject, prototypes| {
            gemma::judge(subject, prototypes, &reply, model.name())
        })?;

        if let Some(hash) = item
            .hash
            .filter(|_| cached.is_none() && !classification.invalid_answer)
        {
            item.record.replies.insert(key, reply);
            if let Some(description) = &classification.description {
                item.record.description.clone_from(description);
            }
            item.record.save(&self.index, &hash)?;
            self.index.mark_pending(&hash, self.missing_stages(item)?)?;
        }
        Ok(classification)
    }
}

/// Whether there is anything to show a chat model.
fn has_content(item: &Item) -> bool {
    item.record.has_pictures() || !item.record.content.text.trim().is_empty()
}

fn reply_key(model: &ChatModel) -> String {
    format!(
        "{} {} {}",
        model.name(),
        model.digest(),
        gemma::PROMPT_VERSION
    )
}
