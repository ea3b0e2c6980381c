//! A file in hand, with all that is known of its content.

use std::{
    panic::catch_unwind,
    path::{Path, PathBuf},
};

use dz_index::Part;
use dz_read::{Content, Member, Picture};
use dz_types::{Hash, name::is_temporary};

use super::{
    passages,
    record::Record,
    source::{self, Source, Unopened, name_of},
};
use crate::stages::Stages;

pub(crate) struct Item {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    /// `None` if it is known by its name alone.
    pub(crate) hash: Option<Hash>,
    pub(crate) record: Record,
    /// Its bytes, if it is not on the disk or they have been loaded.
    pub(crate) source: Option<Source>,
    /// Its first picture, once that has been decoded.
    pub(crate) cover: Option<Picture>,
    /// The names that it had before it was moved.
    pub(crate) former_names: Vec<String>,
    /// A saved reply that stands in for the chat model's.
    pub(crate) replay: Option<String>,
}

impl Item {
    pub(crate) fn new(path: &Path, hash: Option<Hash>, record: Record) -> Self {
        Self {
            path: path.into(),
            name: name_of(path),
            hash,
            record,
            source: None,
            cover: None,
            former_names: Vec::new(),
            replay: None,
        }
    }

    pub(crate) fn unopened(path: &Path, cause: Unopened) -> Self {
        let mut record = Record::default();
        match cause {
            Unopened::Skipped(reason) => record
                .content
                .notes
                .push(format!("Not opened, as {reason}.")),
            Unopened::Failed(problem) => record.problem = Some(problem),
        }
        Self::new(path, None, record)
    }

    /// Loads its bytes, unless the file has changed since it was read.
    pub(super) fn load(&mut self) {
        if self.source.is_none() {
            self.source = source::open(&self.path)
                .ok()
                .filter(|it| Some(it.hash) == self.hash);
        }
    }

    /// The member whose kind and facts it takes.
    pub(crate) fn wrapped(&self) -> Option<&Member> {
        // A text that trips the classifier must not stop the run.
        let find = || catch_unwind(|| dz_classify::wrapped(&self.record.content)).ok()?;
        (!self.record.content.members.is_empty() && !is_temporary(&self.path)).then(find)?
    }

    /// The name and the content that it is judged by: its own, or those of the member that it wraps.
    pub(crate) fn subject(&self) -> (&str, &Content) {
        match self.wrapped() {
            Some(member) => (
                member.name.rsplit('/').next().unwrap_or_default(),
                &member.content,
            ),
            None => (&self.name, &self.record.content),
        }
    }

    /// Whether there is anything to show a chat model.
    pub(crate) fn has_content(&self) -> bool {
        self.record.cover().is_some() || !self.subject().1.text.trim().is_empty()
    }

    /// The texts that stand for it, each with its stage.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (Stages, Part, String)> + use<> {
        let passages = passages::of_file(&self.record.content, self.subject().1).into_iter();
        let passages = passages.map(|(start, text)| {
            let stage = if start == 0 {
                Stages::EMBED_TEXT
            } else {
                Stages::EMBED_PASSAGES
            };
            (stage, Part::Passage(start), text)
        });
        let description = (
            Stages::EMBED_TEXT,
            Part::Description,
            self.record.description.clone(),
        );
        passages
            .chain([description])
            .filter(|(.., text)| !text.is_empty())
    }
}
