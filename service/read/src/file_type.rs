//! What a row of the table of formats holds, and how a file's row is found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::job::Job;
use crate::probe::{Probe, lists};
use crate::table::TABLE;
use crate::{Content, Detail, Format, Picture};

/// Gives a file's own text and metadata, and offers its members to the job.
pub(crate) type Read = fn(&[u8], &mut Job) -> Result<Content>;
/// Gives the picture of a page.
pub(crate) type Draw = fn(&[u8], u32, Detail) -> Result<Picture>;

pub(crate) struct FileType {
    /// Stored with each file that it read, so it never changes.
    pub(crate) name: &'static str,
    /// Raised whenever the same bytes would read differently, or belong to another row.
    pub(crate) version: u32,
    pub(crate) format: Format,
    /// Empty where `infer` knows which of several it is.
    pub(crate) media_type: &'static str,
    pub(crate) endings: &'static str,
    pub(crate) signs: &'static [Sign],
    pub(crate) read: Read,
    pub(crate) draw: Option<Draw>,
}

/// A way to recognise a type.
pub(crate) enum Sign {
    /// The bytes leave no doubt.
    Sure(fn(&Probe) -> bool),
    /// A zip with one of these entries.
    Zip(&'static [&'static str]),
    /// A zip whose `mimetype` entry names the type.
    Declared,
    /// A compound file with one of these streams.
    Compound(&'static [&'static str]),
    /// Text with one of the type's endings.
    Named,
    /// What holds when neither the bytes nor the name point to any type.
    Otherwise(fn(&Probe) -> bool),
}

impl FileType {
    /// The first row that is sure of the file; else that its name points to; else that may be it.
    pub(crate) fn of(probe: &Probe) -> &'static Self {
        let tests = [Self::is_sure_of, Self::is_named_by, Self::may_be];
        let first = |test: fn(&Self, &Sign, &Probe) -> bool| {
            let fits = |row: &&Self| row.signs.iter().any(|sign| test(row, sign, probe));
            TABLE.iter().find(fits)
        };
        let found = tests.into_iter().find_map(first);
        found.expect("the last row takes any file")
    }

    fn is_sure_of(&self, sign: &Sign, probe: &Probe) -> bool {
        let holds_any = |names: &[&str]| names.iter().any(|name| probe.holds(name));
        match sign {
            Sign::Sure(test) => test(probe),
            Sign::Zip(entries) => probe.is_zip() && holds_any(entries),
            Sign::Declared => probe.declares(self.media_type),
            Sign::Compound(streams) => probe.is_compound() && holds_any(streams),
            Sign::Named | Sign::Otherwise(_) => false,
        }
    }

    /// For a container, the ending only stands in for a directory that was not opened.
    fn is_named_by(&self, sign: &Sign, probe: &Probe) -> bool {
        let is_open = match sign {
            Sign::Named => probe.is_text(),
            Sign::Zip(_) | Sign::Declared => probe.is_zip() && !probe.knows_directory(),
            Sign::Compound(_) => probe.is_compound() && !probe.knows_directory(),
            Sign::Sure(_) | Sign::Otherwise(_) => false,
        };
        is_open && lists(self.endings, &probe.ending)
    }

    fn may_be(&self, sign: &Sign, probe: &Probe) -> bool {
        matches!(sign, Sign::Otherwise(test) if test(probe))
    }

    /// Says in `content` that it is of this type.
    pub(crate) fn mark(&self, content: &mut Content, probe: &Probe) {
        let media_type = match (self.media_type, probe.inferred) {
            ("", Some(found)) => found.mime_type(),
            ("", None) => "application/octet-stream",
            (own, _) => own,
        };
        content.format = self.format;
        content.metadata.mime = Some(media_type.to_owned());
    }
}

/// Rows of the table of formats, each with its version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parsers(BTreeMap<String, u32>);

impl Parsers {
    /// All that this release has, as one line that changes whenever one of them does.
    pub fn edition() -> String {
        let rows = TABLE
            .iter()
            .map(|row| format!("{}{}", row.name, row.version));
        rows.collect::<Vec<_>>().join(" ")
    }

    /// Whether this release has the same versions of them, so that it would read their file alike.
    pub fn are_current(&self) -> bool {
        let is_current = |(name, version): (&String, &u32)| {
            (TABLE.iter()).any(|row| row.name == name && row.version == *version)
        };
        !self.is_empty() && self.0.iter().all(is_current)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, row: &FileType) {
        self.0.insert(row.name.to_owned(), row.version);
    }
}

/// Finds a file's format and media type from its first 64 KB, in this process.
///
/// It is for files that are too large to read, or that failed to. `name` decides between kinds of
/// text, and for containers that say what they are only at their end.
pub fn identify(head: &[u8], name: &str) -> Content {
    let (probe, mut content) = (Probe::of_head(head, name), Content::default());
    let row = FileType::of(&probe);
    row.mark(&mut content, &probe);
    content.metadata.mime.take_if(|_| head.is_empty());
    content.parsers.add(row);
    content
}

/// The format that files called `name` usually have.
pub fn format_by_ending(name: &str) -> Option<Format> {
    let ending = dz_types::name::ending(name);
    let row = TABLE.iter().find(|row| lists(row.endings, &ending))?;
    Some(row.format)
}
