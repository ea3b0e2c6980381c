//! A folder with its journal, locked against other dz processes.

use std::{
    cell::Cell,
    collections::HashSet,
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use rustix::fs::OFlags;

use crate::{Error, OWN_FOLDER, Result, disk::Disk, journal::Journal, probe::Probe};

/// Ties a folder to its journal, wherever it is moved.
const MARKER: &str = ".dropzone/id";

/// What an [`Inbox`] tells while it works.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// A sentence for the user.
    Note(&'a str),
    /// So many files are done, out of so many.
    Progress(usize, usize),
}

/// What an [`Inbox`] needs of the program around it. Paths are those within the folder.
pub trait Host {
    /// Hears what it tells.
    fn tell(&self, notice: Notice);
    /// Whether the file at `path` must be neither opened nor moved.
    fn is_ignored(&self, path: &Path) -> bool;
    /// Every file that is neither hidden nor ignored, with its size.
    fn visible_files(&self) -> io::Result<Vec<(PathBuf, u64)>>;
    /// The names in `folder` that a program has open for writing.
    fn being_written(&self, folder: &Path) -> HashSet<PathBuf>;
}

/// What tells a file from every other.
pub(crate) struct Birth {
    /// A file keeps it through renames and edits, and a new file does not get it with a reused inode.
    pub(crate) identity: String,
    pub(crate) at: Timestamp,
    pub(crate) size: i64,
    pub(crate) modified: i64,
}

/// A folder that files are filed in. No other dz changes it while this lives.
pub struct Inbox<'a> {
    pub(crate) root: PathBuf,
    pub(crate) disk: Disk,
    pub(crate) journal: Journal,
    pub(crate) host: Box<dyn Host + 'a>,
    /// The file system cannot rename without replacing, so files are linked instead.
    pub(crate) moves_by_link: Cell<bool>,
    pub(crate) warned_of_durability: Cell<bool>,
    is_marked: Cell<bool>,
    _lock: Option<File>,
}

impl<'a> Inbox<'a> {
    /// Opens `folder` with the journal in the folder `home`, waiting for any other dz that has it.
    /// Renames that a crash left unclear are settled before this returns.
    pub fn open(folder: &Path, home: &Path, host: impl Host + 'a) -> Result<Self> {
        Self::open_with(folder, home, Box::new(host), Probe::default())
    }

    pub(crate) fn open_with(
        folder: &Path,
        home: &Path,
        host: Box<dyn Host + 'a>,
        probe: Probe,
    ) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::disk(folder))?;
        let disk = Disk::open(&root, probe.clone()).map_err(Error::disk(folder))?;
        let mut journal = Journal::open(home, probe)?;
        // Locking the folder itself writes nothing into it, and binds a dz with another DZ_HOME too.
        // NFS only locks what is open for writing; there, one lock serves all of a user's folders.
        let spare_lock = || {
            File::create(home.join("folders.lock"))
                .and_then(|spare| lock(&spare, &*host).map(|()| Some(spare)))
        };
        let _lock = lock(&disk.root, &*host)
            .map(|()| None)
            .or_else(|_| spare_lock())
            .map_err(Error::disk(folder))?;

        let metadata = disk.root.metadata().map_err(Error::disk(folder))?;
        let born = metadata
            .created()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let birth = format!("{} {}", metadata.ino(), born.unwrap_or_default().as_nanos());
        let marker = marker_of(&disk).map_err(Error::disk(root.join(MARKER)))?;
        journal.identify(&root, &birth, marker.as_deref(), |recorded| {
            let is_alias = fs::metadata(recorded)
                .is_ok_and(|other| (other.dev(), other.ino()) == (metadata.dev(), metadata.ino()));
            match Disk::open(recorded, Probe::default()).and_then(|other| marker_of(&other)) {
                Ok(other) => other == marker && !is_alias,
                // What cannot be looked at may well be there.
                Err(error) => !matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ),
            }
        })?;

        let (moves_by_link, warned_of_durability, is_marked) = Default::default();
        let inbox = Self {
            root,
            disk,
            journal,
            host,
            moves_by_link,
            warned_of_durability,
            is_marked,
            _lock,
        };
        inbox.recover()?;
        inbox.import_legacy_journal()?;
        Ok(inbox)
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Refuses a folder whose loose files are where they belong: a home folder, or a repository's root.
    pub fn check_is_meant_for_filing(&self) -> Result<()> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let what = if home.is_some_and(|home| home.starts_with(&self.root)) {
            "your home folder, or one above it"
        } else if [".git", ".hg", ".jj", ".svn"]
            .iter()
            .any(|name| self.root.join(name).exists())
        {
            "the root of a repository"
        } else {
            return Ok(());
        };
        Err(Error::Refused(format!(
            "{} is {what}; --force files it all the same",
            self.root.display()
        )))
    }

    pub(crate) fn note(&self, note: impl AsRef<str>) {
        self.host.tell(Notice::Note(note.as_ref()));
    }

    pub(crate) fn birth(&self, path: &Path) -> Option<Birth> {
        let metadata = self.root.join(path).symlink_metadata().ok()?;
        let modified = Timestamp::try_from(metadata.modified().ok()?).unwrap_or_default();
        // Some file systems keep no birth time.
        let born = metadata
            .created()
            .ok()
            .and_then(|time| Timestamp::try_from(time).ok());
        let at = born.unwrap_or(modified);
        Some(Birth {
            identity: format!("{} {}", metadata.ino(), at.as_nanosecond().max(0)),
            at,
            size: metadata.len().cast_signed(),
            modified: modified.as_nanosecond() as i64,
        })
    }

    pub(crate) fn identity(&self, path: &Path) -> Option<String> {
        self.birth(path).map(|birth| birth.identity)
    }

    pub(crate) fn visible_files(&self) -> Result<Vec<(PathBuf, u64)>> {
        self.host.visible_files().map_err(Error::disk(&self.root))
    }

    /// Whether watchers are to file nothing by themselves.
    pub fn is_paused(&self) -> Result<bool> {
        self.journal.is_paused()
    }

    /// Pauses or resumes every watcher of it, now and after a restart.
    pub fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.journal.set_paused(is_paused)
    }

    /// A path that the user typed, as seen from the folder.
    pub(crate) fn relative(&self, typed: &Path) -> PathBuf {
        let within = |(above, name): (&Path, _)| {
            Some(
                above
                    .canonicalize()
                    .ok()?
                    .strip_prefix(&self.root)
                    .ok()?
                    .join(name),
            )
        };
        let is_from_here = !typed.is_absolute() && self.root.join(typed).symlink_metadata().is_ok();
        let found = typed
            .parent()
            .zip(typed.file_name())
            .filter(|_| !is_from_here)
            .and_then(within);
        found.unwrap_or_else(|| typed.strip_prefix(".").unwrap_or(typed).into())
    }

    /// Puts the marker in the folder, before anything in it moves. The inner error says why it cannot.
    pub(crate) fn mark(&self) -> Result<io::Result<()>> {
        if self.is_marked.get() {
            return Ok(Ok(()));
        }
        let marker = self.journal.marker()?;
        let write = || {
            if marker_of(&self.disk)?.as_ref() != Some(&marker) {
                let draft = Path::new(MARKER).with_extension("new");
                self.disk
                    .write(&draft, format!("{marker}\n").as_bytes(), OFlags::TRUNC)?;
                self.disk.park(&draft, MARKER.as_ref())?;
                self.disk.flush(OWN_FOLDER.as_ref())?;
            }
            self.is_marked.set(true);
            Ok(())
        };
        Ok(write())
    }
}

fn lock(file: &File, host: &dyn Host) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            host.tell(Notice::Note(
                "Waiting for another dz, which is working on this folder.",
            ));
            file.lock()
        }
        outcome => Ok(outcome?),
    }
}

fn marker_of(disk: &Disk) -> io::Result<Option<String>> {
    let marker = disk
        .read(MARKER.as_ref())?
        .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
    Ok(marker.filter(|marker| !marker.is_empty()))
}
