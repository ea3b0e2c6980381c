//! What can be classified: a file, or a name with text that is already extracted.

use std::{path::PathBuf, sync::Arc};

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

/// The format of a file called `name`, if that is one which its extracted text does not show.
pub(super) fn format_behind_text(name: &str) -> Option<Format> {
    let shows = |format: &Format| {
        matches!(
            format,
            Format::Text | Format::Csv | Format::Markdown | Format::Data
        )
    };
    dz_read::format_by_ending(name).filter(|format| !shows(format) && *format != Format::Program)
}
