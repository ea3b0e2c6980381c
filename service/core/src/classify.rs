//! Says what files are, with Gemma where it is at hand.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};

use dz_classify::Classification;
use dz_ml::ollama::ChatModel;
use dz_read::{Content, Reader};

use crate::{
    Engine, Input, Result, Task, guidance::Guides, ignore::Ignores, item::Item, judging::reply_key,
    pipeline::Pipeline, slot::locked, source::Unopened,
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
    /// What was read from it, without its pictures.
    pub content: Content,
    /// The chat model's own words, if it gave a valid answer.
    pub reply: Option<String>,
    /// How long it took to read and to judge.
    pub elapsed: Duration,
}

impl Classified {
    pub(crate) fn new(
        file: PathBuf,
        mut item: Item,
        classification: Classification,
        gemma: Option<&ChatModel>,
        start: Instant,
    ) -> Self {
        let reply = gemma
            .map(|model| reply_key(model, &item))
            .and_then(|key| item.record.replies.remove(&key));
        let mut content = item.record.content;
        content.pictures.clear();
        Self {
            file,
            classification,
            error: item.record.problem,
            notes: content.notes.clone(),
            content,
            reply,
            elapsed: start.elapsed(),
        }
    }
}

impl Engine {
    /// The name of the chat model that classifies, or `None` for the built-in engine.
    pub fn model(&self) -> Result<Option<String>> {
        Ok(self.gemma()?.map(|model| model.name().into()))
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
        let queue = || locked(&queue);
        let guides = Guides::default();
        self.with_pipeline(|pipeline| {
            let first = queue().next;
            self.work_through(
                Task::Classify,
                &inputs[first..],
                |reader, position, input| {
                    let classified =
                        pipeline.classify_input(reader, input, gemma.as_deref(), &guides)?;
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
        guides: &Guides,
    ) -> Result<Classified> {
        let start = Instant::now();
        let mut item = match (&input.text, &input.bytes) {
            (Some(text), _) => self.read_text(reader, &input.path, text)?,
            (_, Some(bytes)) => Item {
                guidance: guides.for_file(self.engine, &input.path),
                ..self.read_bytes(reader, &input.path, bytes)?
            },
            _ => {
                let item = self.read_loose(reader, &input.path)?;
                Item {
                    guidance: guides.for_file(self.engine, &item.path),
                    ..item
                }
            }
        };
        let classification = match &input.reply {
            Some(reply) => self.judge_reply(reader, &mut item, reply)?,
            None => self.judge(reader, &mut item, gemma)?,
        };
        Ok(Classified::new(
            input.path.clone(),
            item,
            classification,
            gemma,
            start,
        ))
    }

    /// Reads a file that may lie outside every indexed folder.
    pub(crate) fn read_loose(&self, reader: &mut Reader, file: &Path) -> Result<Item> {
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
}
