//! Tells when a new file has finished arriving.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use dz_filing::{Party, Standing};
use dz_index::Stamp;
use dz_os::{Stat, changed_ago};

/// A file that never looks whole may simply be damaged, and is taken after this long.
const NEVER_WHOLE: Duration = Duration::from_secs(5 * 60);
/// A file that is in use is looked at less often the longer that lasts, but at least this often.
const LOOK_AGAIN: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// Files that become still this soon after each other go in one run; more patience is had with
/// a flood, so that it makes one question.
const TOGETHER: Duration = Duration::from_millis(400);
const FLOOD: Duration = Duration::from_secs(30);
/// A zip directory may be followed by a comment of 64 kB.
const TAIL_BYTES: u64 = 66_000;

struct Arrival {
    stamp: Stamp,
    standing: Standing,
    /// When it last changed, by this process's clock: a file's own time may lie in the future.
    since: Instant,
    /// When to take it; never, once it has been.
    due: Option<Instant>,
    /// How often it was taken in vain.
    setbacks: u32,
    awaits_a_model: bool,
}

/// The loose files that are to be filed or asked about.
pub(super) struct Arrivals {
    files: HashMap<PathBuf, Arrival>,
    /// How long a file must be unchanged.
    stillness: Duration,
}

impl Arrivals {
    pub(super) fn new(stillness: Duration) -> Self {
        Self {
            files: HashMap::new(),
            stillness,
        }
    }

    /// Replaces the list, and gives the names that are gone from it or have changed.
    pub(super) fn update(
        &mut self,
        root: &Path,
        present: impl Iterator<Item = (Standing, PathBuf, Stamp)>,
    ) -> HashSet<PathBuf> {
        let mut old = std::mem::take(&mut self.files);
        for (standing, name, stamp) in present {
            let is_unchanged = old
                .get(&name)
                .is_some_and(|known| known.stamp.is_unchanged(&stamp));
            let mut arrival = is_unchanged
                .then(|| old.remove(&name))
                .flatten()
                .unwrap_or_else(|| {
                    // The clock of a network disk is trusted for a second at most, unless that could only bring on a question.
                    let trusted = if matches!(standing, Standing::Asked(_)) {
                        self.stillness
                    } else {
                        Duration::from_secs(1)
                    };
                    let since = Instant::now() - changed_ago(&root.join(&name)).min(trusted);
                    Arrival {
                        stamp,
                        standing: standing.clone(),
                        since,
                        due: Some(since + self.stillness),
                        setbacks: 0,
                        awaits_a_model: false,
                    }
                });
            match (&arrival.standing, &standing) {
                (_, Standing::Batched(_)) => arrival.due = None,
                (Standing::Batched(_), _) => arrival.due = Some(arrival.since + self.stillness),
                _ => {}
            }
            self.files.insert(
                name,
                Arrival {
                    standing,
                    ..arrival
                },
            );
        }
        old.into_keys().collect()
    }

    pub(super) fn standing(&self, name: &Path) -> Option<&Standing> {
        self.files.get(name).map(|arrival| &arrival.standing)
    }

    /// The files of each batch that waits for an answer, by its token.
    pub(super) fn batches(&self) -> BTreeMap<String, Vec<PathBuf>> {
        let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, arrival) in &self.files {
            if let Standing::Batched(token) = &arrival.standing {
                batches.entry(token.clone()).or_default().push(name.clone());
            }
        }
        batches.values_mut().for_each(|names| names.sort());
        batches
    }

    /// Whether `name` was taken, and has not changed since.
    pub(super) fn is_taken(&self, name: &Path) -> bool {
        self.files
            .get(name)
            .is_some_and(|arrival| arrival.due.is_none())
    }

    fn put_back<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a PathBuf>,
        wait: impl Fn(&mut Arrival) -> Duration,
    ) {
        for name in names {
            if let Some(arrival) = self
                .files
                .get_mut(name)
                .filter(|arrival| arrival.due.is_none())
            {
                arrival.due = Some(Instant::now() + wait(arrival));
            }
        }
    }

    pub(super) fn retry<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a PathBuf>,
        after: Duration,
    ) {
        self.put_back(names, |_| after);
    }

    /// Retries after the `first` wait, and each further time after one that is four times as long.
    pub(super) fn back_off<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a PathBuf>,
        first: Duration,
    ) {
        self.put_back(names, |arrival| {
            arrival.setbacks += 1;
            LONGEST_WAIT.min(first * 4u32.pow(arrival.setbacks.min(6) - 1))
        });
    }

    pub(super) fn await_a_model<'a>(&mut self, names: impl IntoIterator<Item = &'a PathBuf>) {
        self.put_back(names, |arrival| {
            arrival.awaits_a_model = true;
            LONGEST_WAIT
        });
    }

    pub(super) fn awaiting_a_model(&self) -> usize {
        self.files
            .values()
            .filter(|arrival| arrival.awaits_a_model)
            .count()
    }

    /// Gives whether there were any.
    pub(super) fn wake_those_awaiting_a_model(&mut self) -> bool {
        let waiting = self
            .files
            .values_mut()
            .filter(|arrival| arrival.awaits_a_model);
        waiting
            .map(|arrival| (arrival.due, arrival.awaits_a_model) = (Some(Instant::now()), false))
            .count()
            > 0
    }

    /// In a pause nothing moves, but what was asked is still asked.
    fn dues(&self, is_paused: bool) -> impl Iterator<Item = (&PathBuf, Instant)> {
        let files = self.files.iter().filter(move |(_, arrival)| {
            !is_paused || matches!(arrival.standing, Standing::Asked(_))
        });
        files.filter_map(|(name, arrival)| Some((name, arrival.due?)))
    }

    /// When the next group can be taken.
    pub(super) fn next_due(&self, bulk_limit: usize, is_paused: bool) -> Option<Instant> {
        let dues = || self.dues(is_paused).map(|(_, due)| due);
        let first = dues().min()?;
        let is_flood = dues().filter(|due| *due <= first + self.stillness).count() > bulk_limit;
        dues()
            .filter(|due| *due <= first + if is_flood { FLOOD } else { TOGETHER })
            .max()
    }

    /// The files whose time has come, by name.
    pub(super) fn due(&self, bulk_limit: usize, is_paused: bool) -> Vec<PathBuf> {
        let now = Instant::now();
        let is_time = self
            .next_due(bulk_limit, is_paused)
            .is_some_and(|due| due <= now);
        let due = self
            .dues(is_paused)
            .filter(|(_, due)| is_time && *due <= now);
        let mut names: Vec<_> = due.map(|(name, _)| name.clone()).collect();
        names.sort();
        names
    }

    /// Takes the arrivals of each of `parties` in which all are still and whole, and none is in use.
    pub(super) fn take(&mut self, root: &Path, parties: Vec<Party>) -> Vec<Vec<PathBuf>> {
        let (now, mut taken) = (Instant::now(), Vec::new());
        for Party {
            mut names,
            is_in_use,
        } in parties
        {
            names.retain(|name| self.files.contains_key(name));
            let is_unfinished = |name: &PathBuf| {
                let age = now - self.files[name].since;
                age < self.stillness
                    || age < NEVER_WHOLE && !looks_whole(&root.join(name)).unwrap_or(true)
            };
            let must_wait = is_in_use || names.iter().any(is_unfinished);
            let youngest = names
                .iter()
                .map(|name| self.files[name].since)
                .max()
                .unwrap_or(now);
            let next = (youngest + self.stillness)
                .max(now + ((now - youngest) / 5).clamp(TOGETHER, LOOK_AGAIN));
            for name in &names {
                self.files.entry(name.clone()).and_modify(|arrival| {
                    arrival.due = if must_wait {
                        arrival.due.and(Some(next))
                    } else {
                        None
                    };
                    arrival.awaits_a_model &= must_wait;
                });
            }
            taken.extend((!must_wait).then_some(names));
        }
        taken
    }
}

/// Whether a file ends as its format must. A scanner closes its file between pages.
fn looks_whole(path: &Path) -> io::Result<bool> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_file() || Stat::of(&metadata).is_placeholder {
        return Ok(true);
    }
    let mut file = dz_os::files::open_regular(path)?;
    let (mut head, mut tail) = ([0; 4], vec![0; metadata.len().min(TAIL_BYTES) as usize]);
    file.read_exact(&mut head)?;
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(TAIL_BYTES)))?;
    file.read_exact(&mut tail)?;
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
    use std::fs;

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
