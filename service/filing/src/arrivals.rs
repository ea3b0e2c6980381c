//! Tells a watcher which loose files are new, and which the user wants where they are.

use std::{
    collections::{HashMap, HashSet},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use crate::{Inbox, Result, journal::Resident};

impl Inbox<'_> {
    /// What a file keeps through renames and edits, and a new file does not get with a reused inode.
    pub(crate) fn identity(&self, path: &Path) -> Option<String> {
        self.resident(path).map(|resident| resident.identity)
    }

    fn resident(&self, name: &Path) -> Option<Resident> {
        let metadata = self.root.join(name).symlink_metadata().ok()?;
        // Some file systems keep no birth time.
        let born = metadata.created().or_else(|_| metadata.modified()).ok()?;
        let born = born
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_nanos();
        Some(Resident {
            name: name.into(),
            identity: format!("{} {born}", metadata.ino()),
            size: metadata.len().cast_signed(),
        })
    }

    /// Starts to watch. The first time, the `loose` files are the backlog, which a watcher leaves
    /// alone. With `include_existing` the backlog is given up, though not what was put back.
    pub fn begin_watching(&self, loose: &[PathBuf], include_existing: bool) -> Result<()> {
        let backlog: Vec<_> = loose
            .iter()
            .filter_map(|name| self.resident(name))
            .collect();
        self.journal
            .begin_watching((!include_existing).then_some(&backlog))
    }

    /// Keeps watchers from filing these loose files.
    pub fn leave_alone(&self, names: &[PathBuf]) -> Result<()> {
        let residents: Vec<_> = names
            .iter()
            .filter_map(|name| Some((self.resident(name)?, false)))
            .collect();
        self.journal.change_residents(&[], &residents)
    }

    /// Those of the `loose` files, which must be all of them, that a watcher is to file.
    /// `renewed` are names whose files were seen to be deleted, or replaced by a download.
    pub fn arrivals(&self, loose: &[PathBuf], renewed: &HashSet<PathBuf>) -> Result<Vec<PathBuf>> {
        let known = self.journal.residents()?;
        let present: Vec<_> = loose
            .iter()
            .filter_map(|name| self.resident(name))
            .collect();
        let identities: HashSet<_> = present.iter().map(|file| &file.identity).collect();
        let by_identity: HashMap<_, _> = known
            .iter()
            .map(|entry| (&entry.0.identity, entry))
            .collect();
        let gone: HashMap<_, _> = known
            .iter()
            .filter(|(file, _)| !identities.contains(&file.identity))
            .map(|entry| (&entry.0.name, entry))
            .collect();

        let (mut arrivals, mut updated) = (Vec::new(), Vec::new());
        for file in &present {
            // An editor saves by replacing the file. A second download has the size of the first.
            let resaved = || {
                gone.get(&file.name)
                    .filter(|(old, _)| old.size != file.size && !renewed.contains(&file.name))
            };
            match by_identity.get(&file.identity).or_else(resaved) {
                Some((old, _)) if old == file => {}
                Some((_, is_backlog)) => updated.push((file.clone(), *is_backlog)),
                None if self.journal.was_moved(&file.identity)? => {
                    updated.push((file.clone(), false))
                }
                None => arrivals.push(file.name.clone()),
            }
        }
        self.notice_returns(updated.iter().map(|(file, _)| &file.name))?;
        let gone: Vec<_> = gone
            .values()
            .map(|(file, _)| file.identity.as_str())
            .collect();
        self.journal.change_residents(&gone, &updated)?;
        Ok(arrivals)
    }
}
