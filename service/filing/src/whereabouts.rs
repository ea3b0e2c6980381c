//! Finds a filed file again, though it was renamed, edited or restored, and never takes another for it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use crate::{
    Inbox, QUARANTINE, Result,
    journal::{Finding, Move},
    names::is_temporary,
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
    inbox: &'a Inbox<'a>,
    effort: Effort,
    /// Made at the first search.
    everything: Option<Everything>,
    findings: Vec<Finding>,
}

#[derive(Default)]
struct Everything {
    by_identity: HashMap<String, PathBuf>,
    /// By size and modification time, which a restore or a move between disks keeps.
    by_stamp: HashMap<(i64, i64), Vec<PathBuf>>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(inbox: &'a Inbox<'a>, effort: Effort) -> Self {
        Self {
            inbox,
            effort,
            everything: None,
            findings: Vec::new(),
        }
    }

    /// Where the file of `moved` is, if anywhere, and where it was last seen.
    pub(crate) fn find(&mut self, moved: &Move) -> Result<(Option<PathBuf>, PathBuf)> {
        let last = self
            .inbox
            .journal
            .chain(moved)?
            .pop()
            .unwrap_or_else(|| moved.clone());
        let is_in_place =
            last.identity.is_some() && self.inbox.identity(&last.place) == last.identity;
        let found = if is_in_place {
            Some(last.place.clone())
        } else {
            self.search(&last)?
        };
        if found.is_none() != last.is_lost || found.is_some() && !is_in_place {
            let found = found
                .as_ref()
                .map(|path| (path.clone(), self.inbox.identity(path)));
            self.findings.push((last.origin, found));
        }
        Ok((found.clone(), found.unwrap_or(last.place)))
    }

    /// Saves the next search the work.
    pub(crate) fn remember(self) -> Result<()> {
        self.inbox.journal.record_findings(&self.findings)
    }

    fn search(&mut self, last: &Move) -> Result<Option<PathBuf>> {
        let Inbox { disk, host, .. } = self.inbox;
        let is_occupied = match disk.look(&last.place) {
            // What cannot be looked at may well be there.
            Err(_) => return Ok(Some(last.place.clone())),
            Ok(stat) => stat.is_some() && !self.is_anothers(&last.place, last)?,
        };
        if is_occupied && (host.is_ignored(&last.place) || last.follows.is_some()) {
            return Ok(Some(last.place.clone()));
        }
        let searches = last.follows.is_none() && (self.effort == Effort::Always || !last.is_lost);
        if let Some(identity) = last.identity.as_ref().filter(|_| searches)
            && let Some(path) = self.everything()?.by_identity.get(identity)
        {
            return Ok(Some(path.clone()));
        }
        if is_occupied
            && may_be_an_edit(
                &last.place,
                last.sketch.as_ref(),
                disk.sketch(&last.place).as_ref(),
            )
        {
            return Ok(Some(last.place.clone()));
        }
        // A quarantined file has a twin by its nature, and an empty one has many.
        if !searches || last.target.starts_with(QUARANTINE) {
            return Ok(None);
        }
        self.copy_of(last)
    }

    /// The one file with the content and the time of the lost one that turned up after its move.
    fn copy_of(&mut self, last: &Move) -> Result<Option<PathBuf>> {
        let inbox = self.inbox;
        let moved_at = inbox.journal.run(last.run)?.at;
        let mut candidates = match last.item()? {
            Some(item) => self
                .everything()?
                .by_stamp
                .get(&(item.size, item.modified))
                .cloned()
                .unwrap_or_default(),
            None => vec![last.source.clone()],
        };
        candidates.retain(|path| {
            let is_new = last.identity.is_none()
                || inbox.birth(path).is_some_and(|birth| birth.at >= moved_at);
            is_new
                && inbox
                    .disk
                    .hash(path)
                    .is_ok_and(|(_, hash)| hash == last.sha256)
        });
        Ok(match &candidates[..] {
            [path] if !self.is_anothers(path, last)? => Some(path.clone()),
            _ => None,
        })
    }

    /// Whether the file at `path` is that of another move.
    fn is_anothers(&self, path: &Path, last: &Move) -> Result<bool> {
        let journal = &self.inbox.journal;
        let owners = self
            .inbox
            .identity(path)
            .map(|identity| journal.moves_of(&identity))
            .transpose()?;
        let later = journal
            .moves_to(path)?
            .into_iter()
            .filter(|other| other.id > last.id || path != last.place);
        Ok(owners
            .into_iter()
            .flatten()
            .chain(later)
            .any(|other| other.origin != last.origin))
    }

    fn everything(&mut self) -> Result<&Everything> {
        if self.everything.is_none() {
            let mut all = Everything::default();
            // An editor's backup has the identity that the file had.
            for (path, _) in self
                .inbox
                .visible_files()?
                .into_iter()
                .filter(|(path, _)| !is_temporary(path))
            {
                if let Some(birth) = self.inbox.birth(&path) {
                    all.by_stamp
                        .entry((birth.size, birth.modified))
                        .or_default()
                        .push(path.clone());
                    all.by_identity.entry(birth.identity).or_insert(path);
                }
            }
            self.everything = Some(all);
        }
        Ok(self.everything.get_or_insert_default())
    }
}

impl Inbox<'_> {
    /// The latest standing move of the file at `path`.
    pub(crate) fn last_move_of(&self, path: &Path) -> Result<Option<Move>> {
        let by_identity = self
            .identity(path)
            .map(|identity| self.journal.moves_of(&identity))
            .transpose()?;
        let Some(moved) = by_identity
            .unwrap_or_default()
            .pop()
            .or(self.journal.moves_to(path)?.pop())
        else {
            return Ok(None);
        };
        let is_its = Finder::new(self, Effort::Once).find(&moved)?.0.as_deref() == Some(path);
        Ok(self.journal.chain(&moved)?.pop().filter(|_| is_its))
    }
}
