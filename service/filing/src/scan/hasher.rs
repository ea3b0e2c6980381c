//! Hashes each file once, for as long as it does not change.

use std::{io, path::PathBuf};

use dz_os::Stat;
use dz_types::{
    Hash, Place, Result,
    name::{self, Role},
};

use crate::{guard, journal::Hashes, site::Site};

/// Hashes files, unless an earlier scan did and they have not changed.
pub(crate) struct Hasher<'a> {
    site: &'a Site<'a>,
    known: Hashes,
    used: Hashes,
}

impl<'a> Hasher<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Result<Self> {
        Ok(Self {
            known: site.journal.hashes().all()?,
            ..Self::afresh(site)
        })
    }

    /// One that trusts no earlier scan.
    pub(crate) fn afresh(site: &'a Site<'a>) -> Self {
        Self {
            site,
            known: Hashes::new(),
            used: Hashes::new(),
        }
    }

    pub(crate) fn hash(&mut self, place: &Place, stat: &Stat) -> io::Result<Hash> {
        let path = &place.to_path();
        let stamp = |stat: &Stat| {
            format!(
                "{} {} {} {}",
                stat.serial, stat.size, stat.modified, stat.changed
            )
        };
        let known = self.known.remove(path).or_else(|| self.used.remove(path));
        let entry = match known.filter(|(known, _)| *known == stamp(stat)) {
            Some(entry) => entry,
            None => self
                .site
                .disk
                .hash(place)
                .map(|(stat, hash)| (stamp(&stat), hash))?,
        };
        self.used.insert(path.into(), entry.clone());
        Ok(entry.1)
    }

    /// `None` for a file that its program will delete, or that cannot be read: neither is a keeper.
    pub(crate) fn hash_if_lasting(&mut self, place: &Place) -> Option<Hash> {
        let stat = self.site.disk.look(place).ok()??;
        let lasts = name::role(&place.path) != Role::Temporary && guard::immovable(&stat).is_none();
        lasts.then(|| self.hash(place, &stat).ok())?
    }

    /// Keeps for the next scan the hashes that were used, and those that are known of `unscanned`.
    pub(super) fn save<'p>(mut self, unscanned: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        self.used
            .extend(unscanned.filter_map(|name| self.known.remove_entry(name)));
        self.site.journal.hashes().replace(&self.used)
    }
}
