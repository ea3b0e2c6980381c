//! A folder with its journal, locked against other dz processes.

use std::{
    cell::Cell,
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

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

/// A folder that files are filed in. No other dz changes it while this lives.
pub struct Inbox<'a> {
    pub(crate) root: PathBuf,
    pub(crate) disk: Disk,
    pub(crate) journal: Journal,
    pub(crate) listener: Box<dyn Fn(Notice) + 'a>,
    /// The file system cannot rename without replacing, so files are linked instead.
    pub(crate) moves_by_link: Cell<bool>,
    pub(crate) warned_of_durability: Cell<bool>,
    is_marked: Cell<bool>,
    _lock: Option<File>,
}

impl<'a> Inbox<'a> {
    /// Opens `folder` with the journal in the folder `home`, waiting for any other dz that has it.
    /// Renames that a crash left unclear are settled before this returns.
    pub fn open(folder: &Path, home: &Path, listener: impl Fn(Notice) + 'a) -> Result<Self> {
        Self::open_with(folder, home, Box::new(listener), Probe::default())
    }

    pub(crate) fn open_with(
        folder: &Path,
        home: &Path,
        listener: Box<dyn Fn(Notice) + 'a>,
        probe: Probe,
    ) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::disk(folder))?;
        let disk = Disk::open(&root, probe.clone()).map_err(Error::disk(folder))?;
        let mut journal = Journal::open(home, probe)?;
        // Locking the folder itself writes nothing into it, and binds a dz with another DZ_HOME too.
        // NFS only locks what is open for writing; there, one lock serves all of a user's folders.
        let spare_lock = || {
            File::create(home.join("folders.lock"))
                .and_then(|spare| lock(&spare, &*listener).map(|()| Some(spare)))
        };
        let _lock = lock(&disk.root, &*listener)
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
            listener,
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
        (self.listener)(Notice::Note(note.as_ref()));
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

fn lock(file: &File, listener: &dyn Fn(Notice)) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            listener(Notice::Note(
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
