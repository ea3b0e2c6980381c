//! Hands out free places, counting names as equal if any file system would.

use std::{collections::HashMap, ffi::OsString, path::Path};

use dz_types::{
    Place,
    name::{self, fold},
};

use crate::{disk::Disk, safe_name::safe_or_unnamed};

pub(crate) struct Targets<'a> {
    disk: &'a Disk,
    /// What each folder holds or will hold, by folded name.
    folders: HashMap<Place, HashMap<String, OsString>>,
    /// The last number tried for a name, so that many equal names do not count up from 2 each time.
    numbers: HashMap<Place, u32>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(disk: &'a Disk) -> Self {
        Self {
            disk,
            folders: HashMap::new(),
            numbers: HashMap::new(),
        }
    }

    fn names_in(&mut self, folder: &Place) -> &mut HashMap<String, OsString> {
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

    /// `place`, spelt like the folders that are there: `finance` is used rather than given a twin.
    pub(crate) fn folder(&mut self, place: &Place) -> Place {
        place.path.iter().fold(place.root.join(""), |above, name| {
            let is_there = self.disk.has(above.join(name));
            let known = self
                .names_in(&above)
                .entry(fold(name))
                .or_insert_with(|| name.into());
            above.join(if is_there { name } else { known })
        })
    }

    /// Takes exactly this name, if it is free.
    pub(crate) fn claim_exactly(&mut self, folder: &Place, name: &Path) -> Option<Place> {
        let is_free = self
            .names_in(folder)
            .insert(fold(name), name.into())
            .is_none();
        is_free.then(|| folder.join(name))
    }

    /// Keeps `place` from being handed out.
    pub(crate) fn reserve(&mut self, place: &Place) {
        self.claim_exactly(&place.folder(), place.name());
    }

    /// Takes `name` as it is spelt, or else with a number.
    pub(crate) fn claim_or_number(&mut self, folder: &Place, name: &Path) -> Place {
        self.claim_exactly(folder, name).unwrap_or_else(|| {
            let (stem, extension) = name::split(name);
            self.claim(folder, &safe_or_unnamed(&stem), &extension)
        })
    }

    /// A folder in which all of `set` can keep their names: `folder`, or else a new one inside it.
    pub(crate) fn folder_for_set(&mut self, folder: &Place, set: &[&Path]) -> Place {
        let taken = self.names_in(folder);
        if set.iter().all(|name| !taken.contains_key(&fold(name))) {
            return folder.into();
        }
        self.claim(folder, &safe_or_unnamed(&name::split(set[0]).0), "")
    }

    /// Takes the name, or else the first free one of `stem-2`, `stem-3` and so on.
    pub(crate) fn claim(&mut self, folder: &Place, stem: &str, extension: &str) -> Place {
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
