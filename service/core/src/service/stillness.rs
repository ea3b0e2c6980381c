//! Tells when a new file has finished arriving.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io,
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime, UNIX_EPOCH},
};

use dz_index::Stamp;
use rustix::fs::{Mode, OFlags};

use crate::os::{being_written, is_placeholder};

const STILL: Duration = Duration::from_secs(5);
/// A file that never looks whole may simply be damaged, and is taken after this long.
const NEVER_WHOLE: Duration = Duration::from_secs(5 * 60);
const LOOK_AGAIN: Duration = Duration::from_secs(2);
/// Files that become still this soon after each other go in one run; more patience is had with
/// a flood, so that it makes one question.
const TOGETHER: Duration = Duration::from_millis(400);
const FLOOD: Duration = Duration::from_secs(30);
/// A zip directory may be followed by a comment of 64 kB.
const TAIL_BYTES: u64 = 66_000;

struct Arrival {
    stamp: Stamp,
    /// When it last changed, by this process's clock: a file's own time may lie in the future.
    since: Instant,
    /// When to take it; never, once it has been.
    due: Option<Instant>,
}

/// The loose files that are new.
#[derive(Default)]
pub(super) struct Arrivals(HashMap<PathBuf, Arrival>);

impl Arrivals {
    /// Replaces the list, and gives the names that are gone from it or have changed.
    pub(super) fn update(
        &mut self,
        root: &Path,
        present: impl Iterator<Item = (PathBuf, Stamp)>,
    ) -> HashSet<PathBuf> {
        let mut old = std::mem::take(&mut self.0);
        for (name, stamp) in present {
            let is_unchanged = old
                .get(&name)
                .is_some_and(|known| known.stamp.is_unchanged(&stamp));
            let arrival = is_unchanged
                .then(|| old.remove(&name))
                .flatten()
                .unwrap_or_else(|| {
                    // The clock of a network disk is trusted for a second at most.
                    let since =
                        Instant::now() - changed_ago(&root.join(&name)).min(Duration::from_secs(1));
                    Arrival {
                        stamp,
                        since,
                        due: Some(since + STILL),
                    }
                });
            self.0.insert(name, arrival);
        }
        old.into_keys().collect()
    }

    /// Whether `name` was taken, and has not changed since.
    pub(super) fn is_taken(&self, name: &Path) -> bool {
        self.0
            .get(name)
            .is_some_and(|arrival| arrival.due.is_none())
    }

    pub(super) fn retry<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a PathBuf>,
        after: Duration,
    ) {
        for name in names {
            if let Some(arrival) = self.0.get_mut(name).filter(|arrival| arrival.due.is_none()) {
                arrival.due = Some(Instant::now() + after);
            }
        }
    }

    /// When the next group can be taken.
    pub(super) fn next_due(&self, bulk_limit: usize) -> Option<Instant> {
        let dues = || self.0.values().filter_map(|arrival| arrival.due);
        let first = dues().min()?;
        let is_flood = dues().filter(|due| *due <= first + STILL).count() > bulk_limit;
        dues()
            .filter(|due| *due <= first + if is_flood { FLOOD } else { TOGETHER })
            .max()
    }

    /// Takes the files that are still and whole, by name.
    pub(super) fn take(&mut self, root: &Path, bulk_limit: usize) -> Vec<PathBuf> {
        let now = Instant::now();
        if self.next_due(bulk_limit).is_none_or(|due| due > now) {
            return Vec::new();
        }
        let being_written = being_written(root);
        let is_unfinished = |name: &Path, arrival: &Arrival| {
            now < arrival.since + STILL
                || being_written.contains(name)
                || now < arrival.since + NEVER_WHOLE
                    && !looks_whole(&root.join(name)).unwrap_or(true)
        };
        // The halves of a live photo, or a download and its checksum, must be planned together.
        let stem = |name: &Path| name.file_prefix().map(ToOwned::to_owned);
        let untaken = self.0.iter().filter(|(_, arrival)| arrival.due.is_some());
        let unfinished: HashSet<_> = untaken
            .filter(|(name, arrival)| is_unfinished(name, arrival))
            .map(|(name, _)| stem(name))
            .collect();

        let mut taken = Vec::new();
        for (name, arrival) in self
            .0
            .iter_mut()
            .filter(|(_, arrival)| arrival.due.is_some_and(|due| due <= now))
        {
            arrival.due = unfinished.contains(&stem(name)).then_some(now + LOOK_AGAIN);
            taken.extend(arrival.due.is_none().then(|| name.clone()));
        }
        taken.sort();
        taken
    }
}

pub(super) fn changed_ago(path: &Path) -> Duration {
    let changed = |metadata: fs::Metadata| {
        UNIX_EPOCH
            + Duration::new(
                metadata.ctime().unsigned_abs(),
                metadata.ctime_nsec() as u32,
            )
    };
    path.symlink_metadata()
        .ok()
        .and_then(|metadata| SystemTime::now().duration_since(changed(metadata)).ok())
        .unwrap_or_default()
}

/// Whether a file ends as its format must. A scanner closes its file between pages.
fn looks_whole(path: &Path) -> io::Result<bool> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_file() || is_placeholder(&metadata) {
        return Ok(true);
    }
    let file = File::from(rustix::fs::open(
        path,
        OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?);
    let (mut head, mut tail) = ([0; 4], vec![0; metadata.len().min(TAIL_BYTES) as usize]);
    file.read_exact_at(&mut head, 0)?;
    file.read_exact_at(&mut tail, metadata.len().saturating_sub(TAIL_BYTES))?;
    let ends_with = |mark: &[u8], within: usize| {
        tail[tail.len().saturating_sub(within)..]
            .windows(mark.len())
            .any(|bytes| bytes == mark)
    };
    Ok(match &head {
        b"%PDF" => ends_with(b"%%EOF", 4096),
        b"PK\x03\x04" => ends_with(b"PK\x05\x06", usize::MAX),
        b"\x89PNG" => ends_with(b"IEND", 4096),
        // Phones append videos and depth maps to a JPEG, so only a small one can be judged.
        [0xff, 0xd8, 0xff, _] => metadata.len() > 2 << 20 || ends_with(b"\xff\xd9", usize::MAX),
        _ => true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_whole_once_its_format_has_ended() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scan");
        for (start, end) in [
            (&b"%PDF-1.7 page"[..], &b"%%EOF\n"[..]),
            (b"PK\x03\x04 entry", b"PK\x05\x06"),
            (b"\xff\xd8\xff\xe0", b"\xff\xd9"),
        ] {
            fs::write(&path, start).unwrap();
            assert!(!looks_whole(&path).unwrap());
            fs::write(&path, [start, end].concat()).unwrap();
            assert!(looks_whole(&path).unwrap());
        }
    }
}
