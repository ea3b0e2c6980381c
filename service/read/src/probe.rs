//! What a file's type is told by: its first bytes, its ending, and the directory of a container.

use std::io::Cursor;

use memchr::memmem;

use crate::budget::Budget;
use crate::error::{Result, damaged};
use crate::formats::package::Package;

/// How much of a file's start is looked at.
const HEAD_BYTES: usize = 64 << 10;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const COMPOUND_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

pub(crate) struct Probe<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) head: &'a [u8],
    pub(crate) ending: String,
    /// The head in lower case, if it is text.
    text: Option<String>,
    /// What `infer` makes of a binary file. Signatures such as "BM" and "MZ" also start sentences.
    pub(crate) inferred: Option<infer::Type>,
    directory: Option<Directory>,
}

/// What a zip or a compound file holds.
#[derive(Default)]
struct Directory {
    names: Vec<String>,
    /// A zip's `mimetype` entry.
    media_type: Vec<u8>,
    /// A compound file's class.
    class: u128,
}

impl<'a> Probe<'a> {
    /// Parses nothing, so it is safe outside the worker.
    pub(crate) fn of_head(bytes: &'a [u8], name: &str) -> Self {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        // Only ASCII matters here, so any encoding without a byte-order mark may pass as UTF-8.
        let (text, ..) = encoding_rs::UTF_8.decode(head);
        let text = (!is_binary(&text)).then(|| text.trim_start().to_ascii_lowercase());
        Self {
            bytes,
            head,
            ending: dz_types::name::ending(name),
            inferred: text.is_none().then(|| infer::get(head)).flatten(),
            text,
            directory: None,
        }
    }

    /// Also opens the directory of a container.
    pub(crate) fn of_whole(bytes: &'a [u8], name: &str) -> Result<Self> {
        let mut probe = Self::of_head(bytes, name);
        if probe.is_zip() {
            let mut package = Package::open(bytes, &Budget::new(1024))?;
            probe.directory = Some(Directory {
                media_type: package.bytes("mimetype").ok().flatten().unwrap_or_default(),
                names: package.names(),
                ..Directory::default()
            });
        } else if probe.is_compound() {
            probe.directory = Some(compound_directory(bytes)?);
        }
        Ok(probe)
    }

    pub(crate) fn is_text(&self) -> bool {
        self.text.is_some()
    }

    /// The start of its text in lower case; empty for a binary file.
    pub(crate) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// The name and the attributes of the first tag, if the text opens with markup.
    pub(crate) fn root(&self) -> (&str, &str) {
        let mut tags = self.text().strip_prefix('<').unwrap_or_default().split('<');
        let root = tags.find(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()));
        let root = root.unwrap_or_default();
        root.split_once(|c: char| c.is_whitespace() || c == '>')
            .unwrap_or((root, ""))
    }

    /// Whether it is a binary file with `signature` at `offset`.
    pub(crate) fn has(&self, offset: usize, signature: &[u8]) -> bool {
        let rest = self.head.get(offset..).unwrap_or_default();
        !self.is_text() && rest.starts_with(signature)
    }

    /// Whether `infer` gives it one of these `endings`.
    pub(crate) fn is_inferred(&self, endings: &str) -> bool {
        (self.inferred).is_some_and(|found| lists(endings, found.extension()))
    }

    pub(crate) fn is_zip(&self) -> bool {
        self.head.starts_with(ZIP_SIGNATURE)
    }

    pub(crate) fn is_compound(&self) -> bool {
        self.head.starts_with(COMPOUND_SIGNATURE)
    }

    pub(crate) fn knows_directory(&self) -> bool {
        self.directory.is_some()
    }

    /// Whether a container has an entry called `name`. A `*` at its end stands for anything.
    pub(crate) fn holds(&self, name: &str) -> bool {
        let (start, is_open) = name
            .strip_suffix('*')
            .map_or((name, false), |start| (start, true));
        let fits = |it: &String| it == name || is_open && it.starts_with(start);
        match &self.directory {
            Some(directory) => directory.names.iter().any(fits),
            None => self.is_zip() && memmem::find(self.head, start.as_bytes()).is_some(),
        }
    }

    /// Whether its directory has a name with one of these `ends`.
    pub(crate) fn holds_ending(&self, ends: &[&str]) -> bool {
        let mut names = self.directory.iter().flat_map(|directory| &directory.names);
        names.any(|name| ends.iter().any(|end| name.ends_with(end)))
    }

    /// Whether it is a zip whose `mimetype` entry gives `media_type`.
    pub(crate) fn declares(&self, media_type: &str) -> bool {
        const FIRST_NAME_OFFSET: usize = 30;
        let first = self.head.get(FIRST_NAME_OFFSET..).unwrap_or_default();
        let declared = match &self.directory {
            Some(directory) => &directory.media_type,
            None => first.strip_prefix(b"mimetype").unwrap_or_default(),
        };
        self.is_zip() && declared.starts_with(media_type.as_bytes())
    }

    pub(crate) fn has_class(&self, class: u128) -> bool {
        self.directory.as_ref().is_some_and(|it| it.class == class)
    }
}

fn compound_directory(bytes: &[u8]) -> Result<Directory> {
    let Ok(file) = cfb::CompoundFile::open(Cursor::new(bytes)) else {
        // Exported documents often break rules that their own parsers do not mind.
        let file = office_oxide::cfb::CfbReader::new(Cursor::new(bytes)).map_err(damaged)?;
        return Ok(Directory {
            names: file.entries().iter().map(|it| it.name.clone()).collect(),
            ..Directory::default()
        });
    };
    Ok(Directory {
        names: (file.read_root_storage())
            .map(|entry| entry.name().to_owned())
            .collect(),
        class: file.root_entry().clsid().as_u128(),
        ..Directory::default()
    })
}

fn is_binary(text: &str) -> bool {
    let is_foreign = |byte: &u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
    // One stray control character is forgiven in a hundred; random bytes hold about nine.
    text.contains("\0\0")
        || text.starts_with("!<arch>\n")
        || text.bytes().filter(is_foreign).count() > 1 + text.len() / 100
}

/// Whether `word` is one of `words`, which spaces part.
pub(crate) fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
