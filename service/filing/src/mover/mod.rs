//! Renames a batch of files, each under a committed intent, and never over another file.

mod copy;
mod fate;
mod link;
mod settle;
mod transfer;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
};

use dz_os::{is_refused_link, lacks_safe_rename};
use dz_types::{Place, Result};

use crate::{
    guard,
    journal::{Intent, Method, Outcome, Purpose, Run},
    site::Site,
};
pub(crate) use settle::recover;
pub(crate) use transfer::{Prepared, Transfer, all_or_none};
use transfer::{stays_with, token};

/// Files under one commit and one flush.
pub(crate) const BATCH: usize = 256;

/// Makes the renames that a run or an undo has prepared.
pub(crate) struct Mover<'a> {
    site: &'a Site<'a>,
}

impl<'a> Mover<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Carries out a batch of sets, and gives an outcome for each move. Where a rename fails in the
    /// middle of a set, those that went before it are reversed.
    pub(crate) fn carry_sets(
        &self,
        purpose: Purpose,
        sets: Vec<Vec<Prepared>>,
    ) -> Result<Vec<Outcome>> {
        let mut outcomes = self.carry(purpose, sets.concat())?;
        let failed: HashSet<_> = outcomes
            .iter()
            .filter(|outcome| outcome.result.is_err())
            .map(|outcome| outcome.move_id)
            .collect();
        let reverse = if purpose == Purpose::Move {
            Purpose::Return
        } else {
            Purpose::Move
        };
        let (mut strays, mut reasons) = (Vec::new(), HashMap::new());
        for set in &sets {
            let intents = || {
                set.iter()
                    .filter_map(|(_, transfer)| Some(&transfer.as_ref().ok()?.intent))
            };
            let Some(stuck) = intents().find(|intent| failed.contains(&intent.move_id)) else {
                continue;
            };
            for Intent {
                move_id,
                source,
                target,
                ..
            } in intents().filter(|intent| !failed.contains(&intent.move_id))
            {
                if let Ok(content) = self.site.disk.hash(target) {
                    strays.push((
                        *move_id,
                        Ok(Transfer::new(*move_id, reverse, (target, source), content)),
                    ));
                    reasons.insert(*move_id, stays_with(&stuck.source));
                }
            }
        }
        if !strays.is_empty() {
            let reversed = self.carry(reverse, strays)?.into_iter();
            let reversed: HashSet<_> = reversed
                .filter(|outcome| outcome.result.is_ok())
                .map(|outcome| outcome.move_id)
                .collect();
            for outcome in outcomes
                .iter_mut()
                .filter(|outcome| reversed.contains(&outcome.move_id))
            {
                outcome.result = Err(reasons[&outcome.move_id].clone());
            }
            self.site.journal.intents().conclude(&outcomes)?;
        }
        Ok(outcomes)
    }

    /// Carries out a batch in which no place appears twice, and gives an outcome for each move.
    fn carry(&self, purpose: Purpose, batch: Vec<Prepared>) -> Result<Vec<Outcome>> {
        let (mut transfers, mut outcomes, mut new_folders) =
            (Vec::new(), Vec::new(), BTreeSet::new());
        let marked = if batch.iter().any(|(_, prepared)| prepared.is_ok()) {
            self.site.mark()?
        } else {
            Ok(())
        };
        for (move_id, prepared) in batch {
            let prepared = prepared.and_then(|transfer| {
                marked
                    .as_ref()
                    .map_err(|error| format!("the folder cannot be written to: {error}"))?;
                self.note_missing_folders(&transfer.intent.target, &mut new_folders)
                    .map_err(|error| error.to_string())?;
                Ok(transfer)
            });
            match prepared {
                Ok(transfer) => transfers.push(transfer),
                Err(reason) => outcomes.push(Outcome::new(move_id, purpose, Err(reason))),
            }
        }
        self.intend(&mut transfers, &Vec::from_iter(new_folders))?;

        let mut errors = HashMap::new();
        for position in 0..transfers.len() {
            let mut attempt = self.attempt(&transfers[position]);
            if !self.site.moves_by_link.get() && attempt.as_ref().is_err_and(lacks_safe_rename) {
                self.site.moves_by_link.set(true);
                self.intend(&mut transfers[position..], &[])?;
                attempt = self.attempt(&transfers[position]);
            }
            if matches!(&attempt, Err(error) if error.kind() == io::ErrorKind::CrossesDevices) {
                transfers[position].intent.method = Method::Copy;
                self.intend(&mut transfers[position..=position], &[])?;
                attempt = self.attempt(&transfers[position]);
            }
            let intent = &transfers[position].intent;
            let reason = match attempt {
                Ok(()) if intent.method == Method::Copy => None,
                Ok(()) => self.take_back_if_swapped(intent)?,
                Err(error) => Some(explain(&error, intent)),
            };
            errors.extend(reason.map(|reason| (intent.move_id, reason)));
        }
        settle::settle(self.site, outcomes, Some(errors))
    }

    /// Removes the empty folders that dz made and `run` has left behind, and ends it.
    pub(crate) fn close(&self, run: &Run) -> Result<()> {
        let made: HashSet<_> = self
            .site
            .journal
            .runs()
            .made_folders()?
            .into_iter()
            .collect();
        let vacated = self.site.journal.moves().vacated(run)?;
        let refiled = self.site.journal.moves().moved(run)?;
        let places = vacated.iter().map(|moved| &moved.target).chain(
            refiled
                .iter()
                .filter(|moved| moved.follows.is_none())
                .map(|moved| &moved.source),
        );
        let folders: BTreeSet<_> = places
            .flat_map(Place::folders)
            .filter(|folder| made.contains(folder))
            .collect();
        let mut removed = Vec::new();
        for folder in folders.into_iter().rev() {
            match self.site.disk.remove_empty_folder(&folder) {
                Ok(is_gone) => removed.extend(is_gone.then_some(folder)),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => self
                    .site
                    .note(format!("Left the folder {folder}: {error}.")),
                Err(error) => return Err(self.site.disk.error(folder)(error)),
            }
        }
        self.site.journal.runs().end(run, &removed)
    }

    fn rename(&self, intent: &Intent) -> io::Result<()> {
        if intent.method == Method::Rename {
            return self.site.disk.rename(&intent.source, &intent.target);
        }
        self.site.disk.link(&intent.source, &intent.target)?;
        link::finish(self.site, intent)
    }

    fn intend(&self, transfers: &mut [Transfer], new_folders: &[Place]) -> Result<()> {
        for Transfer { intent, .. } in transfers.iter_mut() {
            if intent.method == Method::Rename && self.site.moves_by_link.get() {
                intent.method = Method::Link;
            }
        }
        self.site.journal.intents().commit(
            transfers.iter().map(|Transfer { intent, .. }| {
                // Only a file that stays filed has to be found again.
                let sketch = (intent.purpose == Purpose::Move)
                    .then(|| self.site.disk.sketch(&intent.source));
                (
                    intent,
                    self.site.disk.identity(&intent.source),
                    sketch.flatten(),
                )
            }),
            new_folders,
        )
    }

    fn note_missing_folders(
        &self,
        target: &Place,
        missing: &mut BTreeSet<Place>,
    ) -> io::Result<()> {
        for folder in target.folders().filter(|folder| !folder.is_root()) {
            if missing.contains(&folder) || self.site.disk.look(&folder)?.is_some() {
                break;
            }
            missing.insert(folder);
        }
        Ok(())
    }

    fn attempt(&self, transfer: &Transfer) -> io::Result<()> {
        let Transfer { intent, stat, .. } = transfer;
        self.site
            .disk
            .make_folders(&intent.target.folder(), false)?;
        if !self
            .site
            .disk
            .look(&intent.source)?
            .is_some_and(|now| now.is_as(stat))
        {
            return Err(io::Error::other("it changed just before the move"));
        }
        match intent.method {
            Method::Copy => copy::begin(&self.site.disk, transfer),
            Method::Rename | Method::Link => self.rename(intent),
        }
    }

    /// A rename acts on a name, so it may have moved a file that was put there a moment before.
    fn take_back_if_swapped(&self, intent: &Intent) -> Result<Option<String>> {
        // Settling looks again, and deals with an error.
        let Ok(Some(found)) = self.site.disk.look(&intent.target) else {
            return Ok(None);
        };
        if found.serial == intent.serial
            || self
                .site
                .disk
                .hash(&intent.target)
                .is_ok_and(|(_, hash)| Some(hash) == intent.sha256)
        {
            return Ok(None);
        }
        let (source, target) = (intent.target.clone(), intent.source.clone());
        let repair = Intent {
            token: token(),
            purpose: Purpose::Repair,
            source,
            target,
            serial: found.serial,
            sha256: None,
            ..intent.clone()
        };
        self.site
            .journal
            .intents()
            .commit([(&repair, None, None)].into_iter(), &[])?;
        Ok(Some(match self.rename(&repair) {
            Ok(()) => "it was replaced by another file during the move".into(),
            Err(error) => format!(
                "it was replaced during the move, and the new file is at {}: {error}",
                repair.source
            ),
        }))
    }
}

fn explain(error: &io::Error, intent: &Intent) -> String {
    match error.kind() {
        io::ErrorKind::AlreadyExists => guard::taken(&intent.target),
        _ if intent.method == Method::Link && is_refused_link(error) => {
            "this file system can neither rename nor link without the risk of overwriting".into()
        }
        _ if error.raw_os_error().is_some() => {
            format!("it cannot be moved to {}: {error}", intent.target)
        }
        _ => error.to_string(),
    }
}
