//! The file system below the roots. No path can leave its root, and no symbolic link is followed.

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsStr,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Component, Path, PathBuf},
    rc::Rc,
};

use dz_os::{
    Birth, Dir, FileType, Identity, Open, Stat,
    files::{copy_whole, flush},
};
use dz_types::{Cause, Error, Hash, Place, Root};
use sha2::{Digest, Sha256};

use crate::{
    probe::{Probe, Step},
    sketch::{END_BYTES, Sketch},
};

pub(crate) struct Disk {
    /// The inbox's absolute path.
    pub(crate) path: PathBuf,
    pub(crate) inbox: Rc<Dir>,
    /// The only folders that trees may lie in; `None` for any.
    pub(crate) reach: Option<Vec<PathBuf>>,
    trees: RefCell<HashMap<Root, Rc<Dir>>>,
    probe: Probe,
}

impl Disk {
    pub(crate) fn open(path: &Path, probe: Probe) -> io::Result<Self> {
        Ok(Self {
            path: path.into(),
            inbox: Dir::open(path)?.into(),
            reach: None,
            trees: RefCell::default(),
            probe,
        })
    }

    pub(crate) fn absolute(&self, place: impl Into<Place>) -> PathBuf {
        self.path
            .join(place.into().to_path())
            .components()
            .collect()
    }

    /// For trouble at `place` that must stop everything.
    pub(crate) fn error(&self, place: impl Into<Place>) -> impl FnOnce(io::Error) -> Error {
        |error| {
            Cause::Folder.error(format!(
                "cannot use {}: {error}",
                self.absolute(place).display()
            ))
        }
    }

    pub(crate) fn root(&self, root: &Root) -> io::Result<Rc<Dir>> {
        let Root::Tree(path) = root else {
            return Ok(self.inbox.clone());
        };
        let is_within = |reach: &Vec<PathBuf>| reach.iter().any(|top| path.starts_with(top));
        if !self.reach.as_ref().is_none_or(is_within) {
            return Err(io::Error::other(
                "it is outside the folders that dz was given",
            ));
        }
        let mut trees = self.trees.borrow_mut();
        if !trees.contains_key(root) {
            // A tree that is away must not pass for one whose files are gone.
            let away =
                |error| io::Error::other(format!("{} cannot be reached: {error}", path.display()));
            trees.insert(root.clone(), Dir::open(path).map_err(away)?.into());
        }
        Ok(trees[root].clone())
    }

    fn folder(&self, place: &Place) -> io::Result<Rc<Dir>> {
        let root = self.root(&place.root)?;
        if !place
            .path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            Err(outside())
        } else if place.is_root() {
            Ok(root)
        } else {
            root.enter(&place.path).map(Rc::new)
        }
    }

    /// Calls `act` with the folder that holds `place`, and its name there.
    fn at<T>(
        &self,
        place: &Place,
        act: impl FnOnce(&Dir, &OsStr) -> io::Result<T>,
    ) -> io::Result<T> {
        let name = place.path.file_name().ok_or_else(outside)?;
        act(&*self.folder(&place.folder())?, name)
    }

    fn change(
        &self,
        step: Step,
        place: &Place,
        act: impl FnOnce(&Dir, &OsStr) -> io::Result<()>,
    ) -> io::Result<()> {
        self.at(place, |folder, name| {
            self.probe.change(step, || act(folder, name))
        })
    }

    fn give_name(
        &self,
        step: Step,
        from: &Place,
        to: &Place,
        act: fn(&Dir, &OsStr, &Dir, &OsStr) -> io::Result<()>,
    ) -> io::Result<()> {
        self.at(from, |source, old| {
            self.change(step, to, |target, new| act(source, old, target, new))
        })
    }

    fn open_file(&self, place: &Place, purpose: Open) -> io::Result<File> {
        self.at(place, |folder, name| folder.file(name, purpose))
    }

    /// What is at `place`; `None` if nothing can be reached there without a link.
    pub(crate) fn look(&self, place: impl Into<Place>) -> io::Result<Option<Stat>> {
        self.probe.before(Step::Look)?;
        unless_absent(self.at(&place.into(), Dir::stat))
    }

    pub(crate) fn has(&self, place: impl Into<Place>) -> bool {
        matches!(self.look(place), Ok(Some(_)))
    }

    pub(crate) fn birth(&self, place: impl Into<Place>) -> Option<(Birth, Stat)> {
        let metadata = self.absolute(place).symlink_metadata().ok()?;
        Some((Birth::of(&metadata), Stat::of(&metadata)))
    }

    pub(crate) fn identity(&self, place: impl Into<Place>) -> Option<Identity> {
        self.birth(place).map(|(birth, _)| birth.identity)
    }

    /// The names in a folder, each with whether it is a folder; none if there is no folder.
    pub(crate) fn entries(&self, place: impl Into<Place>) -> io::Result<Vec<(PathBuf, bool)>> {
        let folder = unless_absent(self.folder(&place.into()))?;
        let mut entries = folder.map_or(Ok(Vec::new()), |folder| folder.entries())?;
        entries.sort();
        Ok(entries)
    }

    pub(crate) fn is_empty(&self, folder: &Place) -> bool {
        fs::read_dir(self.absolute(folder)).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// `None` if it is not a regular file that can be read without a download.
    pub(crate) fn sketch(&self, place: impl Into<Place>) -> Option<Sketch> {
        let place = place.into();
        let stat = self.at(&place, Dir::stat).ok()?;
        if stat.file_type != FileType::File || stat.is_placeholder {
            return None;
        }
        let (mut file, size) = (
            self.open_file(&place, Open::Read).ok()?,
            stat.size.unsigned_abs(),
        );
        let mut ends = vec![0; size.min(2 * END_BYTES as u64) as usize];
        if size == ends.len() as u64 {
            file.read_exact(&mut ends).ok()?;
        } else {
            let (head, tail) = ends.split_at_mut(END_BYTES);
            file.read_exact(head).ok()?;
            file.seek(SeekFrom::Start(size - END_BYTES as u64)).ok()?;
            file.read_exact(tail).ok()?;
        }
        Some(Sketch::new(&ends, size))
    }

    /// The hash of a regular file that held still while it was read.
    pub(crate) fn hash(&self, place: impl Into<Place>) -> io::Result<(Stat, Hash)> {
        self.probe.before(Step::Hash)?;
        let mut file = self.open_file(&place.into(), Open::Read)?;
        let before = Stat::of(&file.metadata()?);
        let (mut hasher, mut chunk) = (
            Sha256::new(),
            vec![0; (before.size as usize).clamp(1, 1 << 20)],
        );
        loop {
            match file.read(&mut chunk)? {
                0 => break,
                read => hasher.update(&chunk[..read]),
            }
        }
        if Stat::of(&file.metadata()?) != before {
            return Err(io::Error::other("it is still being written"));
        }
        Ok((before, Hash(hasher.finalize().into())))
    }

    pub(crate) fn read(&self, place: impl Into<Place>) -> io::Result<Option<Vec<u8>>> {
        let Some(mut file) = unless_absent(self.open_file(&place.into(), Open::Read))? else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Makes the folder at `place`, and those above it, where they are missing.
    pub(crate) fn make_folders(&self, place: &Place, is_private: bool) -> io::Result<()> {
        if unless_absent(self.folder(place))?.is_some() {
            return Ok(());
        }
        self.make_folders(&place.folder(), false)?;
        self.change(Step::MakeFolder, place, |above, name| {
            above.make_folder(name, is_private)
        })
    }

    /// Removes a folder if it is empty. Says whether it is gone.
    pub(crate) fn remove_empty_folder(&self, place: &Place) -> io::Result<bool> {
        match unless_absent(self.change(Step::RemoveFolder, place, Dir::remove_folder)) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::AlreadyExists
                ) =>
            {
                Ok(false)
            }
            outcome => outcome.map(|_| true),
        }
    }

    /// Renames, or fails if anything is at `to`.
    pub(crate) fn rename(&self, from: &Place, to: &Place) -> io::Result<()> {
        self.give_name(Step::Rename, from, to, Dir::rename)
    }

    /// The same for a copy, on the disk that it has reached.
    pub(crate) fn publish(&self, from: &Place, to: &Place) -> io::Result<()> {
        self.give_name(Step::Publish, from, to, Dir::rename)
    }

    /// Writes a durable copy with the file's times, mode and attributes, or fails if anything is at `to`.
    pub(crate) fn copy(&self, from: &Place, to: &Place) -> io::Result<()> {
        self.probe.change(Step::Write, || {
            let mut original = self.open_file(from, Open::Read)?;
            copy_whole(&mut original, &mut self.open_file(to, Open::Private)?)
        })
    }

    /// Gives a file a second name, or fails if anything has that name.
    pub(crate) fn link(&self, from: &Place, to: &Place) -> io::Result<()> {
        self.give_name(Step::Link, from, to, Dir::link)
    }

    /// A rename that would replace, so `to` must be a name that only dz uses.
    pub(crate) fn park(&self, from: &Place, to: &Place) -> io::Result<()> {
        self.give_name(Step::Park, from, to, Dir::rename_replacing)
    }

    /// Removes a name that only dz uses: a draft, or a parked name whose file has another.
    pub(crate) fn unlink_own(&self, place: &Place) -> io::Result<()> {
        self.change(Step::Unlink, place, Dir::unlink)
    }

    /// Writes a file of dz's own, durably. Outside dz's own folder it must be [`Open::New`].
    pub(crate) fn write(&self, place: &Place, bytes: &[u8], purpose: Open) -> io::Result<()> {
        self.make_folders(&place.folder(), false)?;
        self.probe.change(Step::Write, || {
            let mut file = self.open_file(place, purpose)?;
            file.write_all(bytes)?;
            flush(&file).map(drop)
        })
    }

    /// Makes the names in a folder durable. Gives false if the file system cannot promise that.
    pub(crate) fn flush(&self, place: &Place) -> io::Result<bool> {
        match unless_absent(self.folder(place))? {
            Some(folder) => self.probe.change(Step::Flush, || flush(folder.as_file())),
            None => Ok(true),
        }
    }

    /// Makes the name `place` durable, and those that lead to it.
    pub(crate) fn flush_above(&self, place: &Place) -> io::Result<()> {
        place
            .folders()
            .try_for_each(|folder| self.flush(&folder).map(drop))
    }
}

fn unless_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if dz_os::is_absent(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn outside() -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidInput,
        "the path leads outside the folder",
    )
}
