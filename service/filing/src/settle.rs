//! Finds out from the disk what came of each open intent, after a batch and after a crash alike.

use std::{
    collections::{BTreeSet, HashMap},
    io,
};

use crate::{
    Error, Inbox, Result,
    journal::{Intent, Outcome, Purpose},
};

enum Fate {
    Moved,
    MovedAndEdited,
    Stayed,
    /// Someone else acted, so nothing is touched.
    Unknown,
}

impl Inbox<'_> {
    pub(crate) fn recover(&self) -> Result<()> {
        if self.journal.intents()?.is_empty() {
            return Ok(());
        }
        for outcome in self.settle(Vec::new(), None)? {
            outcome.result.unwrap_or_else(|reason| {
                self.note(format!("A move was interrupted, and {reason}."))
            });
        }
        Ok(())
    }

    /// Adds to `outcomes` those of the open intents, makes them durable, and commits them.
    /// `errors` holds what went wrong, by move; there is none after a crash, and a file that has not
    /// moved is then still to be done. If the disk cannot tell, the intents stay open.
    pub(crate) fn settle(
        &self,
        mut outcomes: Vec<Outcome>,
        mut errors: Option<HashMap<i64, String>>,
    ) -> Result<Vec<Outcome>> {
        let intents = self.journal.intents()?;
        for intent in &intents {
            let fate = self
                .fate(intent)
                .map_err(Error::disk(self.root.join(&intent.target)))?;
            if intent.purpose == Purpose::Repair {
                continue;
            }
            let (source, target) = (intent.source.display(), intent.target.display());
            let error = errors.as_mut().map(|errors| errors.remove(&intent.move_id));
            let result = match (fate, error) {
                (Fate::Moved, _) => Ok(()),
                (Fate::MovedAndEdited, _) => {
                    self.note(format!("{source} was edited as it was moved to {target}."));
                    Ok(())
                }
                (_, Some(Some(error))) => Err(error),
                (Fate::Stayed, None) => continue,
                (Fate::Stayed, _) => Err("it changed during the move".into()),
                (Fate::Unknown, _) => Err(format!(
                    "something else has since moved or replaced {source}; look at {target} too"
                )),
            };
            outcomes.push(Outcome {
                move_id: intent.move_id,
                purpose: intent.purpose,
                result,
            });
        }

        let ends = intents
            .iter()
            .flat_map(|intent| [&intent.source, &intent.target]);
        let folders: BTreeSet<_> = ends.flat_map(|path| path.ancestors().skip(1)).collect();
        // Targets before the root: a new name must last before the old one's absence does.
        for folder in folders.into_iter().rev() {
            let is_durable = self
                .disk
                .flush(folder)
                .map_err(Error::disk(self.root.join(folder)))?;
            if !is_durable && !self.warned_of_durability.replace(true) {
                self.note(
                    "This file system cannot be flushed, so a power cut may undo the latest moves.",
                );
            }
        }
        self.journal.conclude(&outcomes)?;
        Ok(outcomes)
    }

    fn fate(&self, intent: &Intent) -> io::Result<Fate> {
        if intent.by_link {
            let finished = self.finish_link(intent);
            // With nothing parked, a failure only leaves two names for one file.
            if self.disk.look(&intent.parking_place())?.is_some() {
                finished?;
            }
        }
        let inode = |path| Ok::<_, io::Error>(self.disk.look(path)?.map(|stat| stat.inode));
        let (source, target) = (inode(&intent.source)?, inode(&intent.target)?);
        let arrived_intact = || {
            self.disk
                .hash(&intent.target)
                .map(|(_, hash)| hash == intent.sha256)
        };
        let ours = Some(intent.inode);
        Ok(match (source, target) {
            // Even if the target is the same file: that is a hard link, and both are kept.
            _ if source == ours => Fate::Stayed,
            _ if target == ours && matches!(arrived_intact(), Ok(false)) => Fate::MovedAndEdited,
            _ if target == ours => Fate::Moved,
            // Some file systems renumber a file when it is moved, or on every mount.
            (None, Some(_)) if matches!(arrived_intact(), Ok(true)) => Fate::Moved,
            (Some(_), _) => Fate::Stayed,
            (None, _) => Fate::Unknown,
        })
    }
}
