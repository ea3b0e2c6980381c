//! What the file system's events show of edits and downloads.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use dz_filing::Sighting;
use dz_types::name::{download_target, is_partial_download, is_temporary};
use notify::{
    EventKind,
    event::{ModifyKind, RenameMode},
};

/// The two halves of a rename come within this time.
const RENAME: Duration = Duration::from_millis(100);
/// How long a sighting counts after the look that first had it.
const SIGHTING: Duration = Duration::from_secs(3);
/// A file that is written again within this time is still being written, and wakes nobody...
const BUSY: Duration = Duration::from_secs(10);
/// ...until all such files have been quiet for this long, or one has waited for that long.
const QUIET: Duration = Duration::from_secs(2);
const LONGEST_DELAY: Duration = Duration::from_secs(30);

/// What events have shown. Paths are those within the folder.
#[derive(Default)]
pub(super) struct Happenings {
    sightings: HashMap<PathBuf, (Sighting, Instant)>,
    /// The first half of a rename. macOS reports each half alone, and never says which it is.
    renamed: Option<(PathBuf, Instant)>,
    writes: HashMap<PathBuf, Instant>,
    /// The first and the last write that woke nobody.
    delayed: Option<(Instant, Instant)>,
    /// The folder itself was moved or unmounted, or events were lost, so no more may come.
    pub(super) is_deaf: bool,
}

impl Happenings {
    /// Gives whether the folder is to be looked at now.
    pub(super) fn note(&mut self, kind: EventKind, path: &Path, now: Instant) -> bool {
        let download = path.iter().next().map(Path::new).and_then(download_target);
        if let Some(target) = download {
            self.sight(target, Sighting::Downloaded, now);
        }
        match kind {
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {}
            EventKind::Modify(ModifyKind::Name(mode)) => self.note_rename(mode, path, now),
            EventKind::Modify(_) if path.iter().any(|part| is_partial_download(part.as_ref())) => {
                return false;
            }
            EventKind::Modify(_)
                if self
                    .writes
                    .insert(path.into(), now)
                    .is_some_and(|last| now - last < BUSY) =>
            {
                self.delayed = Some((self.delayed.map_or(now, |(first, _)| first), now));
                return false;
            }
            EventKind::Remove(_) => self.sight(path, Sighting::Deleted, now),
            _ => {}
        }
        true
    }

    fn note_rename(&mut self, mode: RenameMode, path: &Path, now: Instant) {
        let from = self
            .renamed
            .take()
            .filter(|(_, at)| mode != RenameMode::From && now - *at < RENAME);
        match from {
            None if mode == RenameMode::To => {}
            None => self.renamed = Some((path.into(), now)),
            Some((from, _))
                if from
                    .iter()
                    .any(|part| download_target(part.as_ref()).is_some()) =>
            {
                self.sight(path, Sighting::Downloaded, now);
            }
            Some((from, _)) if from.parent() == path.parent() => {
                self.sight(
                    if is_temporary(path) { &from } else { path },
                    Sighting::Saved,
                    now,
                );
            }
            Some(_) => {}
        }
    }

    fn sight(&mut self, path: &Path, sighting: Sighting, now: Instant) {
        if path.iter().count() == 1 {
            self.sightings.insert(path.into(), (sighting, now));
        }
    }

    pub(super) fn sightings(&mut self) -> HashMap<PathBuf, Sighting> {
        let all = self
            .sightings
            .iter()
            .map(|(name, (sighting, _))| (name.clone(), *sighting))
            .collect();
        self.sightings.retain(|_, (_, at)| at.elapsed() < SIGHTING);
        all
    }

    /// Whether the writes that woke nobody are now to be looked at.
    pub(super) fn take_delayed(&mut self, now: Instant) -> bool {
        self.writes.retain(|_, last| now - *last < BUSY);
        let is_due = |(first, last): &mut (Instant, Instant)| {
            now - *last >= QUIET || now - *first >= LONGEST_DELAY
        };
        self.delayed.take_if(is_due).is_some()
    }
}

#[cfg(test)]
mod tests {
    use notify::event::DataChange;

    use super::*;

    #[test]
    fn renames_tell_the_same_whether_or_not_their_halves_are_marked() {
        for modes in [[RenameMode::From, RenameMode::To], [RenameMode::Any; 2]] {
            for (from, to, sighting) in [
                (
                    "Unconfirmed 7.crdownload",
                    "a.txt",
                    Some(Sighting::Downloaded),
                ),
                ("a.txt.download/a.txt", "a.txt", Some(Sighting::Downloaded)),
                ("sedX81f", "a.txt", Some(Sighting::Saved)),
                ("a.txt.crswap", "a.txt", Some(Sighting::Saved)),
                ("a.txt", "a.txt~", Some(Sighting::Saved)),
                ("Notes/a.txt", "a.txt", None),
            ] {
                let (mut happenings, now) = (Happenings::default(), Instant::now());
                for (mode, path) in modes.into_iter().zip([from, to]) {
                    assert!(happenings.note(
                        EventKind::Modify(ModifyKind::Name(mode)),
                        path.as_ref(),
                        now
                    ));
                }
                assert_eq!(
                    happenings.sightings().get(Path::new("a.txt")).copied(),
                    sighting,
                    "{from} {modes:?}"
                );
            }
        }
    }

    #[test]
    fn a_file_that_keeps_growing_wakes_once_at_its_start_and_once_at_its_end() {
        let (mut happenings, start) = (Happenings::default(), Instant::now());
        let write = EventKind::Modify(ModifyKind::Data(DataChange::Any));
        let mut wakes = 0;
        for tenth in 0..250 {
            let now = start + Duration::from_millis(100 * tenth);
            if tenth < 200 {
                assert!(!happenings.note(write, "old/big.iso.crdownload".as_ref(), now));
                wakes += usize::from(happenings.note(write, "big.iso".as_ref(), now));
            }
            wakes += usize::from(happenings.take_delayed(now));
        }
        assert_eq!(wakes, 2);
    }
}
