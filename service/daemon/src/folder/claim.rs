//! Lets one process watch a folder, whatever state folder each was given.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::Path,
    process,
};

use dz_types::{Cause, Error, Result};

/// The lock lies outside the folder, which is not written to until something moves.
pub(super) fn claim(root: &Path, home: &Path) -> Result<File> {
    let locked =
        dz_os::files::lock_file_for(root, home).and_then(|mut file| match file.try_lock() {
            Ok(()) => file
                .set_len(0)
                .and_then(|()| write!(file, "{}", process::id()))
                .map(|()| Ok(file)),
            Err(TryLockError::WouldBlock) => io::read_to_string(file).map(Err),
            Err(TryLockError::Error(error)) => Err(error),
        });
    let refusal = |pid: String| {
        Cause::Busy.error(format!(
            "another dz (pid {pid}) is already watching {}",
            root.display()
        ))
    };
    locked.map_err(Error::folder(home))?.map_err(refusal)
}
