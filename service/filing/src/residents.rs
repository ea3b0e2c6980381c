//! What the user has said about loose files, which lasts through renames, edits and restores.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use dz_types::{
    Result,
    name::{ending, is_hidden, is_temporary},
};
use jiff::{SignedDuration, Timestamp};

use crate::{
    journal::{Resident, Standing},
    site::Site,
    sketch::may_be_an_edit,
    whereabouts::notice_returns,
};

/// How long a file's name may be free in the middle of a save, and how long if the file was deleted.
const SAVE: SignedDuration = SignedDuration::from_secs(10);
const REWRITE: SignedDuration = SignedDuration::from_millis(500);
/// How long a file that is gone is remembered, in case it is restored.
const REMEMBERED: SignedDuration = SignedDuration::from_hours(90 * 24);
/// So many files do not come back unchanged at once by being downloaded again.
const MASS_RETURN: usize = 3;
/// More files than this were moved away, and not each renamed and edited.
const MOST_RENAMED: usize = 20;

/// What a watcher saw happen to a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighting {
    /// A download took it.
    Downloaded,
    /// Its file was swapped for another from the same folder, as editors do.
    Saved,
    /// Its file was deleted.
    Deleted,
}

/// The loose files of a folder, as its journal remembers them.
pub struct Residents<'a> {
    site: &'a Site<'a>,
}

/// The journal's residents, matched with the files that are there.
#[derive(Default)]
struct Census {
    /// Each file as it is now, with what was known of it before.
    present: Vec<(Resident, Option<Resident>)>,
    missing: Vec<Resident>,
}

impl<'a> Residents<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Whether watchers are to file none of them by themselves.
    pub fn is_paused(&self) -> Result<bool> {
        self.site.journal.folders().is_paused()
    }

    /// Pauses or resumes every watcher of the folder, now and after a restart.
    pub fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.site.journal.folders().set_paused(is_paused)
    }

    /// Starts to watch. The first time, and after a restore, the loose files are the backlog, which
    /// a watcher leaves alone. With `include_existing` that is given up, though not what was put back.
    pub fn begin_watching(&self, include_existing: bool) -> Result<()> {
        let journal = &self.site.journal;
        if !include_existing && !journal.folders().was_watched()? {
            self.change(
                |_| true,
                |file| {
                    if file.standing == Standing::New {
                        file.standing = Standing::Backlog;
                    }
                },
            )?;
        }
        journal.folders().begin_watching(include_existing)
    }

    /// The loose files that a watcher is to file or ask about, unless they are ignored.
    pub fn arrivals(
        &self,
        sightings: &HashMap<PathBuf, Sighting>,
    ) -> Result<Vec<(PathBuf, Standing)>> {
        let Census { present, missing } = self.census(sightings)?;
        let now = Timestamp::now();
        let (mut arrivals, mut forgotten, mut stored) = (Vec::new(), Vec::new(), Vec::new());
        for (mut file, known) in present {
            if known.is_none() && self.site.journal.decisions().was_moved(&file.identity)? {
                file.standing = Standing::Kept;
            }
            if !file.is_unticked && !matches!(file.standing, Standing::Backlog | Standing::Kept) {
                arrivals.push((file.name.clone(), file.standing.clone()));
            }
            match known {
                Some(known) if known == file => {}
                None if file.standing == Standing::New => {}
                known => {
                    // Some editors rename a file aside, and then write its new version.
                    stored.extend(known.iter().filter(|known| known.name != file.name).map(
                        |known| Resident {
                            identity: known.identity.former(),
                            gone_at: Some(now),
                            was_deleted: !is_temporary(&file.name),
                            ..known.clone()
                        },
                    ));
                    forgotten.extend(known.map(|known| known.identity));
                    stored.push(self.sketched(file));
                }
            }
        }
        notice_returns(
            self.site,
            stored
                .iter()
                .filter(|file| file.gone_at.is_none())
                .map(|file| &file.name),
        )?;
        for file in missing {
            let sighting = sightings.get(&file.name).copied();
            let is_there = || self.site.disk.has(&file.name);
            let is_past = file
                .gone_at
                .is_some_and(|gone| now.duration_since(gone) > REMEMBERED);
            if sighting == Some(Sighting::Downloaded) && is_there() || is_past && !is_there() {
                forgotten.push(file.identity);
            } else if file.gone_at.is_none() || file.is_restored {
                stored.push(Resident {
                    gone_at: file.gone_at.or(Some(now)),
                    was_deleted: sighting == Some(Sighting::Deleted),
                    is_restored: false,
                    ..file
                });
            }
        }
        self.site.journal.residents().change(&forgotten, &stored)?;
        Ok(arrivals)
    }

    /// Gives the loose files called `names` each its standing.
    pub fn stand<'n>(
        &self,
        names: impl IntoIterator<Item = (&'n PathBuf, Standing)>,
    ) -> Result<()> {
        let standings: HashMap<_, _> = names
            .into_iter()
            .map(|(name, standing)| (name.as_path(), standing))
            .collect();
        if standings.is_empty() {
            return Ok(());
        }
        self.change(
            |name| standings.contains_key(name),
            |file| file.standing = standings[file.name.as_path()].clone(),
        )
    }

    /// Keeps watchers from filing these loose files.
    pub fn keep(&self, names: &[PathBuf]) -> Result<()> {
        self.stand(names.iter().map(|name| (name, Standing::Kept)))
    }

    /// An unticked file is held in every plan, and left alone by watchers.
    pub(crate) fn set_unticked(&self, names: &HashSet<&Path>, is_unticked: bool) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        self.change(
            |name| names.contains(name),
            |file| file.is_unticked = is_unticked,
        )
    }

    pub(crate) fn unticked(&self) -> Result<HashSet<PathBuf>> {
        if !self.site.journal.residents().has_unticked()? {
            return Ok(HashSet::new());
        }
        let files = self
            .census(&HashMap::new())?
            .present
            .into_iter()
            .map(|(file, _)| file);
        Ok(files
            .filter(|file| file.is_unticked)
            .map(|file| file.name)
            .collect())
    }

    fn change(
        &self,
        is_meant: impl Fn(&Path) -> bool,
        change: impl Fn(&mut Resident),
    ) -> Result<()> {
        let (mut forgotten, mut stored) = (Vec::new(), Vec::new());
        self.site.journal.read(|| {
            for (mut file, known) in self.census(&HashMap::new())?.present {
                if is_meant(&file.name) {
                    if known.is_none() && self.site.journal.decisions().was_moved(&file.identity)? {
                        file.standing = Standing::Kept;
                    }
                    change(&mut file);
                    forgotten.extend(known.map(|known| known.identity));
                    stored.push(self.sketched(file));
                }
            }
            Ok(())
        })?;
        notice_returns(self.site, stored.iter().map(|file| &file.name))?;
        self.site.journal.residents().change(&forgotten, &stored)
    }

    fn sketched(&self, file: Resident) -> Resident {
        let may_open = !self.site.is_ignored(&file.name);
        Resident {
            sketch: file
                .sketch
                .clone()
                .or_else(|| self.site.disk.sketch(may_open.then_some(&file.name)?)),
            ..file
        }
    }

    fn loose(&self) -> Result<Vec<Resident>> {
        let disk = &self.site.disk;
        let entries = disk.entries("").map_err(disk.error(""))?.into_iter();
        let files = entries.filter(|(name, is_folder)| !is_folder && !is_hidden(name.as_os_str()));
        let residents = files.filter_map(|(name, _)| {
            let (birth, stat) = disk.birth(&name)?;
            Some(Resident {
                name,
                identity: birth.identity,
                size: stat.size,
                modified: Some(stat.modified),
                ..Resident::default()
            })
        });
        Ok(residents.collect())
    }

    /// Changes nothing, since only a watcher has seen enough to call a file gone.
    fn census(&self, sightings: &HashMap<PathBuf, Sighting>) -> Result<Census> {
        let known = self.site.journal.residents().all()?.into_iter();
        let mut known: HashMap<_, _> = known.map(|file| (file.identity.clone(), file)).collect();
        let (mut census, mut strangers) = (Census::default(), Vec::new());
        let mut loose = self.loose()?;
        // Of two names for one file, the one that is known keeps its record.
        loose.sort_by_key(|file| {
            known
                .get(&file.identity)
                .is_none_or(|old| old.name != file.name)
        });
        for file in loose {
            match known.remove(&file.identity) {
                Some(old) => census.present.push((file.inheriting(&old), Some(old))),
                None => strangers.push(file),
            }
        }

        let mut absent: Vec<_> = known.into_values().collect();
        absent.sort_by_key(|old| old.gone_at.unwrap_or(Timestamp::MAX));
        let latest: HashMap<_, _> = absent.iter().map(|old| (&old.name, old)).collect();
        let heirs: Vec<_> = (strangers.into_iter())
            .map(|file| match latest.get(&file.name) {
                Some(&old) => (self.sketched(file), Some(old)),
                None => (file, None),
            })
            .collect();
        let returned = heirs
            .iter()
            .filter(|(file, old)| old.is_some_and(|old| file.is_copy_of(old)));
        let is_mass_return = returned.count() >= MASS_RETURN;
        let mut inherited = HashSet::new();
        for (file, old) in heirs {
            let (sighting, born) = (sightings.get(&file.name).copied(), || {
                self.site.disk.birth(&file.name).map(|(birth, _)| birth.at)
            });
            match old.filter(|old| is_same(old, &file, sighting, born(), is_mass_return)) {
                Some(old) => {
                    inherited.insert(old.identity.clone());
                    census
                        .present
                        .push((file.inheriting(old), Some(old.clone())));
                }
                None => census.present.push((file, None)),
            }
        }
        absent.retain(|old| !inherited.contains(&old.identity));
        census.missing = absent;
        self.match_renamed_and_saved(&mut census, sightings);
        Ok(census)
    }

    /// A file that was both renamed and saved anew between two looks has only its content left to be known by.
    fn match_renamed_and_saved(&self, census: &mut Census, sightings: &HashMap<PathBuf, Sighting>) {
        let has_vanished = |old: &Resident| {
            old.gone_at.is_none() && sightings.get(&old.name) != Some(&Sighting::Deleted)
        };
        let vanished = census.missing.iter().filter(|old| has_vanished(old));
        if !(1..=MOST_RENAMED).contains(&vanished.count()) {
            return;
        }
        for (file, known) in &mut census.present {
            if known.is_some() || sightings.get(&file.name) == Some(&Sighting::Downloaded) {
                continue;
            }
            let new = self.sketched(file.clone());
            let is_its_past = |old: &Resident| {
                let sketches = old.sketch.as_ref().zip(new.sketch.as_ref());
                has_vanished(old)
                    && old.name != new.name
                    && ending(&old.name) == ending(&new.name)
                    && old.size.min(new.size) > 0
                    && sketches.is_some_and(|(old, new)| old.resembles(new) && !old.is_copy_of(new))
            };
            if let Some(at) = census.missing.iter().position(is_its_past) {
                let old = census.missing.swap_remove(at);
                (*file, *known) = (new.inheriting(&old), Some(old));
            }
        }
    }
}

/// Whether `new`, which has the name that `old` had, is that file edited or restored, rather than a
/// new download. In doubt it is: a download that stays is a smaller harm than a document that goes.
fn is_same(
    old: &Resident,
    new: &Resident,
    sighting: Option<Sighting>,
    born: Option<Timestamp>,
    is_mass_return: bool,
) -> bool {
    let sketches = old.sketch.as_ref().zip(new.sketch.as_ref());
    let resembles = sketches.is_none_or(|(old, new)| old.resembles(new));
    let absence = born
        .zip(old.gone_at)
        .map_or(SignedDuration::ZERO, |(born, gone)| {
            born.duration_since(gone)
        });
    match sighting {
        Some(Sighting::Downloaded) => false,
        _ if old.is_restored => true,
        // A backup gives a file the time that it had.
        _ if new.modified <= old.modified && resembles => true,
        Some(Sighting::Saved) if absence < SAVE && !old.was_deleted => true,
        _ if new.is_copy_of(old) => is_mass_return,
        _ if old.was_deleted || sighting == Some(Sighting::Deleted) => {
            resembles && absence < REWRITE
        }
        _ => absence < SAVE && may_be_an_edit(&new.name, old.sketch.as_ref(), new.sketch.as_ref()),
    }
}
