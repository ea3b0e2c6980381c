//! Says what files are, with Gemma where it is at hand.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use dz_classify::{Classification, gemma};
use dz_ml::ollama::ChatModel;
use dz_read::Reader;

use crate::{
    Engine, Result, Task,
    ignore::Ignores,
    pipeline::{Item, Pipeline, stage},
    source::Unopened,
};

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
}

impl Engine {
    /// Classifies `files`, and hands each result to `deliver` in their order.
    pub fn classify(
        &self,
        files: &[PathBuf],
        deliver: impl FnMut(Classified) + Send,
    ) -> Result<()> {
        let gemma = self.gemma()?;
        let queue = Mutex::new(InOrder {
            next: 0,
            early: BTreeMap::new(),
            deliver,
        });
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.with_pipeline(|pipeline| {
            let first = queue().next;
            self.work_through(Task::Classify, &files[first..], |reader, position, file| {
                let classified = pipeline.classify_file(reader, file, gemma)?;
                queue().push(first + position, classified);
                Ok(())
            })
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
    fn classify_file(
        &self,
        reader: &mut Reader,
        file: &Path,
        gemma: Option<&ChatModel>,
    ) -> Result<Classified> {
        let mut item = match file.canonicalize() {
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
        let classification = self.judge(reader, &mut item, gemma)?;
        let (error, notes) = (item.record.problem, item.record.content.notes);
        Ok(Classified {
            file: file.into(),
            classification,
            error,
            notes,
        })
    }

    /// Runs the models that `item` still needs, and classifies it.
    pub(crate) fn judge(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        gemma: Option<&ChatModel>,
    ) -> Result<Classification> {
        if item.hash.is_some() {
            // Vectors of another model must be gone before the missing ones are counted.
            self.embedder()?;
        }
        self.advance(reader, item, stage::UNDERSTAND)?;
        let has_content = item.record.has_pictures() || !item.record.content.text.trim().is_empty();
        match gemma {
            Some(model) if has_content => self.judge_with_gemma(reader, item, model),
            _ => self.classify(item),
        }
    }

    fn judge_with_gemma(
        &self,
        reader: &mut Reader,
        item: &mut Item,
        model: &ChatModel,
    ) -> Result<Classification> {
        let key = format!(
            "{} {} {}",
            model.name(),
            model.digest(),
            gemma::PROMPT_VERSION
        );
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
