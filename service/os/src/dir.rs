//! An open folder. Its calls never follow a symbolic link.

use std::{
    ffi::OsStr,
    fs::File,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use rustix::{
    fs::{self as sys, AtFlags, Mode, OFlags, RenameFlags},
    io::Errno,
};

use crate::{
    FileType, Stat,
    files::{SAFELY, regular},
};

/// What a file is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Open {
    /// Reading.
    Read,
    /// Writing, in the place of what it holds.
    Replace,
    /// Writing, and nothing may have its name yet.
    New,
    /// The same, for its owner alone.
    Private,
}

/// An open folder, which stays the same folder whatever happens to its path.
#[derive(Debug)]
pub struct Dir(File);

impl Dir {
    /// Opens the folder at `path`, which may lead through links.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(
            sys::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?.into(),
        ))
    }

    /// For locking it, and for its metadata.
    pub fn as_file(&self) -> &File {
        &self.0
    }

    /// The folder at `path` below it, which must be made of plain names.
    pub fn enter(&self, path: &Path) -> io::Result<Self> {
        let flags = SAFELY | OFlags::DIRECTORY;
        // Old kernels and some sandboxes lack this call, and it takes no very long path.
        #[cfg(target_os = "linux")]
        match sys::openat2(
            &self.0,
            path,
            flags,
            Mode::empty(),
            sys::ResolveFlags::BENEATH | sys::ResolveFlags::NO_SYMLINKS,
        ) {
            Ok(folder) => return Ok(Self(folder.into())),
            Err(Errno::NOENT) => return Err(Errno::NOENT.into()),
            Err(_) => {}
        }
        // One name at a time, since this call refuses a link only in the last.
        let mut folder = self.0.try_clone()?;
        for name in path {
            folder = sys::openat(&folder, name, flags, Mode::empty())?.into();
        }
        Ok(Self(folder))
    }

    /// The regular file called `name` in it.
    pub fn file(&self, name: &OsStr, purpose: Open) -> io::Result<File> {
        let flags = match purpose {
            Open::Read => OFlags::RDONLY,
            Open::Replace => OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC,
            Open::New | Open::Private => OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL,
        };
        let mode = if purpose == Open::Private {
            0o600
        } else {
            0o666
        };
        regular(sys::openat(&self.0, name, SAFELY | flags, Mode::from_raw_mode(mode))?.into())
    }

    /// What `name` stands for.
    pub fn stat(&self, name: &OsStr) -> io::Result<Stat> {
        Ok(Stat::from_raw(sys::statat(
            &self.0,
            name,
            AtFlags::SYMLINK_NOFOLLOW,
        )?))
    }

    /// Its names, each with whether it is a folder.
    pub fn entries(&self) -> io::Result<Vec<(PathBuf, bool)>> {
        let mut entries = Vec::new();
        for entry in sys::Dir::read_from(&self.0)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let is_folder = match entry.file_type() {
                // Some file systems do not say.
                sys::FileType::Unknown => self
                    .stat(name)
                    .is_ok_and(|stat| stat.file_type == FileType::Folder),
                known => known == sys::FileType::Directory,
            };
            if name != "." && name != ".." {
                entries.push((name.into(), is_folder));
            }
        }
        Ok(entries)
    }

    /// Makes a folder, which only its owner may enter if it `is_private`.
    pub fn make_folder(&self, name: &OsStr, is_private: bool) -> io::Result<()> {
        Ok(sys::mkdirat(
            &self.0,
            name,
            Mode::from_raw_mode(if is_private { 0o700 } else { 0o777 }),
        )?)
    }

    /// Removes an empty folder.
    pub fn remove_folder(&self, name: &OsStr) -> io::Result<()> {
        Ok(sys::unlinkat(&self.0, name, AtFlags::REMOVEDIR)?)
    }

    /// Removes one name of a file.
    pub fn unlink(&self, name: &OsStr) -> io::Result<()> {
        Ok(sys::unlinkat(&self.0, name, AtFlags::empty())?)
    }

    /// Renames, or fails if anything has the `new` name.
    pub fn rename(&self, old: &OsStr, into: &Self, new: &OsStr) -> io::Result<()> {
        Ok(sys::renameat_with(
            &self.0,
            old,
            &into.0,
            new,
            RenameFlags::NOREPLACE,
        )?)
    }

    /// Renames over whatever has the `new` name.
    pub fn rename_replacing(&self, old: &OsStr, into: &Self, new: &OsStr) -> io::Result<()> {
        Ok(sys::renameat(&self.0, old, &into.0, new)?)
    }

    /// Gives a file a second name, or fails if anything has that name.
    pub fn link(&self, old: &OsStr, into: &Self, new: &OsStr) -> io::Result<()> {
        Ok(sys::linkat(&self.0, old, &into.0, new, AtFlags::empty())?)
    }
}

/// Whether nothing can be reached at a path without following a link.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP)
    )
}

/// Whether [`Dir::rename`] failed since the file system cannot rename without replacing.
pub fn lacks_safe_rename(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP)
    )
}

/// Whether [`Dir::link`] failed since the file system has no hard links.
pub fn is_refused_link(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::PERM | Errno::NOSYS | Errno::NOTSUP)
    )
}
