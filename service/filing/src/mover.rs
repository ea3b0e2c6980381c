//! Renames a batch of files, each under a committed intent, and never over another file.

use std::{
    collections::{BTreeSet, HashMap},
    io,
    path::{Path, PathBuf},
};

use rustix::io::Errno;

use crate::{
    Inbox, OWN_FOLDER, Result,
    disk::{Stat, folders_above, has_code},
    guard,
    journal::{Intent, Move, Outcome, Purpose},
};

/// Files under one commit and one flush.
pub(crate) const BATCH: usize = 256;

/// A file that has been hashed and judged, and is ready to go.
pub(crate) struct Transfer {
    intent: Intent,
    stat: Stat,
}

/// A transfer, or the reason why there will be none.
pub(crate) type Prepared = std::result::Result<Transfer, String>;

impl Transfer {
    pub(crate) fn new(moved: &Move, purpose: Purpose, stat: Stat, sha256: String) -> Self {
        let (mut source, mut target) = (moved.source.clone(), moved.target.clone());
        if purpose == Purpose::Return {
            (source, target) = (target, source);
        }
        Self {
            intent: Intent {
                token: token(),
                move_id: moved.id,
                purpose,
                source,
                target,
                inode: stat.inode,
                sha256,
                by_link: false,
            },
            stat,
        }
    }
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
    /// Carries out a batch in which no path appears twice, and gives an outcome for each move.
    pub(crate) fn carry(
        &self,
        purpose: Purpose,
        batch: Vec<(i64, Prepared)>,
    ) -> Result<Vec<Outcome>> {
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
            if !self.moves_by_link.get()
                && attempt.as_ref().is_err_and(|error| {
                    has_code(error, &[Errno::INVAL, Errno::NOSYS, Errno::NOTSUP])
                })
            {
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
            transfers
                .iter()
                .map(|Transfer { intent, .. }| (intent, self.identity(&intent.source))),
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
        self.disk
            .make_folders(intent.target.parent().unwrap_or(Path::new("")), 0o777)?;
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
            self.disk.unlink_parked(&parked)?;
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
        self.journal.intend([(&repair, None)].into_iter(), &[])?;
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
