//! A made-up Downloads folder for trying Dropzone Zero.
//!
//! Every shop, account and event in it is invented. The files are kept in `inbox`, and
//! `cargo run --release -p dz-demo --example generate` makes them again.

mod history;

pub use history::history;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/inbox.rs"));

/// Puts the demo's files directly into `dir`, which is created if needed, and returns how many
/// the demo has.
///
/// Nothing is overwritten. A file that is already there with the same bytes is left alone.
///
/// # Errors
///
/// [`ErrorKind::AlreadyExists`], before anything is written, if something else has the name of
/// one of the files. Every error names its path.
pub fn write(dir: &Path) -> io::Result<usize> {
    let mut missing = Vec::new();
    for &(name, bytes) in FILES {
        let path = dir.join(name);
        if !is_present(&path, bytes).map_err(naming(&path))? {
            missing.push((path, bytes));
        }
    }
    fs::create_dir_all(dir).map_err(naming(dir))?;
    for (path, bytes) in missing {
        create(&path, bytes).map_err(naming(&path))?;
    }
    Ok(FILES.len())
}

/// True if `path` holds `bytes`, false if the name is free, and an error if it is taken.
fn is_present(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let found = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        found => found?,
    };
    if found.is_file() && found.len() == bytes.len() as u64 && fs::read(path)? == bytes {
        return Ok(true);
    }
    Err(io::Error::new(
        ErrorKind::AlreadyExists,
        "already exists and is not the demo's file",
    ))
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(bytes);
    if written.is_err() {
        // The next try would take our own half-written file for someone else's.
        let _ = fs::remove_file(path);
    }
    written
}

fn naming(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(dir: &Path) -> usize {
        fs::read_dir(dir).unwrap().count()
    }

    #[test]
    fn a_new_folder_gets_every_file_byte_for_byte() {
        let temp = tempfile::tempdir().unwrap();
        let dir = temp.path().join("new/Downloads");
        let written = write(&dir).unwrap();
        assert!(written > 30);
        assert_eq!(count(&dir), written);
        let inbox = Path::new(env!("CARGO_MANIFEST_DIR")).join("inbox");
        for (name, _) in FILES {
            assert!(
                fs::read(dir.join(name)).unwrap() == fs::read(inbox.join(name)).unwrap(),
                "{name}"
            );
        }
    }

    #[test]
    fn writing_again_only_fills_the_gaps() {
        let dir = tempfile::tempdir().unwrap();
        let written = write(dir.path()).unwrap();
        fs::remove_file(dir.path().join("IMG_2041.jpg")).unwrap();
        fs::write(dir.path().join("mine.txt"), "mine").unwrap();
        assert_eq!(write(dir.path()).unwrap(), written);
        assert_eq!(count(dir.path()), written + 1);
    }

    #[test]
    fn a_name_clash_is_reported_before_anything_is_written() {
        let dir = tempfile::tempdir().unwrap();
        let (name, bytes) = FILES.last().unwrap();
        let mine = vec![b'x'; bytes.len()];
        fs::write(dir.path().join(name), &mine).unwrap();
        let error = write(dir.path()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AlreadyExists);
        assert!(error.to_string().contains(name));
        assert_eq!(count(dir.path()), 1);
        assert_eq!(fs::read(dir.path().join(name)).unwrap(), mine);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_not_written_through() {
        let dir = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("elsewhere", dir.path().join("scan0001.pdf")).unwrap();
        assert_eq!(
            write(dir.path()).unwrap_err().kind(),
            ErrorKind::AlreadyExists
        );
        assert_eq!(count(dir.path()), 1);
    }
}
