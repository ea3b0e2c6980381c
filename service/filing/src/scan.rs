//! Lists and hashes the loose files at the top of a folder.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use rustix::fs::FileType;

use crate::{
    Error, Inbox, Notice, QUARANTINE, Result,
    disk::{Stat, folder_of, is_loose},
    duplicates, guard,
    names::{is_folder_setting, is_hidden, is_partial_download},
    neighbours::Neighbours,
    role::Role,
    sets,
};

/// A part that comes late is looked for among so many of the latest moves.
const LATEST_MOVES: usize = 200;

/// What can be told about a file without a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing is special about it.
    Ordinary,
    /// It is a download in progress.
    Partial,
    /// It is a download that stopped over 30 days ago.
    Abandoned,
    /// It has no bytes.
    Empty,
    /// It has the same bytes as this other file, which stays.
    Duplicate(PathBuf),
    /// It cannot be moved now, for this reason.
    Immovable(String),
}

/// A file at the top of the folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loose {
    /// Its name.
    pub name: PathBuf,
    /// Its SHA-256, if it could be read.
    pub sha256: Option<String>,
    /// What it is like.
    pub condition: Condition,
    /// The first of the files that belong together with it, such as the two halves of a live photo.
    pub set: Option<PathBuf>,
    /// The file that it belongs with, if that was filed before it came.
    pub(crate) joins: Option<PathBuf>,
    /// Whether the copy that stays is where dz would keep it.
    pub(crate) has_lasting_keeper: bool,
    pub(crate) stat: Stat,
}

impl Loose {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.stat.size.unsigned_abs()
    }

    /// When it was last modified.
    pub fn modified(&self) -> Timestamp {
        self.stat.modified_at()
    }

    /// The first file of its set, or else its own name.
    pub fn leader(&self) -> &Path {
        self.set.as_ref().unwrap_or(&self.name)
    }
}

/// Hashes by path, each with the stamp of the file that it was taken from.
pub(crate) type Hashes = HashMap<PathBuf, (String, String)>;

/// Hashes files, unless an earlier scan did and they have not changed.
pub(crate) struct Hasher<'a> {
    inbox: &'a Inbox<'a>,
    known: Hashes,
    used: Hashes,
}

impl<'a> Hasher<'a> {
    pub(crate) fn new(inbox: &'a Inbox<'a>) -> Result<Self> {
        Ok(Self {
            known: inbox.journal.hashes()?,
            ..Self::afresh(inbox)
        })
    }

    /// One that trusts no earlier scan.
    pub(crate) fn afresh(inbox: &'a Inbox<'a>) -> Self {
        Self {
            inbox,
            known: Hashes::new(),
            used: Hashes::new(),
        }
    }

    pub(crate) fn hash(&mut self, path: &Path, stat: &Stat) -> io::Result<String> {
        let stamp = |stat: &Stat| {
            format!(
                "{} {} {} {}",
                stat.inode, stat.size, stat.modified, stat.changed
            )
        };
        let known = self.known.remove(path).or_else(|| self.used.remove(path));
        let entry = match known.filter(|(known, _)| *known == stamp(stat)) {
            Some(entry) => entry,
            None => self
                .inbox
                .disk
                .hash(path)
                .map(|(stat, hash)| (stamp(&stat), hash))?,
        };
        self.used.insert(path.into(), entry.clone());
        Ok(entry.1)
    }
}

impl Inbox<'_> {
    /// The loose files that are `wanted`, by name.
    pub fn scan(&self, wanted: impl Fn(&Path) -> bool) -> Result<Vec<Loose>> {
        let mut others = self.visible_files()?;
        let top = others.extract_if(.., |(path, _)| is_loose(path) && wanted(path));
        let top: Vec<_> = top.map(|(path, _)| path).collect();
        let (mut hasher, neighbours) = (Hasher::new(self)?, Neighbours::of(self, "".as_ref())?);
        let mut files = self.examine(&top, &neighbours, &mut hasher)?;

        self.notice_returns(files.iter().map(|file| &file.name))?;
        self.find_filed_leaders(&mut files)?;
        duplicates::mark(self, &mut files, &others, &neighbours, &mut hasher)?;
        let left_out = others.iter().filter(|(path, _)| is_loose(path));
        let kept = left_out.filter_map(|(name, _)| hasher.known.remove_entry(name));
        hasher.used.extend(kept.collect::<Vec<_>>());
        self.journal.put_hashes(&hasher.used)?;
        Ok(files)
    }

    /// The first file of the set of the file at `path`, which need not be loose, or else that file.
    pub fn leader_of(&self, path: &Path) -> Result<PathBuf> {
        let neighbours = Neighbours::of(self, folder_of(path))?;
        Ok(neighbours
            .set_of(path)
            .first()
            .map_or(path, |leader| leader)
            .into())
    }

    /// The file at `path`, which need not be loose, with the rest of its set.
    pub(crate) fn scan_set(&self, path: &Path) -> Result<Vec<Loose>> {
        let neighbours = Neighbours::of(self, folder_of(path))?;
        let mut paths = vec![path.to_owned()];
        let others = neighbours.set_of(path).iter();
        paths.extend(
            others
                .filter(|other| *other != path && !self.host.is_ignored(other))
                .cloned(),
        );
        let files = self.examine(&paths, &neighbours, &mut Hasher::new(self)?)?;
        if files.iter().all(|file| file.name != path) {
            return Err(Error::Refused(format!(
                "{} is not a file that dz moves",
                path.display()
            )));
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
            self.host.tell(Notice::Progress(done, paths.len()));
            let is_file = |stat: &Stat| {
                stat.file_type != FileType::Directory
                    && !is_hidden(name.as_os_str())
                    && !is_folder_setting(name)
            };
            let Some(stat) = self
                .disk
                .look(name)
                .map_err(Error::disk(name))?
                .filter(is_file)
            else {
                continue;
            };
            let set = neighbours.set_of(name);
            let left_out = set.iter().find(|other| !included.contains(other));
            let hash = match hindrance(name, &stat, neighbours, left_out) {
                Some(condition) => Err(condition),
                None => hasher
                    .hash(name, &stat)
                    .map_err(|error| Condition::Immovable(format!("it cannot be read: {error}"))),
            };
            files.push(Loose {
                name: name.clone(),
                sha256: hash.as_ref().ok().cloned(),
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
        self.host.tell(Notice::Progress(paths.len(), paths.len()));
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }

    /// A subtitle or a volume may come after the rest of its set was filed.
    fn find_filed_leaders(&self, files: &mut [Loose]) -> Result<()> {
        let mut strays: Vec<_> = (files.iter_mut())
            .filter(|file| file.condition == Condition::Ordinary && file.leader() == file.name)
            .filter(|file| Role::of(&file.name).is_dependent() || sets::is_volume(&file.name))
            .collect();
        if strays.is_empty() {
            return Ok(());
        }
        let mut filed = self.journal.latest(LATEST_MOVES)?;
        filed.retain(|moved| {
            let has_kept_its_name = moved.source.file_name() == moved.place.file_name();
            let is_filed = !is_loose(&moved.place) && !moved.place.starts_with(QUARANTINE);
            has_kept_its_name
                && is_filed
                && !self.host.is_ignored(&moved.place)
                && matches!(self.disk.look(&moved.place), Ok(Some(_)))
        });
        let names = strays
            .iter()
            .map(|file| &file.name)
            .chain(filed.iter().map(|moved| &moved.place));
        let names: Vec<_> = names
            .map(|path| PathBuf::from(path.file_name().unwrap_or_default()))
            .collect();
        for list in sets::group(&names).into_lists() {
            let (late, earlier) = list.split_at(list.partition_point(|&at| at < strays.len()));
            let Some(leader) = earlier
                .iter()
                .map(|at| &filed[at - strays.len()].place)
                .min_by_key(|place| Role::of(place))
            else {
                continue;
            };
            for &at in late {
                let is_free = matches!(
                    self.disk.look(&folder_of(leader).join(&names[at])),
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
