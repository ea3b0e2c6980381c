//! Says what files are, with Gemma where it is at hand.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use dz_classify::{Classification, Prototypes, Subject};
use dz_read::Content;
use dz_types::Result;
use parking_lot::Mutex;

use super::{
    clues,
    guidance::Guides,
    judge::{Effort, Judge},
};
use crate::{
    Input, Task,
    context::Context,
    ingest::{Ingest, Item, Store, Turn, work_through},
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
    /// What was read from it.
    pub content: Content,
    /// The chat model's own words, if it gave a valid answer.
    pub reply: Option<String>,
    /// How long it took to read and to judge.
    pub elapsed: Duration,
}

impl Classified {
    pub(crate) fn new(
        file: PathBuf,
        item: Item,
        classification: Classification,
        reply: Option<String>,
        start: Instant,
    ) -> Self {
        let mut notes = item.record.notes();
        let later = item.record.unread_pages(Turn::Later).len();
        if later > 0 {
            notes.push(format!(
                "OCR has yet to read {later} of its pages and pictures; `dz index` does that."
            ));
        }
        let mut content = item.record.content;
        content.notes.clone_from(&notes);
        Self {
            file,
            classification,
            error: item.record.problem,
            notes,
            content,
            reply,
            elapsed: start.elapsed(),
        }
    }
}

/// Says what files are, wherever they lie.
pub struct Classifier<'a> {
    pub(crate) context: &'a Context,
}

impl Classifier<'_> {
    /// Classifies `inputs`, and hands each result to `deliver` in their order.
    pub fn classify(&self, inputs: &[Input], deliver: impl FnMut(Classified) + Send) -> Result<()> {
        if inputs.iter().any(|input| input.reply.is_none()) {
            // A model that was named and is missing stops the work before any is done.
            self.context.models.gemma.get()?;
        }
        let (queue, guides) = (
            Mutex::new(InOrder {
                next: 0,
                early: BTreeMap::new(),
                deliver,
            }),
            Guides::default(),
        );
        Store::with(self.context, |store| {
            let (judge, first) = (Judge::new(store), queue.lock().next);
            work_through(
                store,
                Task::Classify,
                &inputs[first..],
                |ingest, position, input| {
                    let (start, mut item) = (Instant::now(), ingest.read_input(input)?);
                    let guidance = input
                        .text
                        .is_none()
                        .then(|| guides.for_file(self.context, &item.path))
                        .flatten();
                    let answer =
                        judge.decide(ingest, &mut item, guidance.as_deref(), Effort::Full)?;
                    let reply = input
                        .reply
                        .is_none()
                        .then(|| judge.stored_reply(&item, guidance.as_deref()))
                        .flatten();
                    queue.lock().push(
                        first + position,
                        Classified::new(input.path.clone(), item, answer, reply, start),
                    );
                    Ok(())
                },
            )
        })
    }

    /// Shows `observer` each of `inputs`, by its position, as the scorer sees it. For fitting weights.
    pub fn observe(
        &self,
        inputs: &[Input],
        mut observer: impl FnMut(usize, &Subject, Option<&Prototypes>),
    ) -> Result<()> {
        self.classify(inputs, drop)?;
        Store::with(self.context, |store| {
            let (judge, mut reader) = (Judge::new(store), self.context.reader());
            inputs.iter().enumerate().try_for_each(|(position, input)| {
                let item = Ingest::new(store, &mut reader).read_input(input)?;
                judge.show(&item, None, |subject, prototypes| {
                    observer(position, subject, prototypes)
                })
            })
        })
    }

    /// The vector of a `cell`, if the built-in embedder is in use. For fitting weights.
    pub fn name_vector(&self, cell: &str) -> Result<Option<Vec<i8>>> {
        Store::with(self.context, |store| clues::embed(store, cell))
    }

    /// Classifies one input.
    pub fn classify_one(&self, input: Input) -> Result<Classified> {
        let mut result = None;
        self.classify(&[input], |classified| result = Some(classified))?;
        Ok(result.expect("each input gets a result"))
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
