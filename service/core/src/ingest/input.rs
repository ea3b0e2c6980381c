//! What can be classified: a file, or a name with text that is already extracted.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dz_read::Format;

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

/// The formats that their extracted text does not show.
pub(super) fn format_by_extension(path: &Path) -> Option<Format> {
    Some(match dz_types::name::ending(path).as_str() {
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
