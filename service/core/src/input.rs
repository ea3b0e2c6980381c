//! What can be classified: a file, or a name with text that is already extracted.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dz_index::Hash;
use dz_read::{Format, Reader};

use crate::{
    Result,
    item::Item,
    pipeline::Pipeline,
    record::Record,
    source::{Extent, Source, name_of},
};

/// Extracted text is read under this name, whatever it was extracted from.
const PLAIN: &str = "extracted.txt";

/// Something to classify.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) path: PathBuf,
    pub(crate) text: Option<String>,
    pub(crate) bytes: Option<Arc<Vec<u8>>>,
    pub(crate) reply: Option<String>,
}

impl Input {
    /// The file at `path`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            text: None,
            bytes: None,
            reply: None,
        }
    }

    /// A file called `name` that holds `text`. With no text, only its name is known.
    pub fn text(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            text: Some(text.into()),
            ..Self::file(name)
        }
    }

    /// A file called `name` that holds `bytes`. What is read from it is kept until a folder is next indexed.
    pub fn bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self {
            bytes: Some(Arc::new(bytes)),
            ..Self::file(name)
        }
    }

    /// Judges a saved `reply` instead of asking a chat model.
    pub fn with_reply(self, reply: impl Into<String>) -> Self {
        Self {
            reply: Some(reply.into()),
            ..self
        }
    }
}

impl Pipeline<'_> {
    pub(crate) fn read_bytes(
        &self,
        reader: &mut Reader,
        path: &Path,
        bytes: &Arc<Vec<u8>>,
    ) -> Result<Item> {
        let source = Source {
            bytes: bytes.clone(),
            hash: Hash::of(bytes),
            extent: Extent::Whole,
        };
        let mut item = self.read_source(reader, path, &source)?;
        // No folder lists it, so the next sweep takes what was stored.
        self.index.keep_loose(Path::new(""), &source.hash)?;
        item.source = Some(source);
        Ok(item)
    }

    /// The item that reading a file at `path` would give, if that yielded `text`.
    pub(crate) fn read_text(&self, reader: &mut Reader, path: &Path, text: &str) -> Result<Item> {
        if text.trim().is_empty() {
            return Ok(Item::new(path, None, Record::default()));
        }
        let name = name_of(path);
        // A real file with these bytes must not share the record, whose format comes from the name.
        let hash = Hash::of([PLAIN, &name, text].join("\0").as_bytes());
        if let Some(record) =
            Record::load(&self.index, &hash)?.filter(|record| record.is_current(PLAIN))
        {
            return Ok(Item::new(path, Some(hash), record));
        }
        let source = Source {
            bytes: Arc::new(text.into()),
            hash,
            extent: Extent::Whole,
        };
        let mut record = Record::read(reader, &source, PLAIN, None)?;
        if record.content.format == Format::Text {
            record.content.format = format_by_extension(path)
                .unwrap_or_else(|| dz_read::identify(&source.bytes, &name).format);
        }
        record.save(&self.index, &hash)?;
        Ok(Item::new(path, Some(hash), record))
    }
}

/// The formats that their extracted text does not show.
fn format_by_extension(path: &Path) -> Option<Format> {
    Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
        "pdf" => Format::Pdf,
        "doc" | "docx" | "odt" | "rtf" => Format::WordProcessor,
        "ods" | "xls" | "xlsb" | "xlsx" => Format::Workbook,
        "odp" | "ppt" | "pptx" => Format::Slides,
        "htm" | "html" => Format::Html,
        "eml" => Format::Mail,
        "ics" => Format::Calendar,
        "pkpass" => Format::Pass,
        "bmp" | "gif" | "heic" | "jpeg" | "jpg" | "png" | "svg" | "tif" | "tiff" | "webp" => {
            Format::Picture
        }
        "7z" | "gz" | "rar" | "tar" | "zip" => Format::Archive,
        _ => return None,
    })
}
