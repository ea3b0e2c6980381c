//! The daemon's folders.

use dz_core::Watching;
use dz_filing::name_id;
use serde::Serialize;
use utoipa::ToSchema;

use super::values::text;
use crate::{Roster, roster::Entry};

/// The folders that are watched.
#[derive(Serialize, ToSchema)]
pub struct Folders {
    folders: Vec<Folder>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Folder {
    /// Names it in the header `x-dz-folder`.
    id: String,
    path: String,
    /// The tree that its files go into.
    into: Option<String>,
    search_only: bool,
    /// Whether it is searched only because another folder files into it.
    is_tree: bool,
    /// Why it cannot be watched now.
    trouble: Option<String>,
}

impl From<&Watching> for Folder {
    fn from(folder: &Watching) -> Self {
        Self {
            id: name_id(&folder.path),
            path: text(&folder.path),
            into: folder.into.as_deref().map(text),
            search_only: folder.search_only,
            is_tree: false,
            trouble: None,
        }
    }
}

impl From<&Entry> for Folder {
    fn from(entry: &Entry) -> Self {
        let mut watching = entry.watching.clone();
        if let Ok(service) = &entry.service {
            watching.path = service.folder().into();
        }
        Self {
            is_tree: entry.is_tree,
            trouble: entry.service.as_ref().err().map(ToString::to_string),
            ..Self::from(&watching)
        }
    }
}

impl From<&[Watching]> for Folders {
    fn from(folders: &[Watching]) -> Self {
        Self {
            folders: folders.iter().map(Folder::from).collect(),
        }
    }
}

impl From<&Roster> for Folders {
    fn from(roster: &Roster) -> Self {
        Self {
            folders: roster.entries().iter().map(Folder::from).collect(),
        }
    }
}
