//! Opening the index, and the way to its parts and folders.

use std::{
    fs::{self, TryLockError},
    io,
    path::{Path, PathBuf},
};

use rusqlite::OptionalExtension;

use crate::{
    Contents, Files, Keywords, Query, Result, Search, Senders, Vectors, Writer,
    catalogue::{Catalogue, bytes, path_in, remove_folder},
    words,
};

/// The index of all of a user's folders. Any number of threads and processes may use it.
pub struct Index {
    root: PathBuf,
    pub(crate) catalogue: Catalogue,
}

/// A folder that the index knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub(crate) id: i64,
    path: PathBuf,
}

impl Folder {
    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Index {
    /// Opens or creates the index in `root`, which only its owner may read.
    pub fn open(root: &Path) -> Result<Self> {
        let index = Self {
            root: root.into(),
            catalogue: Catalogue::open(root)?,
        };
        let requeue = "INSERT INTO keyword_queue (folder, file) SELECT folder, id FROM files";
        index
            .catalogue
            .change_version("words", words::VERSION, 0, requeue)?;
        Ok(index)
    }

    /// Deletes the index in `root`, so that the next [`Self::open`] starts afresh.
    pub fn reset(root: &Path) -> Result<()> {
        remove_folder(root)
    }

    /// Each folder's list of files.
    pub fn files(&self) -> Files<'_> {
        Files(&self.catalogue)
    }

    /// What was read from the files.
    pub fn contents(&self) -> Contents<'_> {
        Contents(&self.catalogue)
    }

    /// The vectors of contents and of fixed phrases.
    pub fn vectors(&self) -> Vectors<'_> {
        Vectors(&self.catalogue)
    }

    /// Who the contents come from.
    pub fn senders(&self) -> Senders<'_> {
        Senders(&self.catalogue)
    }

    /// A search of `folder`.
    pub fn search<'a>(&'a self, folder: &'a Folder, query: &'a Query<'a>) -> Search<'a> {
        Search {
            index: self,
            folder,
            query,
        }
    }

    /// The folder at the absolute `path`, which is added if it is new.
    pub fn folder(&self, path: &Path) -> Result<Folder> {
        let db = self.catalogue.db();
        let known = db.query_row(
            "SELECT id FROM folders WHERE path = ?",
            [bytes(path)],
            |row| row.get(0),
        );
        let id = match known.optional()? {
            Some(id) => id,
            None => db.query_row(
                "INSERT INTO folders (path) VALUES (?) ON CONFLICT DO UPDATE SET path = path RETURNING id",
                [bytes(path)],
                |row| row.get(0),
            )?,
        };
        Ok(Folder {
            id,
            path: path.into(),
        })
    }

    /// Every folder that was indexed.
    pub fn folders(&self) -> Result<Vec<Folder>> {
        self.catalogue
            .rows("SELECT id, path FROM folders ORDER BY path", [], |row| {
                Ok(Folder {
                    id: row.get(0)?,
                    path: path_in(row, 1)?,
                })
            })
    }

    /// Waits until no other process updates `folder`.
    pub fn writer(&self, folder: &Folder) -> Result<Writer<'_>> {
        let lock = self.lock_file(folder)?;
        lock.lock()?;
        Ok(Writer::new(self, folder, lock))
    }

    /// As [`Self::writer`], but gives `None` rather than wait.
    pub fn try_writer(&self, folder: &Folder) -> Result<Option<Writer<'_>>> {
        let lock = self.lock_file(folder)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Writer::new(self, folder, lock))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Records the version of a stage of work. If it is new, every file gets the `pending` bits.
    pub fn use_version(&self, stage: &str, version: &str, pending: u32) -> Result<()> {
        self.catalogue
            .change_version(stage, version, pending, "")
            .map(drop)
    }

    pub(crate) fn keywords(&self, folder: &Folder) -> Keywords<'_> {
        Keywords {
            catalogue: &self.catalogue,
            folder: folder.id,
            path: self.root.join(format!("keywords-{}", folder.id)),
        }
    }

    fn lock_file(&self, folder: &Folder) -> io::Result<fs::File> {
        fs::File::create(self.root.join(format!("folder-{}.lock", folder.id)))
    }
}
