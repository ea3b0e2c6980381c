//! Everything that dz has learned from one content, as the index keeps it.

use std::collections::BTreeMap;

use dz_index::{Index, Stored};
use dz_ml::ocr::Ocr;
use dz_read::{Content, Detail, Format, Picture, ReadError, Reader, Spot};
use dz_types::{Cause, Hash, Result, name::ending};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    recognition::{Recognitions, Turn},
    sections,
    source::{Extent, Source, too_large},
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub(crate) content: Content,
    /// Why the file, or its picture, could not be read.
    pub(crate) problem: Option<String>,
    /// When it is tried again, if the problem may have been the machine's.
    pub(crate) retry_at: Option<Timestamp>,
    /// How often the reader has crashed or timed out on it.
    mishaps: u32,
    /// Whether its first picture has been decoded.
    pub(crate) looked: bool,
    recognitions: Recognitions,
    pub(crate) clues: Clues,
    /// Gemma's raw replies, by model and prompt version.
    pub(crate) replies: BTreeMap<String, String>,
    /// Gemma's description of its picture.
    #[serde(skip)]
    pub(crate) description: String,
    /// The name settles which kind of text a file is, so a new extension means a new reading.
    extension: String,
}

/// What was found out about a paper once its kind was known.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clues {
    /// What they were sought for. When that changes, they are sought again.
    pub(crate) occasion: String,
    /// The vectors of the cells that may be its vendor's name.
    pub(crate) names: Vec<(String, Vec<i8>)>,
    pub(crate) codes: Vec<String>,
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
        let outline_with = |note: String| {
            let mut content = outline();
            content.notes.push(note);
            (content, None)
        };
        let mut record = Self {
            extension: ending(name),
            mishaps: earlier.map_or(0, |earlier| earlier.mishaps),
            ..Self::default()
        };
        (record.content, record.problem) = match &source.extent {
            Extent::Start => (outline(), None),
            Extent::Ends(ends) => match ends
                .load()
                .map(|(start, end)| reader.read_ends(&start, &end, ends.size, name))
            {
                Ok(Ok(content)) => (content, None),
                // It may still play, so it is filed like any other.
                Ok(Err(error)) => outline_with(format!(
                    "Its tags were not read, as {}.",
                    record.note_failure(&error)?
                )),
                Err(error) => outline_with(format!("Its tags were not read: {error}.")),
            },
            Extent::TooLarge if outline().format == Format::Archive => {
                outline_with(format!("Not opened, as {}.", too_large()))
            }
            Extent::TooLarge => (outline(), Some(too_large())),
            Extent::Whole => match reader.read(&source.bytes, name) {
                Ok(content) if content.format == Format::Empty => {
                    (content, Some("it is empty".into()))
                }
                Ok(content) => (content, None),
                Err(error) => (outline(), Some(record.note_failure(&error)?)),
            },
        };
        earlier.inspect(|earlier| record.inherit(earlier));
        Ok(record)
    }

    /// Keeps what the models gave for the same bytes, since they may be slow to come again, or absent.
    fn inherit(&mut self, earlier: &Self) {
        self.recognitions = Recognitions::carried_over(&earlier.content, &mut self.content);
        let (now, then) = (&mut self.content.metadata, &earlier.content.metadata);
        (now.transparent, now.flatness) = (then.transparent, then.flatness);
        self.description.clone_from(&earlier.description);
        if self.content.text == earlier.content.text
            && self.content.members == earlier.content.members
        {
            self.replies.clone_from(&earlier.replies);
        }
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

    /// The first page of the file itself that is a picture.
    pub(crate) fn cover(&self) -> Option<Spot> {
        let page = *self.content.picture_pages.first()?;
        Some(Spot {
            page,
            ..Spot::default()
        })
    }

    /// Decodes the page at `spot`. If that fails, the record says why.
    pub(super) fn draw(
        &mut self,
        reader: &mut Reader,
        source: &Source,
        name: &str,
        spot: &Spot,
    ) -> Result<Option<Picture>> {
        let is_cover = self.cover().as_ref() == Some(spot);
        self.looked |= is_cover;
        let error = match reader.draw(&source.bytes, name, spot, Detail::Print) {
            Ok(picture) => {
                if let Some(content) = self
                    .content
                    .member_mut(&spot.members)
                    .filter(|_| spot.page == 0)
                {
                    (content.metadata.transparent, content.metadata.flatness) =
                        (picture.transparent, picture.flatness);
                }
                return Ok(Some(picture));
            }
            Err(error) if !error.is_about_the_file() => return Err(Cause::Reader.error(error)),
            Err(error) => error,
        };
        match error {
            _ if !is_cover => self.recognitions.fail(spot, error.to_string()),
            ReadError::Unsupported => self
                .content
                .notes
                .push(format!("Its picture was not seen, as {error}.")),
            _ => self.problem = Some(self.note_failure(&error)?),
        }
        if is_cover {
            let Content {
                picture_pages,
                first_pages,
                later_pages,
                ..
            } = &mut self.content;
            [picture_pages, first_pages, later_pages]
                .into_iter()
                .for_each(Vec::clear);
        }
        Ok(None)
    }

    /// Has `ocr` read the `picture` of the page at `spot`, in this `turn`.
    pub(super) fn recognise(&mut self, ocr: &Ocr, spot: &Spot, picture: &Picture, turn: Turn) {
        let text =
            |content: &mut Content| content.member_mut(&spot.members).map(|it| it.text.clone());
        let before = text(&mut self.content);
        match ocr.read(&picture.pixels) {
            Ok(page) => self.recognitions.take(&mut self.content, spot, page),
            Err(error) => {
                self.problem = Some(format!("OCR failed on it: {error}"));
                self.recognitions.fail(spot, "it failed".into());
            }
        }
        if turn == Turn::First && text(&mut self.content) != before {
            // They were given without this text.
            self.replies.clear();
        }
    }

    /// The pages that OCR has yet to read in this `turn`.
    pub(crate) fn unread_pages(&self, turn: Turn) -> Vec<Spot> {
        self.recognitions.pending(&self.content, turn)
    }

    /// The quarter turns, clockwise, that stand the page at `spot` upright.
    pub(crate) fn quarter_turns(&self, spot: &Spot) -> u8 {
        self.recognitions.quarter_turns(spot)
    }

    pub(crate) fn has_unread_print(&self) -> bool {
        self.recognitions.have_unread_print()
    }

    /// What the reader and OCR left out.
    pub(crate) fn notes(&self) -> Vec<String> {
        [
            self.content.notes.clone(),
            self.recognitions.notes(&self.content),
        ]
        .concat()
    }

    /// Whether reading the same bytes under `name` today would give this record.
    pub(crate) fn is_current(&self, name: &str) -> bool {
        let goes_by_name = matches!(
            self.content.format,
            Format::Text | Format::Csv | Format::Markdown | Format::Data | Format::Unknown
        );
        self.content.parsers.are_current()
            && !self.is_due_for_a_retry()
            && (!goes_by_name || self.extension == ending(name))
    }

    /// The stored record. One that cannot be understood counts as missing, and is read again.
    pub(crate) fn load(index: &Index, hash: &Hash) -> Result<Option<Self>> {
        Ok(index.contents().get(hash)?.and_then(|stored| {
            let mut record: Self = serde_json::from_str(&stored.details).ok()?;
            sections::restore(&mut record.content, &stored.text);
            record.description = stored.description;
            Some(record)
        }))
    }

    pub(crate) fn save(&mut self, index: &Index, hash: &Hash) -> Result<()> {
        let mut stored = Stored::default();
        // The text has a column of its own.
        stored.text = sections::take(&mut self.content);
        stored.description.clone_from(&self.description);
        stored.details = serde_json::to_string(self).expect("a record is plain data");
        sections::restore(&mut self.content, &stored.text);
        Ok(index.contents().put(hash, &stored)?)
    }
}
