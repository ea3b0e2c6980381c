//! Lists and hashes the loose files at the top of a folder.

use std::{
    collections::HashMap,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use rustix::fs::FileType;

use crate::{
    Error, Inbox, Notice, Result,
    disk::Stat,
    duplicates, guard,
    names::{is_folder_setting, is_hidden, is_partial_download},
    sets,
};

/// What can be told about a file without a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing is special about it.
    Ordinary,
    /// It is a download in progress.
    Partial,
    /// It has no bytes.
    Empty,
    /// It has the same bytes as this other file, which stays.
    Duplicate(PathBuf),
    /// It can never be moved, for this reason.
    Immovable(String),
}

/// A file at the top of the folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loose {
    /// Its name.
    pub name: PathBuf,
    /// Its SHA-256, if it could be read.
    pub sha256: Option<String>,
    /// What it is like.
    pub condition: Condition,
    /// The first of the files that belong together with it, such as the two halves of a live photo.
    pub set: Option<PathBuf>,
    pub(crate) stat: Stat,
}

impl Loose {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.stat.size.unsigned_abs()
    }

    /// When it was last modified.
    pub fn modified(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.stat.modified.into()).unwrap_or_default()
    }
}

/// Hashes by path, each with the stamp of the file that it was taken from.
pub(crate) type Hashes = HashMap<PathBuf, (String, String)>;

/// Hashes files, unless an earlier scan did and they have not changed.
pub(crate) struct Hasher<'a> {
    inbox: &'a Inbox<'a>,
    known: Hashes,
    used: Hashes,
}

impl Hasher<'_> {
    pub(crate) fn hash(&mut self, path: &Path, stat: &Stat) -> io::Result<String> {
        let stamp = |stat: &Stat| {
            format!(
                "{} {} {} {}",
                stat.inode, stat.size, stat.modified, stat.changed
            )
        };
        let entry = match self
            .known
            .remove(path)
            .filter(|(known, _)| *known == stamp(stat))
        {
            Some(entry) => entry,
            None => self
                .inbox
                .disk
                .hash(path)
                .map(|(stat, hash)| (stamp(&stat), hash))?,
        };
        self.used.insert(path.into(), entry.clone());
        Ok(entry.1)
    }
}

impl Inbox<'_> {
    /// The loose files that are `wanted`, by name. `visible` lists every file that may be opened,
    /// those in subfolders too: a duplicate's other copy may be among them.
    pub fn scan(&self, visible: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Result<Vec<Loose>> {
        let is_loose = |path: &Path| path.iter().count() == 1;
        let (top, others): (Vec<_>, Vec<_>) = visible
            .iter()
            .partition(|path| is_loose(path) && wanted(path));
        let mut hasher = Hasher {
            inbox: self,
            known: self.journal.hashes()?,
            used: Hashes::new(),
        };
        let mut files = Vec::new();
        for (done, name) in top.iter().enumerate() {
            (self.listener)(Notice::Progress(done, top.len()));
            let stat = self.disk.look(name).map_err(Error::disk(name))?;
            let is_file = |stat: &Stat| {
                stat.file_type != FileType::Directory
                    && !is_hidden(name.as_os_str())
                    && !is_folder_setting(name)
            };
            files.extend(
                stat.filter(is_file)
                    .map(|stat| examine(name, stat, &mut hasher)),
            );
        }
        (self.listener)(Notice::Progress(top.len(), top.len()));
        files.sort_by(|a, b| a.name.cmp(&b.name));

        self.notice_returns(files.iter().map(|file| &file.name))?;
        let left_out: Vec<_> = others
            .iter()
            .copied()
            .filter(|path| is_loose(path))
            .collect();
        sets::mark(&mut files, &left_out, &self.top_names()?);
        duplicates::mark(self, &mut files, &others, &mut hasher)?;
        hasher.used.extend(
            left_out
                .into_iter()
                .filter_map(|name| hasher.known.remove_entry(name)),
        );
        self.journal.put_hashes(&hasher.used)?;
        Ok(files)
    }

    fn top_names(&self) -> Result<Vec<OsString>> {
        self.disk.list("".as_ref()).map_err(Error::disk(&self.root))
    }

    /// Firefox keeps an empty file under a download's final name, which need not resemble the partial one.
    pub(crate) fn has_partial_download(&self) -> Result<bool> {
        Ok(self
            .top_names()?
            .iter()
            .any(|name| is_partial_download(name.as_ref())))
    }

    /// The file at `path`, which need not be loose.
    pub(crate) fn scan_one(&self, path: &Path) -> Result<Loose> {
        let stat = self
            .disk
            .look(path)
            .and_then(|stat| stat.ok_or(io::ErrorKind::NotFound.into()))
            .map_err(Error::disk(path))?;
        let mut file = [examine(
            path,
            stat,
            &mut Hasher {
                inbox: self,
                known: Hashes::new(),
                used: Hashes::new(),
            },
        )];
        let folder = path.parent().unwrap_or(Path::new(""));
        let beside: Vec<_> = self
            .disk
            .list(folder)
            .map_err(Error::disk(folder))?
            .into_iter()
            .map(|name| folder.join(name))
            .collect();
        let others: Vec<_> = beside.iter().filter(|other| *other != path).collect();
        sets::mark(
            &mut file,
            &others,
            &beside.iter().map(OsString::from).collect::<Vec<_>>(),
        );
        let [file] = file;
        Ok(file)
    }
}

fn examine(name: &Path, stat: Stat, hasher: &mut Hasher) -> Loose {
    let (sha256, condition) = match guard::immovable(name, &stat) {
        Some(_) if is_partial_download(name) => (None, Condition::Partial),
        Some(reason) => (None, Condition::Immovable(reason.into())),
        None => match hasher.hash(name, &stat) {
            Ok(hash) => (
                Some(hash),
                if stat.size == 0 {
                    Condition::Empty
                } else {
                    Condition::Ordinary
                },
            ),
            Err(error) => (
                None,
                Condition::Immovable(format!("it cannot be read: {error}")),
            ),
        },
    };
    Loose {
        name: name.into(),
        sha256,
        condition,
        set: None,
        stat,
    }
}
