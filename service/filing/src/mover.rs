//! Renames a batch of files, each under a committed intent, and never over another file.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use rustix::io::Errno;

use crate::{
    Inbox, OWN_FOLDER, Result,
    disk::{Stat, folder_of, folders_above, has_code, lacks_safe_rename},
    guard,
    journal::{Intent, Outcome, Purpose},
};

/// Files under one commit and one flush.
pub(crate) const BATCH: usize = 256;

/// A file that has been hashed and judged, and is ready to go.
#[derive(Clone)]
pub(crate) struct Transfer {
    intent: Intent,
    stat: Stat,
}

/// A move's id with its transfer, or with the reason why there will be none.
pub(crate) type Prepared = (i64, std::result::Result<Transfer, String>);

impl Transfer {
    pub(crate) fn new(
        move_id: i64,
        purpose: Purpose,
        (source, target): (&Path, &Path),
        (stat, sha256): (Stat, String),
    ) -> Self {
        Self {
            intent: Intent {
                token: token(),
                move_id,
                purpose,
                source: source.into(),
                target: target.into(),
                inode: stat.inode,
                sha256,
                by_link: false,
            },
            stat,
        }
    }
}

/// If one file of a set cannot go, none does. `path` gives where the file at a position is.
pub(crate) fn all_or_none<'a>(set: &mut [Prepared], path: impl Fn(usize) -> &'a Path) {
    if let Some(position) = set.iter().position(|(_, transfer)| transfer.is_err()) {
        for (_, transfer) in set.iter_mut().filter(|(_, transfer)| transfer.is_ok()) {
            *transfer = Err(stays_with(path(position)));
        }
    }
}

fn stays_with(other: &Path) -> String {
    format!("it belongs with {}, which stays", other.display())
}

fn token() -> String {
    format!("{:032x}", fastrand::u128(..))
}

impl Intent {
    /// Where the link fallback takes the old name, to make sure of what it is before removing it.
    pub(crate) fn parking_place(&self) -> PathBuf {
        Path::new(OWN_FOLDER).join(format!("parked-{}/file", self.token))
    }
}

impl Inbox<'_> {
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
                if let Ok(content) = self.disk.hash(target) {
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
            self.journal.conclude(&outcomes)?;
        }
        Ok(outcomes)
    }

    /// Carries out a batch in which no path appears twice, and gives an outcome for each move.
    pub(crate) fn carry(&self, purpose: Purpose, batch: Vec<Prepared>) -> Result<Vec<Outcome>> {
        let (mut transfers, mut outcomes, mut new_folders) =
            (Vec::new(), Vec::new(), BTreeSet::new());
        let marked = if batch.iter().any(|(_, prepared)| prepared.is_ok()) {
            self.mark()?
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
                Err(reason) => outcomes.push(Outcome {
                    move_id,
                    purpose,
                    result: Err(reason),
                }),
            }
        }
        self.intend(&mut transfers, &Vec::from_iter(new_folders))?;

        let mut errors = HashMap::new();
        for position in 0..transfers.len() {
            let mut attempt = self.attempt(&transfers[position]);
            if !self.moves_by_link.get() && attempt.as_ref().is_err_and(lacks_safe_rename) {
                self.moves_by_link.set(true);
                self.intend(&mut transfers[position..], &[])?;
                attempt = self.attempt(&transfers[position]);
            }
            let intent = &transfers[position].intent;
            let reason = match attempt {
                Ok(()) => self.take_back_if_swapped(intent)?,
                Err(error) => Some(explain(&error, intent)),
            };
            errors.extend(reason.map(|reason| (intent.move_id, reason)));
        }
        self.settle(outcomes, Some(errors))
    }

    fn intend(&self, transfers: &mut [Transfer], new_folders: &[PathBuf]) -> Result<()> {
        transfers
            .iter_mut()
            .for_each(|transfer| transfer.intent.by_link = self.moves_by_link.get());
        self.journal.intend(
            transfers.iter().map(|Transfer { intent, .. }| {
                (
                    intent,
                    self.identity(&intent.source),
                    self.disk.sketch(&intent.source),
                )
            }),
            new_folders,
        )
    }

    fn note_missing_folders(
        &self,
        target: &Path,
        missing: &mut BTreeSet<PathBuf>,
    ) -> io::Result<()> {
        for folder in folders_above(target) {
            if missing.contains(folder) || self.disk.look(folder)?.is_some() {
                break;
            }
            missing.insert(folder.into());
        }
        Ok(())
    }

    fn attempt(&self, Transfer { intent, stat }: &Transfer) -> io::Result<()> {
        self.disk.make_folders(folder_of(&intent.target), 0o777)?;
        if !self
            .disk
            .look(&intent.source)?
            .is_some_and(|now| now.is_as(stat))
        {
            return Err(io::Error::other("it changed just before the move"));
        }
        self.rename(intent)
    }

    fn rename(&self, intent: &Intent) -> io::Result<()> {
        if !intent.by_link {
            return self.disk.rename(&intent.source, &intent.target);
        }
        self.disk.link(&intent.source, &intent.target)?;
        self.finish_link(intent)
    }

    /// Removes the old name of a file that is linked at its target. Unlinking it in place would
    /// delete a save that lands in between, so it is first renamed to where only dz writes.
    pub(crate) fn finish_link(&self, intent: &Intent) -> io::Result<()> {
        let parked = intent.parking_place();
        let private = parked.parent().expect("it lies in a folder");
        let inode = |path: &Path| Ok::<_, io::Error>(self.disk.look(path)?.map(|stat| stat.inode));
        let flush_above = |path: &Path| {
            path.ancestors()
                .skip(1)
                .try_for_each(|folder| self.disk.flush(folder).map(drop))
        };

        if inode(&parked)?.is_none()
            && inode(&intent.source)? == Some(intent.inode)
            && inode(&intent.target)? == Some(intent.inode)
        {
            self.disk.make_folders(private, 0o700)?;
            flush_above(&intent.target)?;
            self.disk.park(&intent.source, &parked)?;
        }
        if let Some(found) = inode(&parked)? {
            if inode(&intent.target)? != Some(found) && inode(&intent.source)? != Some(found) {
                match self.disk.link(&parked, &intent.source) {
                    Err(error) if has_code(&error, &[Errno::EXIST]) => {
                        self.note(format!(
                            "{} was saved twice during its move. One version is kept as {}.",
                            intent.source.display(),
                            parked.display()
                        ));
                        return Ok(());
                    }
                    outcome => outcome?,
                }
                flush_above(&intent.source)?;
            }
            self.disk.unlink_own(&parked)?;
        }
        self.disk.remove_empty_folder(private).map(drop)
    }

    /// A rename acts on a name, so it may have moved a file that was put there a moment before.
    fn take_back_if_swapped(&self, intent: &Intent) -> Result<Option<String>> {
        // Settling looks again, and deals with an error.
        let Ok(Some(found)) = self.disk.look(&intent.target) else {
            return Ok(None);
        };
        if found.inode == intent.inode
            || self
                .disk
                .hash(&intent.target)
                .is_ok_and(|(_, hash)| hash == intent.sha256)
        {
            return Ok(None);
        }
        let (source, target) = (intent.target.clone(), intent.source.clone());
        let repair = Intent {
            token: token(),
            purpose: Purpose::Repair,
            source,
            target,
            inode: found.inode,
            sha256: String::new(),
            ..intent.clone()
        };
        self.journal
            .intend([(&repair, None, None)].into_iter(), &[])?;
        Ok(Some(match self.rename(&repair) {
            Ok(()) => "it was replaced by another file during the move".into(),
            Err(error) => format!(
                "it was replaced during the move, and the new file is at {}: {error}",
                repair.source.display()
            ),
        }))
    }
}

fn explain(error: &io::Error, intent: &Intent) -> String {
    match Errno::from_io_error(error) {
        Some(Errno::EXIST) => guard::taken(&intent.target),
        Some(Errno::XDEV) => {
            "its target is on another disk, where a move could lose its times or more".into()
        }
        Some(Errno::PERM | Errno::NOTSUP | Errno::NOSYS) if intent.by_link => {
            "this file system can neither rename nor link without the risk of overwriting".into()
        }
        Some(_) => format!("it cannot be moved to {}: {error}", intent.target.display()),
        None => error.to_string(),
    }
}
