//! The files that dz has set aside. Only the user sends them on, and then to the system's trash.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use dz_os::Stat;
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
    /// A lasting file in the folder that has the same bytes now.
    pub copy: Option<PathBuf>,
    /// Why emptying the quarantine keeps it.
    pub kept_since: Option<&'static str>,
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

    /// The names in it.
    pub fn names(&self) -> Result<Vec<PathBuf>> {
        let entries = self.site.disk.entries(QUARANTINE);
        let entries = entries
            .map_err(self.site.disk.error(QUARANTINE))?
            .into_iter();
        Ok(entries
            .filter(|(_, is_folder)| !is_folder)
            .map(|(name, _)| name)
            .collect())
    }

    /// Its files, each compared with the rest of the folder as that is now.
    pub fn list(&self) -> Result<Vec<Quarantined>> {
        let site = self.site;
        let mut moves: HashMap<_, _> = site
            .journal
            .moves()
            .quarantined()?
            .into_iter()
            .map(|moved| (moved.target.clone(), moved))
            .collect();
        let mut found = Vec::new();
        for name in self.names()? {
            let path = Place::from(QUARANTINE).join(&name);
            found.push((name, moves.remove(&path), site.disk.hash(&path).ok()));
        }
        let sizes: HashSet<_> = found
            .iter()
            .filter_map(|(.., content)| Some(content.as_ref()?.0.size.unsigned_abs()))
            .collect();
        let (mut copies, mut hasher) = (HashMap::new(), Hasher::new(site)?);
        let others = if sizes.is_empty() {
            Vec::new()
        } else {
            site.visible_files(&Root::Inbox)?
        };
        for (path, _) in others
            .into_iter()
            .filter(|(_, size)| *size > 0 && sizes.contains(size))
        {
            if let Some(hash) = hasher.hash_if_lasting(&path) {
                copies.entry(hash).or_insert(path);
            }
        }

        let describe = |(name, moved, content): (PathBuf, Option<Move>, Option<(Stat, Hash)>)| {
            let item = moved.as_ref().map(Move::item).transpose()?.flatten();
            let (bytes, hash) = content.map_or((0, None), |(stat, hash)| {
                (stat.size.unsigned_abs(), Some(hash))
            });
            let copy = hash.as_ref().and_then(|hash| copies.get(hash)).cloned();
            let kept_since = match (&item, &hash) {
                (_, None) => Some("it cannot be read"),
                _ if bytes == 0 || copy.is_some() => None,
                (None, _) => Some("dz has no record of it, and it has no other copy"),
                (Some(item), Some(hash)) if item.sha256 != Some(*hash) => {
                    Some("it was edited in quarantine")
                }
                (Some(item), _) => item.keeper.as_ref().map(|_| "its other copy is gone"),
            };
            Ok(Quarantined {
                from: moved
                    .as_ref()
                    .map_or(&name, |moved| &moved.source.path)
                    .clone(),
                at: moved
                    .as_ref()
                    .map(|moved| site.journal.runs().get(moved.run))
                    .transpose()?
                    .map(|run| run.at),
                reason: item.map_or(
                    "it was put there by another dz, or by hand".into(),
                    |item| item.reason,
                ),
                name,
                bytes,
                copy,
                kept_since,
                moved,
            })
        };
        found.into_iter().map(describe).collect()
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
                let path = Place::from(QUARANTINE).join(&file.name);
                let (_, hash) = site.disk.hash(&path).map_err(site.disk.error(&path))?;
                site.journal.moves().adopt(
                    &site.journal.runs().begin("quarantine", &[])?,
                    &Place::from(&file.name),
                    &path,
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
            } else if let Err(error) = trash(&self.site.disk.absolute(QUARANTINE).join(&file.name))
            {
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
