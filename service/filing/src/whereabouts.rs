//! Finds a filed file again, though it was renamed, edited or restored, and never takes another for it.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::PathBuf,
};

use dz_os::Identity;
use dz_types::{Place, Result, Root, name::is_temporary};

use crate::{
    journal::{Finding, Move},
    layout::QUARANTINE,
    site::Site,
    sketch::may_be_an_edit,
};

/// When the whole folder is searched for a file that is not in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Unless an earlier search for it failed.
    Once,
    /// Each time.
    Always,
}

pub(crate) struct Finder<'a> {
    site: &'a Site<'a>,
    effort: Effort,
    /// Each root is listed at the first search in it.
    listings: HashMap<Root, Listing>,
    findings: Vec<Finding>,
}

#[derive(Default)]
struct Listing {
    by_identity: HashMap<Identity, Place>,
    /// By size and modification time, which a restore or a move between disks keeps.
    by_stamp: HashMap<(i64, i64), Vec<Place>>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(site: &'a Site<'a>, effort: Effort) -> Self {
        Self {
            site,
            effort,
            listings: HashMap::new(),
            findings: Vec::new(),
        }
    }

    /// Where the file of `moved` is, if anywhere, and where it was last seen.
    pub(crate) fn find(&mut self, moved: &Move) -> Result<(Option<Place>, Place)> {
        let last = self
            .site
            .journal
            .moves()
            .chain(moved)?
            .pop()
            .unwrap_or_else(|| moved.clone());
        let is_in_place =
            last.identity.is_some() && self.site.disk.identity(&last.place) == last.identity;
        let found = if is_in_place {
            Some(last.place.clone())
        } else {
            self.search(&last)?
        };
        if found.is_none() != last.is_lost || found.is_some() && !is_in_place {
            let found = found
                .as_ref()
                .map(|place| (place.clone(), self.site.disk.identity(place)));
            self.findings.push((last.origin, found));
        }
        Ok((found.clone(), found.unwrap_or(last.place)))
    }

    /// Saves the next search the work.
    pub(crate) fn remember(self) -> Result<()> {
        self.site.journal.moves().record_findings(&self.findings)
    }

    fn search(&mut self, last: &Move) -> Result<Option<Place>> {
        let (site, place) = (self.site, &last.place);
        let is_occupied = match site.disk.look(place) {
            // What cannot be looked at may well be there.
            Err(_) => return Ok(Some(place.clone())),
            Ok(stat) => stat.is_some() && !self.is_anothers(place, last)?,
        };
        if is_occupied && (site.is_ignored(place) || last.follows.is_some()) {
            return Ok(Some(place.clone()));
        }
        let searches = last.follows.is_none() && (self.effort == Effort::Always || !last.is_lost);
        if let Some(identity) = last.identity.as_ref().filter(|_| searches)
            && let Some(found) = self
                .listings(last)?
                .find_map(|listing| listing.by_identity.get(identity))
        {
            return Ok(Some(found.clone()));
        }
        if is_occupied
            && may_be_an_edit(
                &place.path,
                last.sketch.as_ref(),
                site.disk.sketch(place).as_ref(),
            )
        {
            return Ok(Some(place.clone()));
        }
        // A quarantined file has a twin by its nature, and an empty one has many.
        if !searches || last.target.is_in(QUARANTINE) {
            return Ok(None);
        }
        self.copy_of(last)
    }

    /// The one file with the content and the time of the lost one that turned up after its move.
    fn copy_of(&mut self, last: &Move) -> Result<Option<Place>> {
        let Site { disk, journal, .. } = self.site;
        let moved_at = journal.runs().get(last.run)?.at;
        let mut candidates = match last.item()? {
            Some(item) => self
                .listings(last)?
                .filter_map(|listing| listing.by_stamp.get(&(item.size, item.modified)))
                .flatten()
                .cloned()
                .collect(),
            None => vec![last.source.clone()],
        };
        candidates.retain(|place| {
            let is_new = last.identity.is_none()
                || disk
                    .birth(place)
                    .is_some_and(|(birth, _)| birth.at >= moved_at);
            is_new
                && disk
                    .hash(place)
                    .is_ok_and(|(_, hash)| Some(hash) == last.sha256)
        });
        Ok(match &candidates[..] {
            [place] if !self.is_anothers(place, last)? => Some(place.clone()),
            _ => None,
        })
    }

    /// Whether the file at `place` is that of another move.
    fn is_anothers(&self, place: &Place, last: &Move) -> Result<bool> {
        let moves = self.site.journal.moves();
        let owners = self
            .site
            .disk
            .identity(place)
            .map(|identity| moves.of_file(&identity))
            .transpose()?;
        let later = moves
            .to(place)?
            .into_iter()
            .filter(|other| other.id > last.id || *place != last.place);
        Ok(owners
            .into_iter()
            .flatten()
            .chain(later)
            .any(|other| other.origin != last.origin))
    }

    /// Those of the roots that the file of `last` has been in.
    fn listings(&mut self, last: &Move) -> Result<impl Iterator<Item = &Listing>> {
        let mut roots = vec![last.target.root.clone(), last.source.root.clone()];
        roots.dedup();
        for root in &roots {
            if let Entry::Vacant(vacant) = self.listings.entry(root.clone()) {
                vacant.insert(Listing::of(self.site, root)?);
            }
        }
        Ok(roots.into_iter().map(|root| &self.listings[&root]))
    }
}

impl Listing {
    fn of(site: &Site, root: &Root) -> Result<Self> {
        let mut listing = Self::default();
        // An editor's backup has the identity that the file had.
        let files = site
            .visible_files(root)?
            .into_iter()
            .filter(|(path, _)| !is_temporary(path));
        for place in files.map(|(path, _)| root.join(path)) {
            if let Some((birth, stat)) = site.disk.birth(&place) {
                listing
                    .by_stamp
                    .entry((stat.size, stat.modified))
                    .or_default()
                    .push(place.clone());
                listing.by_identity.entry(birth.identity).or_insert(place);
            }
        }
        Ok(listing)
    }
}

/// The latest standing move of the file at `place`.
pub(crate) fn last_move_of(site: &Site, place: &Place) -> Result<Option<Move>> {
    let moves = site.journal.moves();
    let by_identity = site
        .disk
        .identity(place)
        .map(|identity| moves.of_file(&identity))
        .transpose()?;
    let Some(moved) = by_identity
        .unwrap_or_default()
        .pop()
        .or(moves.to(place)?.pop())
    else {
        return Ok(None);
    };
    let is_its = Finder::new(site, Effort::Once).find(&moved)?.0.as_ref() == Some(place);
    Ok(moves.chain(&moved)?.pop().filter(|_| is_its))
}

/// Records as rejected the moves whose files are `loose` again, though dz did not put them back.
pub(crate) fn notice_returns<'a>(
    site: &Site,
    loose: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut returned = Vec::new();
    site.journal.read(|| {
        for identity in loose.filter_map(|name| site.disk.identity(name)) {
            // A hard link to a filed file is no return.
            if let Some(last) = site.journal.moves().of_file(&identity)?.pop()
                && (last.place.is_loose() || site.disk.identity(&last.place) != Some(identity))
            {
                returned.push(last.origin);
            }
        }
        Ok(())
    })?;
    site.journal.decisions().reject(&returned)
}
