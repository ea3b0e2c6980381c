//! Lets one process watch a folder, whatever state folder each was given.

use std::{
    env,
    fs::{self, File, TryLockError},
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::Path,
    process,
};

use rustix::{
    fs::{Mode, OFlags},
    process::getuid,
};

use crate::{Error, Result};

/// The lock lies outside the folder, which is not written to until something moves.
pub(super) fn claim(root: &Path, home: &Path) -> Result<File> {
    let folder = fs::metadata(root).map_err(Error::folder(root))?;
    let name = format!(
        "dropzone-zero-{}-{}-{}.lock",
        getuid().as_raw(),
        folder.dev(),
        folder.ino()
    );
    let file = open_own(&env::temp_dir().join(&name))
        .or_else(|_| fs::create_dir_all(home).and_then(|()| open_own(&home.join(&name))));
    let locked = file.and_then(|mut file| match file.try_lock() {
        Ok(()) => file
            .set_len(0)
            .and_then(|()| write!(file, "{}", process::id()))
            .map(|()| Ok(file)),
        Err(TryLockError::WouldBlock) => io::read_to_string(file).map(Err),
        Err(TryLockError::Error(error)) => Err(error),
    });
    let refusal = |pid: String| {
        Error::Refused(format!(
            "another dz (pid {pid}) is already watching {}",
            root.display()
        ))
    };
    locked.map_err(Error::folder(home))?.map_err(refusal)
}

/// The temporary folder is shared, so another user may have put something under that name.
fn open_own(path: &Path) -> io::Result<File> {
    let flags =
        OFlags::RDWR | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR)?);
    let metadata = file.metadata()?;
    let is_own = metadata.is_file() && metadata.uid() == getuid().as_raw() && metadata.nlink() == 1;
    if is_own {
        Ok(file)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}
