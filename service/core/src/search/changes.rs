//! Compares a folder's listing with what the index knows of it.

use std::collections::HashMap;

use dz_index::{Change, File};
use rustc_hash::FxHashMap;

use crate::ingest::walk::Listing;

#[derive(Default)]
pub(crate) struct Changes {
    /// Removed and moved files, which need no reading.
    pub(crate) rearranged: Vec<Change>,
    /// New and changed files.
    pub(crate) unread: Vec<Change>,
    pub(crate) added: usize,
    pub(crate) moved: usize,
    pub(crate) removed: usize,
}

pub(crate) fn compare(known: &[File], listing: &Listing) -> Changes {
    let mut changes = Changes::default();
    // Bytes hash much faster than a path's components.
    let mut known: FxHashMap<_, _> = known
        .iter()
        .map(|file| (file.path.as_os_str(), file))
        .collect();
    let mut new = Vec::new();
    for (path, stamp) in &listing.files {
        match known.remove(path.as_os_str()) {
            Some(file) if file.stamp.is_unchanged(stamp) => {}
            Some(file) => changes.unread.push(Change::Touched(file.id, *stamp)),
            None => new.push((path.clone(), *stamp)),
        }
    }

    let mut gone: HashMap<_, Vec<&File>> = HashMap::new();
    for file in known.into_values() {
        if !listing
            .closed
            .iter()
            .any(|closed| file.path.starts_with(closed))
        {
            gone.entry(file.stamp.identity()).or_default().push(file);
        }
    }
    for (path, stamp) in new {
        match gone.get_mut(&stamp.identity()).and_then(Vec::pop) {
            Some(file) => {
                // A finished download loses its `.part`, and only then can be read.
                if file.path.extension() != path.extension() {
                    changes.unread.push(Change::Touched(file.id, stamp));
                }
                changes.rearranged.push(Change::Moved(file.id, path, stamp));
                changes.moved += 1;
            }
            None => {
                changes.unread.push(Change::Added(path, stamp));
                changes.added += 1;
            }
        }
    }
    for file in gone.into_values().flatten() {
        changes.rearranged.push(Change::Removed(file.id));
        changes.removed += 1;
    }
    changes
}
