//! Hands out free paths, counting names as equal if any file system would.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use crate::{
    disk::{Disk, folder_of},
    names::{self, fold},
};

pub(crate) struct Targets<'a> {
    disk: &'a Disk,
    /// What each folder holds or will hold, by folded name.
    folders: HashMap<PathBuf, HashMap<String, OsString>>,
    /// The last number tried for a name, so that many equal names do not count up from 2 each time.
    numbers: HashMap<PathBuf, u32>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            folders: HashMap::new(),
            numbers: HashMap::new(),
        }
    }

    fn names_in(&mut self, folder: &Path) -> &mut HashMap<String, OsString> {
        // The guard reports a folder that cannot be listed.
        let list = || {
            self.disk
                .entries(folder)
                .unwrap_or_default()
                .into_iter()
                .map(|(name, _)| (fold(&name), name.into()))
                .collect()
        };
        self.folders.entry(folder.into()).or_insert_with(list)
    }

    /// `path`, spelt like the folders that are there: `finance` is used rather than given a twin.
    pub(crate) fn folder(&mut self, path: &Path) -> PathBuf {
        path.iter().fold(PathBuf::new(), |above, name| {
            let is_there = self
                .disk
                .look(&above.join(name))
                .is_ok_and(|stat| stat.is_some());
            let known = self
                .names_in(&above)
                .entry(fold(name))
                .or_insert_with(|| name.into());
            above.join(if is_there { name } else { known })
        })
    }

    /// Takes exactly this name, if it is free.
    pub(crate) fn claim_exactly(&mut self, folder: &Path, name: &Path) -> Option<PathBuf> {
        let is_free = self
            .names_in(folder)
            .insert(fold(name), name.into())
            .is_none();
        is_free.then(|| folder.join(name))
    }

    /// Keeps `path` from being handed out.
    pub(crate) fn reserve(&mut self, path: &Path) {
        self.claim_exactly(
            folder_of(path),
            path.file_name().unwrap_or_default().as_ref(),
        );
    }

    /// Takes `name` as it is spelt, or else with a number.
    pub(crate) fn claim_or_number(&mut self, folder: &Path, name: &Path) -> PathBuf {
        self.claim_exactly(folder, name).unwrap_or_else(|| {
            let (stem, extension) = names::split(name);
            self.claim(folder, &names::safe_or_unnamed(&stem), &extension)
        })
    }

    /// A folder in which all of `set` can keep their names: `folder`, or else a new one inside it.
    pub(crate) fn folder_for_set(&mut self, folder: &Path, set: &[&Path]) -> PathBuf {
        let taken = self.names_in(folder);
        if set.iter().all(|name| !taken.contains_key(&fold(name))) {
            return folder.into();
        }
        self.claim(folder, &names::safe_or_unnamed(&names::split(set[0]).0), "")
    }

    /// Takes the name, or else the first free one of `stem-2`, `stem-3` and so on.
    pub(crate) fn claim(&mut self, folder: &Path, stem: &str, extension: &str) -> PathBuf {
        let key = folder.join(fold(format!("{stem}{extension}")));
        loop {
            let number = self
                .numbers
                .entry(key.clone())
                .and_modify(|number| *number += 1)
                .or_insert(1);
            let name = if *number == 1 {
                format!("{stem}{extension}")
            } else {
                format!("{stem}-{number}{extension}")
            };
            if let Some(target) = self.claim_exactly(folder, name.as_ref()) {
                return target;
            }
        }
    }
}
