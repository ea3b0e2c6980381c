//! Everything that dz has learned from one content, as the index keeps it.

use std::{collections::BTreeMap, mem};

use dz_index::{Index, Stored};
use dz_ml::ocr::{self, Ocr};
use dz_read::{Content, Format, ReadError, Reader, Want};
use dz_types::{Cause, Hash, Result, name::ending};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    recognition::recognise,
    source::{Extent, Source, too_large},
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub(crate) content: Content,
    /// Why the file, or its pictures, could not be read.
    pub(crate) problem: Option<String>,
    /// When it is tried again, if the problem may have been the machine's.
    pub(crate) retry_at: Option<Timestamp>,
    /// How often the reader has crashed or timed out on it.
    mishaps: u32,
    /// Whether its pictures have been decoded.
    pub(crate) looked: bool,
    /// The version of OCR whose text is in the content.
    pub(crate) ocr_version: Option<u32>,
    /// Gemma's raw replies, by model and prompt version.
    pub(crate) replies: BTreeMap<String, String>,
    /// Gemma's description of its picture.
    #[serde(skip)]
    pub(crate) description: String,
    reader_version: u32,
    /// The name settles which kind of text a file is, so a new extension means a new reading.
    extension: String,
}

impl Record {
    /// Reads the text and metadata of `source`, which gave the `earlier` record before.
    pub(crate) fn read(
        reader: &mut Reader,
        source: &Source,
        name: &str,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let outline = || dz_read::identify(&source.bytes, name);
        let mut record = Self {
            reader_version: dz_read::VERSION,
            extension: ending(name),
            mishaps: earlier.map_or(0, |earlier| earlier.mishaps),
            ..Self::default()
        };
        (record.content, record.problem) = match source.extent {
            Extent::Start => (outline(), None),
            Extent::TooLarge if outline().format == Format::Archive => (outline(), None),
            Extent::TooLarge => (outline(), Some(too_large())),
            Extent::Whole => match reader.read(&source.bytes, name, Want::Text) {
                Ok(content) if content.format == Format::Empty => {
                    (content, Some("it is empty".into()))
                }
                Ok(content) => (content, None),
                Err(error) => (outline(), Some(record.note_failure(&error)?)),
            },
        };
        Ok(record)
    }

    /// Gives the problem. A fault that is surely not the file's stops the run, so that none is blamed.
    fn note_failure(&mut self, error: &ReadError) -> Result<String> {
        if !error.is_about_the_file() {
            return Err(Cause::Reader.error(error));
        } else if error.may_pass() {
            // At once, and then after 1, 8, 27 hours and so on, so that a file that is to blame costs little.
            let wait = SignedDuration::from_hours(i64::from(self.mishaps.min(20)).pow(3));
            (self.retry_at, self.mishaps) = (Some(Timestamp::now() + wait), self.mishaps + 1);
        }
        Ok(error.to_string())
    }

    pub(crate) fn is_due_for_a_retry(&self) -> bool {
        self.retry_at.is_some_and(|at| at <= Timestamp::now())
    }

    /// Decodes the pictures of `source`, which stay in memory but are not stored, and has `ocr` read them.
    pub(crate) fn look(
        &mut self,
        reader: &mut Reader,
        source: &Source,
        name: &str,
        ocr: Option<&Ocr>,
    ) -> Result<()> {
        match (reader.read(&source.bytes, name, Want::Pictures), ocr) {
            (Err(error), _) => self.problem = Some(self.note_failure(&error)?),
            (Ok(seen), Some(ocr)) => {
                self.content = seen;
                self.problem = recognise(ocr, &mut self.content)
                    .err()
                    .map(|error| format!("OCR failed on it: {error}"));
                self.ocr_version = Some(ocr::VERSION);
                // They were given without this text.
                self.replies.clear();
            }
            (Ok(seen), None) if self.ocr_version.is_some() => self.content.pictures = seen.pictures,
            (Ok(seen), None) => self.content = seen,
        }
        if self.content.pictures.is_empty() {
            self.content.picture_pages.clear();
        }
        self.looked = true;
        Ok(())
    }

    /// Whether reading the same bytes under `name` today would give this record.
    pub(crate) fn is_current(&self, name: &str) -> bool {
        let goes_by_name = matches!(
            self.content.format,
            Format::Text | Format::Csv | Format::Markdown | Format::Data | Format::Unknown
        );
        self.reader_version == dz_read::VERSION
            && !self.is_due_for_a_retry()
            && (!goes_by_name || self.extension == ending(name))
    }

    pub(crate) fn has_pictures(&self) -> bool {
        !self.content.picture_pages.is_empty()
    }

    /// The stored record. One that cannot be understood counts as missing, and is read again.
    pub(crate) fn load(index: &Index, hash: &Hash) -> Result<Option<Self>> {
        Ok(index.content(hash)?.and_then(|stored| {
            let mut record: Self = serde_json::from_str(&stored.details).ok()?;
            record.content.text = stored.text;
            record.description = stored.description;
            Some(record)
        }))
    }

    pub(crate) fn save(&mut self, index: &Index, hash: &Hash) -> Result<()> {
        let mut stored = Stored::default();
        // The text has a column of its own.
        stored.text = mem::take(&mut self.content.text);
        stored.description.clone_from(&self.description);
        stored.details = serde_json::to_string(self).expect("a record is plain data");
        let outcome = index.put_content(hash, &stored);
        self.content.text = stored.text;
        Ok(outcome?)
    }
}
