//! The files that dz has set aside. Only the user sends them on, and then to the system's trash.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use dz_types::{Cause, Hash, Place, Result, Root};
use jiff::Timestamp;

use crate::{
    Report, Stay, Undo, Undoer,
    journal::Move,
    layout::QUARANTINE,
    plan::{meant, name_id},
    planner::Targets,
    scan::Hasher,
    site::Site,
};

/// A file in quarantine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quarantined {
    /// Its name there.
    pub name: PathBuf,
    /// The name that it had.
    pub from: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// When it was put there, if this journal knows.
    pub at: Option<Timestamp>,
    reason: String,
    /// A lasting file in the folder, or in its tree, that has the same bytes now.
    pub copy: Option<PathBuf>,
    /// Why emptying the quarantine keeps it.
    pub kept_since: Option<&'static str>,
    place: Place,
    /// The move into quarantine.
    moved: Option<Move>,
}

impl Quarantined {
    /// Why it is there, as that stands now.
    pub fn summary(&self) -> String {
        match (&self.copy, self.kept_since) {
            (Some(copy), _) => format!("it is a duplicate of {}", copy.display()),
            (None, Some(reason)) => format!("{reason}, so it is never sent to the trash"),
            (None, None) => self.reason.clone(),
        }
    }
}

/// What emptying the quarantine did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Emptied {
    /// The names that went to the trash.
    pub trashed: Vec<PathBuf>,
    /// The files that may be the only copy.
    pub kept: Vec<Stay>,
    /// The files that the trash did not take.
    pub failures: Vec<Stay>,
}

/// The quarantine of one folder.
pub struct Quarantine<'a> {
    site: &'a Site<'a>,
}

impl<'a> Quarantine<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The places of its files. What an undo has set aside on another disk counts too.
    pub fn places(&self) -> Result<Vec<Place>> {
        let Site { disk, journal, .. } = self.site;
        let entries = disk.entries(QUARANTINE).map_err(disk.error(QUARANTINE))?;
        let own = entries.into_iter().filter(|(_, is_folder)| !is_folder);
        let elsewhere = (journal.moves().set_aside()?.into_iter())
            .filter_map(|moved| moved.aside)
            .filter(|place| !place.is_in(QUARANTINE) && disk.has(place));
        let own = own.map(|(name, _)| Place::from(QUARANTINE).join(name));
        Ok(own.chain(elsewhere).collect())
    }

    /// Its files, each compared with the rest of the folder as that is now.
    pub fn list(&self) -> Result<Vec<Quarantined>> {
        let Site { disk, journal, .. } = self.site;
        let mut moves: HashMap<_, _> = (journal.moves().quarantined()?.into_iter())
            .map(|moved| (moved.target.clone(), moved))
            .collect();
        let copied: HashMap<_, _> = (journal.moves().set_aside()?.into_iter())
            .filter_map(|moved| Some((moved.aside.clone()?, moved)))
            .collect();
        let (mut files, mut hashes, mut roots) =
            (Vec::new(), Vec::new(), BTreeSet::from([Root::Inbox]));
        for place in self.places()? {
            let (moved, copied) = (moves.remove(&place), copied.get(&place));
            let item = moved.as_ref().map(Move::item).transpose()?.flatten();
            let keeper = item.as_ref().and_then(|item| item.keeper.as_ref());
            let other = keeper.or(copied.map(|copied| &copied.target));
            roots.extend(other.map(|place| place.root.clone()));
            let (stat, hash) = disk.hash(&place).ok().unzip();
            let bytes = stat.map_or(0, |stat| stat.size.unsigned_abs());
            let kept_since = match &item {
                _ if hash.is_none() => Some("it cannot be read"),
                _ if bytes == 0 => None,
                Some(item) if item.sha256 != hash => Some("it was edited in quarantine"),
                _ if other.is_some() => Some("its other copy is gone"),
                Some(_) => None,
                None => Some("dz has no record of it, and it has no other copy"),
            };
            let cause = moved.as_ref().or(copied);
            let run = cause.map(|moved| journal.runs().get(moved.run));
            hashes.push(hash);
            files.push(Quarantined {
                name: place.name().into(),
                from: cause
                    .map_or(place.name(), |moved| &moved.source.path)
                    .into(),
                at: run.transpose()?.map(|run| run.at),
                reason: item.map_or(
                    "it was put there by another dz, or by hand".into(),
                    |item| item.reason,
                ),
                bytes,
                copy: None,
                kept_since,
                place,
                moved,
            });
        }

        let copies = self.copies(&roots, files.iter().map(|file| file.bytes).collect())?;
        for (file, hash) in files.iter_mut().zip(hashes) {
            if let Some(copy) = hash.and_then(|hash| copies.get(&hash)) {
                (file.copy, file.kept_since) = (Some(copy.to_path()), None);
            }
        }
        Ok(files)
    }

    /// A lasting file for each content in `roots` that has one of the `sizes`.
    fn copies(&self, roots: &BTreeSet<Root>, sizes: HashSet<u64>) -> Result<HashMap<Hash, Place>> {
        let (mut copies, mut hasher) = (HashMap::new(), Hasher::new(self.site)?);
        for root in roots.iter().filter(|_| !sizes.is_empty()) {
            let files = match self.site.visible_files(root) {
                Err(error) if *root != Root::Inbox => {
                    self.site
                        .note(format!("Copies in a tree are not counted: {error}."));
                    continue;
                }
                files => files?.into_iter(),
            };
            for (path, _) in files.filter(|(_, size)| *size > 0 && sizes.contains(size)) {
                let place = root.join(path);
                if let Some(hash) = hasher.hash_if_lasting(&place) {
                    copies.entry(hash).or_insert(place);
                }
            }
        }
        Ok(copies)
    }

    /// Puts the file called `name` back, with a number if its old name is taken. It then stays there.
    pub fn restore(&self, name: &Path) -> Result<Report> {
        let (site, files) = (self.site, self.list()?);
        let name = name.strip_prefix(QUARANTINE).unwrap_or(name);
        let exact = files
            .iter()
            .find(|file| file.name == name || name.as_os_str() == &*name_id(&file.name));
        let found = exact.map_or_else(
            || meant(name, &files, |file| (&file.from, &file.name)),
            |file| vec![file],
        );
        let [file] = found[..] else {
            let name = name.display();
            return Err(Cause::Refused.error(match found.len() {
                0 => format!("the quarantine has no file {name}"),
                _ => format!(
                    "several files in quarantine fit {name}; give the name that it has there"
                ),
            }));
        };
        let moved = match &file.moved {
            Some(moved) => moved.clone(),
            None => {
                let place = &file.place;
                let (_, hash) = site.disk.hash(place).map_err(site.disk.error(place))?;
                site.journal.moves().adopt(
                    &site.journal.runs().begin("quarantine", &[])?,
                    &Place::from(Place::from(&file.from).name()),
                    place,
                    Some(hash),
                )?
            }
        };
        let free =
            Targets::new(&site.disk).claim_or_number(&moved.source.folder(), moved.source.name());
        if free != moved.source {
            site.journal.moves().redirect(&moved, &free)?;
        }
        Undoer::new(site).undo(&Undo {
            move_id: Some(moved.id),
            edited: true,
            ..Undo::default()
        })
    }

    /// Hands `trash` the absolute path of each file that is `meant`, but for those that may be an only copy.
    pub fn empty(
        &self,
        is_meant: impl Fn(&Path) -> bool,
        trash: impl Fn(&Path) -> io::Result<()>,
    ) -> Result<Emptied> {
        let mut emptied = Emptied::default();
        for file in self.list()?.into_iter().filter(|file| is_meant(&file.name)) {
            if let Some(reason) = file.kept_since {
                emptied.kept.push(Stay::new(&file.name, reason));
            } else if let Err(error) = trash(&self.site.disk.absolute(&file.place)) {
                emptied.failures.push(Stay::new(
                    &file.name,
                    format!("the trash did not take it: {error}"),
                ));
            } else {
                file.moved
                    .iter()
                    .try_for_each(|moved| self.site.journal.moves().mark_trashed(moved))?;
                emptied.trashed.push(file.name);
            }
        }
        Ok(emptied)
    }
}
