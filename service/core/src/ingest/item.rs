//! A file in hand, with all that is known of its content.

use std::path::{Path, PathBuf};

use dz_index::Part;
use dz_read::Format;
use dz_types::Hash;

use super::{
    passages::passages,
    record::Record,
    source::{Source, Unopened, name_of},
};
use crate::stages::Stages;

const STRAY_TEXT_BYTES: usize = 30;

pub(crate) struct Item {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    /// `None` if it is known by its name alone.
    pub(crate) hash: Option<Hash>,
    pub(crate) record: Record,
    /// Its bytes, if it is not on the disk.
    pub(crate) source: Option<Source>,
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

    /// Whether there is anything to show a chat model.
    pub(crate) fn has_content(&self) -> bool {
        self.record.has_pictures() || !self.record.content.text.trim().is_empty()
    }

    /// The texts that stand for it, each with its stage.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (Stages, Part, String)> {
        let Record {
            content,
            description,
            ..
        } = &self.record;
        // The rest of a table or a listing means what its start means.
        let is_prose = !matches!(
            content.format,
            Format::Csv | Format::Workbook | Format::Data | Format::Archive
        );
        // A sign or a brand in a photo is not what the photo is about.
        let is_stray = content.format == Format::Picture && content.text.len() < STRAY_TEXT_BYTES;
        let passages = passages(if is_stray { "" } else { &content.text })
            .into_iter()
            .zip(0..)
            .take_while(move |(_, number)| is_prose || *number == 0);
        let passages = passages.map(|(text, number)| {
            (
                if number == 0 {
                    Stages::EMBED_TEXT
                } else {
                    Stages::EMBED_PASSAGES
                },
                Part::Passage(number),
                text,
            )
        });
        passages.chain(
            (!description.is_empty())
                .then(|| (Stages::EMBED_TEXT, Part::Description, description.clone())),
        )
    }
}
