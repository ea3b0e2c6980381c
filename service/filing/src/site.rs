//! What every part of filing works on: a folder's disk and its journal, locked against other dz processes.

use std::{
    cell::Cell,
    fs::{File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use dz_os::{Identity, Mount, Open};
use dz_types::{Error, Place, Result, Root};

use crate::{
    disk::Disk,
    host::{Host, Notice},
    journal::Journal,
    layout::MARKER,
    probe::Probe,
};

pub(crate) struct Site<'a> {
    pub(crate) disk: Disk,
    pub(crate) journal: Journal,
    pub(crate) host: Box<dyn Host + 'a>,
    /// The file system cannot rename without replacing, so files are linked instead.
    pub(crate) moves_by_link: Cell<bool>,
    pub(crate) warned_of_durability: Cell<bool>,
    is_marked: Cell<bool>,
    _lock: Option<File>,
}

impl<'a> Site<'a> {
    /// Waits for any other dz that has `folder`.
    pub(crate) fn open(
        folder: &Path,
        home: &Path,
        host: Box<dyn Host + 'a>,
        probe: Probe,
    ) -> Result<Self> {
        let root = folder.canonicalize().map_err(Error::folder(folder))?;
        let mut disk = Disk::open(&root, probe.clone()).map_err(Error::folder(folder))?;
        disk.reach = host.reach();
        let mut journal = Journal::open(home, probe)?;
        // Locking the folder itself writes nothing into it, and binds a dz with another DZ_HOME too.
        // NFS only locks what is open for writing; there, one lock serves all of a user's folders.
        let spare_lock = || {
            File::create(home.join("folders.lock"))
                .and_then(|spare| lock(&spare, &*host).map(|()| Some(spare)))
        };
        let _lock = lock(disk.inbox.as_file(), &*host)
            .map(|()| None)
            .or_else(|_| spare_lock())
            .map_err(Error::folder(folder))?;

        let metadata = disk
            .inbox
            .as_file()
            .metadata()
            .map_err(Error::folder(folder))?;
        let marker = marker_of(&disk).map_err(disk.error(MARKER))?;
        journal.identify(&root, &Identity::of_folder(&metadata), marker.as_deref(), |recorded| {
            let is_alias = matches!((Mount::of(recorded), Mount::of(&root)), (Ok(other), Ok(own)) if other.is_same_folder(&own));
            match Disk::open(recorded, Probe::default()).and_then(|other| marker_of(&other)) {
                Ok(other) => other == marker && !is_alias,
                // What cannot be looked at may well be there.
                Err(error) => !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory),
            }
        })?;
        let (moves_by_link, warned_of_durability, is_marked) = Default::default();
        Ok(Self {
            disk,
            journal,
            host,
            moves_by_link,
            warned_of_durability,
            is_marked,
            _lock,
        })
    }

    pub(crate) fn note(&self, note: impl AsRef<str>) {
        self.host.tell(Notice::Note(note.as_ref()));
    }

    pub(crate) fn is_ignored(&self, place: impl Into<Place>) -> bool {
        self.host.is_ignored(&self.disk.absolute(place))
    }

    pub(crate) fn visible_files(&self, root: &Root) -> Result<Vec<(PathBuf, u64)>> {
        let top = root.join("");
        self.disk.root(root).map_err(self.disk.error(&top))?;
        self.host.visible_files(&self.disk.absolute(top))
    }

    /// A path that the user typed, as seen from the folder.
    pub(crate) fn relative(&self, typed: &Path) -> PathBuf {
        let within = |(above, name): (&Path, _)| {
            Some(
                above
                    .canonicalize()
                    .ok()?
                    .strip_prefix(&self.disk.path)
                    .ok()?
                    .join(name),
            )
        };
        let is_from_here =
            !typed.is_absolute() && self.disk.path.join(typed).symlink_metadata().is_ok();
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
        let marker = self.journal.folders().marker()?;
        let write = || {
            if marker_of(&self.disk)?.as_ref() != Some(&marker) {
                let draft = Place::from(&Path::new(MARKER).with_extension("new"));
                self.disk
                    .write(&draft, format!("{marker}\n").as_bytes(), Open::Replace)?;
                self.disk.park(&draft, &MARKER.into())?;
                self.disk.flush(&draft.folder())?;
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
        .read(MARKER)?
        .map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
    Ok(marker.filter(|marker| !marker.is_empty()))
}
