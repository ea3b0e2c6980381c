//! The file system below one folder. No path can leave it, and no symbolic link is followed.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read, Write},
    os::unix::{ffi::OsStrExt, fs::FileExt},
    path::{Component, Path, PathBuf},
};

use jiff::Timestamp;
use rustix::{
    fs::{self as sys, AtFlags, FileType, Mode, OFlags, RenameFlags},
    io::Errno,
};
use sha2::{Digest, Sha256};

use crate::{
    probe::{Probe, Step},
    sketch::{END_BYTES, Sketch},
};

const SAFELY: OFlags = OFlags::NOFOLLOW
    .union(OFlags::CLOEXEC)
    .union(OFlags::NONBLOCK);

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub(crate) file_type: FileType,
    pub(crate) inode: i64,
    pub(crate) size: i64,
    /// In nanoseconds, like `changed`.
    pub(crate) modified: i64,
    pub(crate) changed: i64,
    pub(crate) is_executable: bool,
    /// Whether macOS keeps its content in the cloud only.
    pub(crate) is_placeholder: bool,
}

impl From<sys::Stat> for Stat {
    #[allow(
        clippy::unnecessary_cast,
        reason = "the fields' types differ between systems"
    )]
    fn from(stat: sys::Stat) -> Self {
        let nanoseconds =
            |seconds: i64, rest: i64| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        #[cfg(target_os = "macos")]
        let is_placeholder = stat.st_flags & 0x4000_0000 != 0; // SF_DATALESS
        #[cfg(not(target_os = "macos"))]
        let is_placeholder = false;
        Self {
            file_type: FileType::from_raw_mode(stat.st_mode),
            inode: stat.st_ino as i64,
            size: stat.st_size as i64,
            modified: nanoseconds(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanoseconds(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            is_executable: stat.st_mode & 0o111 != 0,
            is_placeholder,
        }
    }
}

impl Stat {
    pub(crate) fn modified_at(&self) -> Timestamp {
        Timestamp::from_nanosecond(self.modified.into()).unwrap_or_default()
    }

    /// Whether it is the same file with the same content. Moving a hard link to it does not count.
    pub(crate) fn is_as(&self, earlier: &Self) -> bool {
        let essence = |stat: &Self| (stat.inode, stat.size, stat.modified, stat.is_executable);
        essence(self) == essence(earlier)
    }
}

pub(crate) struct Disk {
    pub(crate) root: File,
    probe: Probe,
}

impl Disk {
    pub(crate) fn open(root: &Path, probe: Probe) -> io::Result<Self> {
        let root = sys::open(root, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self {
            root: root.into(),
            probe,
        })
    }

    /// Opens each component in turn, since `NOFOLLOW` guards only the last one.
    fn folder(&self, path: &Path) -> io::Result<File> {
        path.components()
            .try_fold(self.root.try_clone()?, |above, component| match component {
                Component::Normal(name) => {
                    Ok(sys::openat(above, name, SAFELY | OFlags::DIRECTORY, Mode::empty())?.into())
                }
                _ => Err(outside()),
            })
    }

    fn place<'a>(&self, path: &'a Path) -> io::Result<(File, &'a OsStr)> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(outside)?;
        Ok((self.folder(parent)?, name))
    }

    fn open_file(&self, path: &Path, flags: OFlags) -> io::Result<File> {
        let (folder, name) = self.place(path)?;
        let file = File::from(sys::openat(
            folder,
            name,
            SAFELY | flags,
            Mode::from_raw_mode(0o666),
        )?);
        if file.metadata()?.is_file() {
            Ok(file)
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }

    /// What is at `path`; `None` if nothing can be reached there without a link.
    pub(crate) fn look(&self, path: &Path) -> io::Result<Option<Stat>> {
        self.probe.before(Step::Look)?;
        let stat = self
            .place(path)
            .and_then(|(folder, name)| Ok(sys::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?));
        unless_absent(stat.map(Stat::from))
    }

    /// The names in a folder, each with whether it is a folder; none if there is no folder.
    pub(crate) fn entries(&self, path: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
        let Some(folder) = unless_absent(self.folder(path))? else {
            return Ok(Vec::new());
        };
        let mut entries = Vec::new();
        for entry in sys::Dir::read_from(&folder)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let file_type = match entry.file_type() {
                // Some file systems do not say.
                FileType::Unknown => sys::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)
                    .map_or(FileType::Unknown, |stat| Stat::from(stat).file_type),
                known => known,
            };
            if name != "." && name != ".." {
                entries.push((name.into(), file_type == FileType::Directory));
            }
        }
        entries.sort();
        Ok(entries)
    }

    /// `None` if it is not a regular file that can be read without a download.
    pub(crate) fn sketch(&self, path: &Path) -> Option<Sketch> {
        let (folder, name) = self.place(path).ok()?;
        let stat = Stat::from(sys::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).ok()?);
        if stat.file_type != FileType::RegularFile || stat.is_placeholder {
            return None;
        }
        let (file, size) = (
            self.open_file(path, OFlags::RDONLY).ok()?,
            stat.size.unsigned_abs(),
        );
        let mut ends = vec![0; size.min(2 * END_BYTES as u64) as usize];
        let half = ends.len() / 2;
        let (head, tail) = ends.split_at_mut(half);
        file.read_exact_at(head, 0).ok()?;
        file.read_exact_at(tail, size - tail.len() as u64).ok()?;
        Some(Sketch::new(&ends, size))
    }

    /// The SHA-256 of a regular file that held still while it was read.
    pub(crate) fn hash(&self, path: &Path) -> io::Result<(Stat, String)> {
        self.probe.before(Step::Hash)?;
        let mut file = self.open_file(path, OFlags::RDONLY)?;
        let before = Stat::from(sys::fstat(&file)?);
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
        if Stat::from(sys::fstat(&file)?) != before {
            return Err(io::Error::other("it is still being written"));
        }
        Ok((before, hex::encode(hasher.finalize())))
    }

    pub(crate) fn read(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let Some(mut file) = unless_absent(self.open_file(path, OFlags::RDONLY))? else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Makes `path` and the folders above it, where they are missing.
    pub(crate) fn make_folders(&self, path: &Path, mode: sys::RawMode) -> io::Result<()> {
        if unless_absent(self.folder(path))?.is_some() {
            return Ok(());
        }
        self.make_folders(path.parent().ok_or_else(outside)?, 0o777)?;
        let (above, name) = self.place(path)?;
        self.probe.change(Step::MakeFolder, || {
            sys::mkdirat(above, name, Mode::from_raw_mode(mode))
        })
    }

    /// Removes a folder if it is empty. Says whether it is gone.
    pub(crate) fn remove_empty_folder(&self, path: &Path) -> io::Result<bool> {
        let removed = self.place(path).and_then(|(above, name)| {
            self.probe.change(Step::RemoveFolder, || {
                sys::unlinkat(above, name, AtFlags::REMOVEDIR)
            })
        });
        match unless_absent(removed) {
            Err(error) if has_code(&error, &[Errno::NOTEMPTY, Errno::EXIST]) => Ok(false),
            outcome => outcome.map(|_| true),
        }
    }

    /// Renames, or fails if anything has the name `to`.
    pub(crate) fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let ((source, old), (target, new)) = (self.place(from)?, self.place(to)?);
        self.probe.change(Step::Rename, || {
            sys::renameat_with(source, old, target, new, RenameFlags::NOREPLACE)
        })
    }

    /// Gives a file a second name, or fails if anything has that name.
    pub(crate) fn link(&self, from: &Path, to: &Path) -> io::Result<()> {
        let ((source, old), (target, new)) = (self.place(from)?, self.place(to)?);
        self.probe.change(Step::Link, || {
            sys::linkat(source, old, target, new, AtFlags::empty())
        })
    }

    /// A rename that would replace, so `to` must be a name that only dz uses.
    pub(crate) fn park(&self, from: &Path, to: &Path) -> io::Result<()> {
        let ((source, old), (target, new)) = (self.place(from)?, self.place(to)?);
        self.probe
            .change(Step::Park, || sys::renameat(source, old, target, new))
    }

    /// Removes a name that only dz uses: a draft, or a parked name whose file has another.
    pub(crate) fn unlink_own(&self, path: &Path) -> io::Result<()> {
        let (folder, name) = self.place(path)?;
        self.probe.change(Step::Unlink, || {
            sys::unlinkat(folder, name, AtFlags::empty())
        })
    }

    /// Writes a file of dz's own, durably. `how` is `TRUNC`, or `EXCL` outside dz's own folder.
    pub(crate) fn write(&self, path: &Path, bytes: &[u8], how: OFlags) -> io::Result<()> {
        self.make_folders(path.parent().ok_or_else(outside)?, 0o777)?;
        self.probe.change(Step::Write, || {
            let mut file = self.open_file(path, OFlags::WRONLY | OFlags::CREATE | how)?;
            file.write_all(bytes)?;
            sync(&file).map(drop)
        })
    }

    /// Makes the names in a folder durable. Gives false if the file system cannot promise that.
    pub(crate) fn flush(&self, path: &Path) -> io::Result<bool> {
        match unless_absent(self.folder(path))? {
            Some(folder) => self.probe.change(Step::Flush, || sync(&folder)),
            None => Ok(true),
        }
    }
}

/// On macOS `sync_all` is `F_FULLFSYNC`, which some file systems lack.
fn sync(file: &File) -> io::Result<bool> {
    let unsupported =
        |error: &io::Error| has_code(error, &[Errno::NOTSUP, Errno::INVAL, Errno::NOTTY]);
    match file.sync_all() {
        Err(error) if unsupported(&error) => match sys::fsync(file).map_err(io::Error::from) {
            Err(error) if !unsupported(&error) => Err(error),
            _ => Ok(false),
        },
        outcome => outcome.map(|()| true),
    }
}

pub(crate) fn has_code(error: &io::Error, codes: &[Errno]) -> bool {
    Errno::from_io_error(error).is_some_and(|code| codes.contains(&code))
}

fn unless_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if has_code(&error, &[Errno::NOENT, Errno::NOTDIR, Errno::LOOP]) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn outside() -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidInput,
        "the path leads outside the folder",
    )
}

/// Whether the file system cannot rename without replacing.
pub(crate) fn lacks_safe_rename(error: &io::Error) -> bool {
    has_code(error, &[Errno::INVAL, Errno::NOSYS, Errno::NOTSUP])
}

/// The folder that holds `path`; empty for a loose file.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

pub(crate) fn is_loose(path: &Path) -> bool {
    folder_of(path).as_os_str().is_empty()
}

/// The folders that lead to `path`, deepest first, without the root.
pub(crate) fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors()
        .skip(1)
        .filter(|folder| !folder.as_os_str().is_empty())
}
