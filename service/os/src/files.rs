//! Opening files safely, flushing them, and keeping them private.

use std::{
    env,
    fs::{self, DirBuilder, File, FileTimes, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt},
    path::Path,
};

use rustix::{
    fs::{self as sys, Mode, OFlags},
    io::Errno,
    process::getuid,
};
use tempfile::NamedTempFile;
use xattr::FileExt;

/// Follows no link, and does not hang on a pipe.
pub(crate) const SAFELY: OFlags = OFlags::NOFOLLOW
    .union(OFlags::CLOEXEC)
    .union(OFlags::NONBLOCK);

pub(crate) fn regular(file: File) -> io::Result<File> {
    if file.metadata()?.is_file() {
        Ok(file)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// Opens the regular file at `path` for reading, though it was swapped for a link or a pipe a moment ago.
pub fn open_regular(path: &Path) -> io::Result<File> {
    regular(sys::open(path, SAFELY, Mode::empty())?.into())
}

/// Makes a file, or the names in a folder, durable. Gives false if the file system cannot promise that.
pub fn flush(file: &File) -> io::Result<bool> {
    let unsupported = |error: &io::Error| {
        matches!(
            Errno::from_io_error(error),
            Some(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY)
        )
    };
    // On macOS `sync_all` is `F_FULLFSYNC`, which some file systems lack.
    match file.sync_all() {
        Err(error) if unsupported(&error) => match sys::fsync(file).map_err(io::Error::from) {
            Err(error) if !unsupported(&error) => Err(error),
            _ => Ok(false),
        },
        outcome => outcome.map(|()| true),
    }
}

/// Gives the empty `copy` the bytes, times, mode and extended attributes of `original`, durably.
pub fn copy_whole(original: &mut File, copy: &mut File) -> io::Result<()> {
    let metadata = original.metadata()?;
    io::copy(original, copy)?;
    // FAT and many network disks keep no attributes and no modes.
    for name in original.list_xattr().into_iter().flatten() {
        if let Ok(Some(value)) = original.get_xattr(&name) {
            let _ = copy.set_xattr(&name, &value);
        }
    }
    let _ = copy.set_permissions(Permissions::from_mode(metadata.mode() & 0o777));
    let times = FileTimes::new().set_accessed(metadata.accessed()?);
    copy.set_times(times.set_modified(metadata.modified()?))?;
    flush(copy).map(drop)
}

/// Makes the folder at `path` and those above it, for their owner alone.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Options that make a new file readable by its owner alone.
pub fn privately() -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true).mode(0o600);
    options
}

/// Takes away others' access to the file at `path`, without opening it.
pub fn make_private(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.mode() & 0o077 == 0 {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(0o600))
}

/// The file is private from its first byte, and is never seen half-written.
pub fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// A temporary file in `folder`, with the permissions that any new file of the user's gets.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
}

/// The one file that all of this user's processes open for `folder`, by whatever path they name it.
/// It lies in the temporary folder, or failing that in `spare`.
pub fn lock_file_for(folder: &Path, spare: &Path) -> io::Result<File> {
    let folder = fs::metadata(folder)?;
    let name = format!(
        "dropzone-zero-{}-{}-{}.lock",
        getuid().as_raw(),
        folder.dev(),
        folder.ino()
    );
    open_own(&env::temp_dir().join(&name))
        .or_else(|_| make_private_folder(spare).and_then(|()| open_own(&spare.join(&name))))
}

/// The temporary folder is shared, so another user may have put something under that name.
fn open_own(path: &Path) -> io::Result<File> {
    let file = regular(
        sys::open(
            path,
            SAFELY | OFlags::RDWR | OFlags::CREATE,
            Mode::RUSR | Mode::WUSR,
        )?
        .into(),
    )?;
    let metadata = file.metadata()?;
    if metadata.uid() == getuid().as_raw() && metadata.nlink() == 1 {
        Ok(file)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}

/// SQLite's `journal_mode` for a database in `folder`. WAL needs memory that is shared, which a
/// network disk does not have.
pub fn sqlite_journal_mode(folder: &Path) -> &'static str {
    if is_on_a_network(folder) {
        "TRUNCATE"
    } else {
        "WAL"
    }
}

#[cfg(target_os = "macos")]
fn is_on_a_network(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|disk| disk.f_flags & libc::MNT_LOCAL as u32 == 0)
}

#[cfg(not(target_os = "macos"))]
fn is_on_a_network(folder: &Path) -> bool {
    /// NFS, SMB, CIFS, SMB2, 9P, Ceph, both AFS, Coda, Lustre, and FUSE, which may be sshfs.
    const NETWORK_TYPES: [u32; 11] = [
        0x6969,
        0x517b,
        0xff53_4d42,
        0xfe53_4d42,
        0x0102_1997,
        0x00c3_6400,
        0x5346_414f,
        0x6b41_4653,
        0x7375_7245,
        0x0bd0_0bd0,
        0x6573_5546,
    ];
    rustix::fs::statfs(folder).is_ok_and(|disk| NETWORK_TYPES.contains(&(disk.f_type as u32)))
}
