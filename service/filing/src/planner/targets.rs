//! Hands out free places, counting names as equal if any file system would.

use std::{collections::HashMap, ffi::OsString, path::Path};

use dz_types::{
    Place,
    name::{self, fold},
};

use crate::{Item, disk::Disk, safe_name::safe_or_unnamed};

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

    /// Keeps the places that `items` are to get from being handed out.
    pub(crate) fn reserve_those_of(&mut self, items: &[Item]) {
        for item in items {
            let follow_up = item.follow_up.iter().map(|follow_up| &follow_up.target);
            for place in item.target.iter().chain(follow_up) {
                self.claim_exactly(&place.folder(), place.name());
            }
        }
    }

    /// Takes `name` as it is spelt, or else with a number.
    pub(crate) fn claim_or_number(&mut self, folder: &Place, name: &Path) -> Place {
        self.claim_exactly(folder, name).unwrap_or_else(|| {
            let (stem, extension) = name::split(name);
            self.claim(folder, &safe_or_unnamed(&stem), &extension)
        })
    }

    /// Takes places in which all of `set` keep their names: in `folder`, or else in a new one inside it.
    pub(crate) fn claim_for_set(&mut self, folder: &Place, set: &[&Path]) -> Vec<Place> {
        let taken = self.names_in(folder);
        let folder = match set.iter().any(|name| taken.contains_key(&fold(name))) {
            true => self.claim(folder, &safe_or_unnamed(&name::split(set[0]).0), ""),
            false => folder.clone(),
        };
        let places = set.iter().map(|name| self.claim_or_number(&folder, name));
        places.collect()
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
