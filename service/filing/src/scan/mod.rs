//! Lists and hashes the loose files at the top of a folder.

mod duplicates;
mod hasher;
mod neighbours;
pub(crate) mod sets;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use dz_os::{FileType, Stat};
use dz_types::{
    Cause, Place, Result, Root,
    name::{self, is_folder_setting, is_hidden, is_partial_download},
};

use crate::{Condition, Loose, Notice, Party, guard, layout::QUARANTINE, site::Site, whereabouts};
pub(crate) use hasher::Hasher;
pub(crate) use neighbours::{Neighbourhood, Neighbours};

/// A part that comes late is looked for among so many of the latest moves.
const LATEST_MOVES: usize = 200;

/// Lists and hashes the loose files of one folder.
pub struct Scanner<'a> {
    site: &'a Site<'a>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The loose files that are `wanted`, by name. One that is among those `in_tree`, which come
    /// with their sizes, is a duplicate.
    pub fn scan(
        &self,
        wanted: impl Fn(&Path) -> bool,
        in_tree: &[(Place, u64)],
    ) -> Result<Vec<Loose>> {
        let mut others = self.site.visible_files(&Root::Inbox)?;
        let top = others.extract_if(.., |(path, _)| {
            Place::from(&*path).is_loose() && wanted(path)
        });
        let top: Vec<_> = top.map(|(path, _)| path).collect();
        let (mut hasher, neighbours) = (
            Hasher::new(self.site)?,
            Neighbours::of(self.site, &Place::default())?,
        );
        let mut files = self.examine(&top, &neighbours, &mut hasher)?;

        whereabouts::notice_returns(self.site, files.iter().map(|file| &file.name))?;
        self.find_filed_leaders(&mut files)?;
        let at_rest = (others.iter())
            .filter(|(path, _)| neighbours.wait(path, 1).is_none())
            .map(|(path, size)| (Place::from(path), *size));
        let staying = at_rest.chain(in_tree.iter().cloned());
        duplicates::mark(self.site, &mut files, staying, &mut hasher)?;
        let left_out = others
            .iter()
            .filter(|(path, _)| Place::from(path).is_loose());
        hasher.save(left_out.map(|(name, _)| name))?;
        Ok(files)
    }

    /// The loose files called `names`, each with the rest of its set.
    pub fn parties(&self, names: &[PathBuf]) -> Result<Vec<Party>> {
        let (neighbours, mut seen) = (
            Neighbours::of(self.site, &Place::default())?,
            HashSet::new(),
        );
        let waits = |name: &PathBuf| {
            let size = self
                .site
                .disk
                .look(name)
                .ok()
                .flatten()
                .map_or(1, |stat| stat.size);
            neighbours.wait(name, size).is_some()
        };
        let sets = names.iter().map(|name| match neighbours.set_of(name) {
            [] => std::slice::from_ref(name),
            set => set,
        });
        let parties = sets.filter(|set| seen.insert(&set[0])).map(|set| Party {
            is_in_use: set.iter().any(waits),
            names: set.to_vec(),
        });
        Ok(parties.collect())
    }

    /// The first file of the set of the file at `path`, which need not be loose, or else that file.
    pub fn leader_of(&self, path: &Path) -> Result<PathBuf> {
        let neighbours = Neighbours::of(self.site, &Place::from(path).folder())?;
        Ok(neighbours
            .set_of(path)
            .first()
            .map_or(path, |leader| leader)
            .into())
    }

    /// The file at `path`, which need not be loose, with the rest of its set.
    pub(crate) fn scan_set(&self, path: &Path) -> Result<Vec<Loose>> {
        let neighbours = Neighbours::of(self.site, &Place::from(path).folder())?;
        let mut paths = vec![path.to_owned()];
        let others = neighbours.set_of(path).iter();
        paths.extend(
            others
                .filter(|other| *other != path && !self.site.is_ignored(other))
                .cloned(),
        );
        let files = self.examine(&paths, &neighbours, &mut Hasher::new(self.site)?)?;
        if files.iter().all(|file| file.name != path) {
            return Err(
                Cause::Refused.error(format!("{} is not a file that dz moves", path.display()))
            );
        }
        Ok(files)
    }

    /// Those of `paths` that are files of the user's, in order.
    fn examine(
        &self,
        paths: &[PathBuf],
        neighbours: &Neighbours,
        hasher: &mut Hasher,
    ) -> Result<Vec<Loose>> {
        let included: HashSet<_> = paths.iter().collect();
        let mut files = Vec::new();
        for (done, name) in paths.iter().enumerate() {
            self.site.host.tell(Notice::Progress(done, paths.len()));
            let is_file = |stat: &Stat| {
                stat.file_type != FileType::Folder
                    && !is_hidden(name.as_os_str())
                    && !is_folder_setting(name)
            };
            let Some(stat) = self
                .site
                .disk
                .look(name)
                .map_err(self.site.disk.error(name))?
                .filter(is_file)
            else {
                continue;
            };
            let set = neighbours.set_of(name);
            let left_out = set.iter().find(|other| !included.contains(other));
            let hash = match hindrance(name, &stat, neighbours, left_out) {
                Some(condition) => Err(condition),
                None => hasher
                    .hash(&name.into(), &stat)
                    .map_err(|error| Condition::Immovable(format!("it cannot be read: {error}"))),
            };
            files.push(Loose {
                name: name.clone(),
                sha256: hash.as_ref().ok().copied(),
                condition: match hash {
                    Err(condition) => condition,
                    Ok(_) if neighbours.is_abandoned(name) => Condition::Abandoned,
                    // A database's log is often empty, and still a part of it.
                    Ok(_) if stat.size == 0 && set.is_empty() => Condition::Empty,
                    Ok(_) => Condition::Ordinary,
                },
                set: set.first().cloned(),
                joins: None,
                has_lasting_keeper: false,
                stat,
            });
        }
        self.site
            .host
            .tell(Notice::Progress(paths.len(), paths.len()));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }

    /// A subtitle or a volume may come after the rest of its set was filed.
    fn find_filed_leaders(&self, files: &mut [Loose]) -> Result<()> {
        let mut strays: Vec<_> = (files.iter_mut())
            .filter(|file| file.condition == Condition::Ordinary && file.leader() == file.name)
            .filter(|file| name::role(&file.name).is_dependent() || sets::is_volume(&file.name))
            .collect();
        if strays.is_empty() {
            return Ok(());
        }
        let mut filed = self.site.journal.moves().latest(LATEST_MOVES)?;
        filed.retain(|moved| {
            let has_kept_its_name = moved.source.name() == moved.place.name();
            let is_filed = !moved.place.is_loose() && !moved.place.is_in(QUARANTINE);
            has_kept_its_name
                && is_filed
                && !self.site.is_ignored(&moved.place)
                && self.site.disk.has(&moved.place)
        });
        let names = strays
            .iter()
            .map(|file| &file.name)
            .chain(filed.iter().map(|moved| &moved.place.path));
        let names: Vec<_> = names
            .map(|path| PathBuf::from(path.file_name().unwrap_or_default()))
            .collect();
        for list in sets::group(&names).into_lists() {
            let (late, earlier) = list.split_at(list.partition_point(|&at| at < strays.len()));
            let Some(leader) = earlier
                .iter()
                .map(|at| &filed[at - strays.len()].place)
                .min_by_key(|place| name::role(&place.path))
            else {
                continue;
            };
            for &at in late {
                let is_free = matches!(
                    self.site.disk.look(leader.folder().join(&names[at])),
                    Ok(None)
                );
                strays[at].joins = is_free.then(|| leader.clone());
            }
        }
        Ok(())
    }
}

/// What keeps a file from being moved, and so from being read.
fn hindrance(
    name: &Path,
    stat: &Stat,
    neighbours: &Neighbours,
    left_out: Option<&PathBuf>,
) -> Option<Condition> {
    if is_partial_download(name) && !neighbours.is_abandoned(name) {
        return Some(Condition::Partial);
    }
    let saved_page = || {
        neighbours
            .is_saved_page(name)
            .then_some("it is a saved page that needs its folder beside it")
    };
    let reason = guard::immovable(stat)
        .or(neighbours.wait(name, stat.size))
        .or_else(saved_page)
        .map(String::from);
    let parted = || {
        left_out.map(|other| {
            format!(
                "it belongs with {}, which is not in this plan",
                other.display()
            )
        })
    };
    reason.or_else(parted).map(Condition::Immovable)
}
