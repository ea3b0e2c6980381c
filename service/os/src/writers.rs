//! Finds the files that other programs are writing.

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::{DirEntryExt, PermissionsExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use crate::system::IS_MAC;

/// Finds the files that the user's processes have open for writing.
#[derive(Default)]
pub struct Writers {
    /// One look at every process serves the many folders of a run.
    seen: Option<(Instant, Vec<PathBuf>)>,
}

impl Writers {
    /// Those in the absolute `folder`.
    pub fn names_in(&mut self, folder: &Path) -> HashSet<PathBuf> {
        if IS_MAC {
            return writers_by_lsof("/usr/sbin/lsof", folder);
        }
        self.seen
            .take_if(|(at, _)| at.elapsed() > Duration::from_millis(500));
        let (_, paths) = self
            .seen
            .get_or_insert_with(|| (Instant::now(), written_in_proc()));
        let inside = paths.iter().filter(|path| path.parent() == Some(folder));
        inside
            .filter_map(|path| Some(path.file_name()?.into()))
            .collect()
    }
}

fn entries(folder: PathBuf) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn written_in_proc() -> Vec<PathBuf> {
    let descriptors =
        entries("/proc".into()).flat_map(|process| entries(process.path().join("fd")));
    let written = descriptors.filter_map(|descriptor| {
        let path = fs::read_link(descriptor.path())
            .ok()
            .filter(|path| path.is_absolute())?;
        // The link's own mode says how the file was opened.
        (descriptor.metadata().ok()?.permissions().mode() & 0o200 != 0).then_some(path)
    });
    written.collect()
}

/// Goes by inodes, since lsof prints names with escapes. Its status says nothing: it is 1 whenever
/// some file is not open.
fn writers_by_lsof(program: &str, root: &Path) -> HashSet<PathBuf> {
    let mut lsof = Command::new(program);
    lsof.args(["-n", "-P", "-w", "-F", "ai", "+d"])
        .arg(root)
        .stdin(Stdio::null());
    let fields = lsof
        .output()
        .map(|output| output.stdout)
        .unwrap_or_default();
    let (mut inodes, mut writes) = (HashSet::new(), false);
    for field in String::from_utf8_lossy(&fields).lines() {
        match field.split_at_checked(1) {
            Some(("a", access)) => writes = matches!(access, "w" | "u"),
            Some(("i", inode)) if writes => inodes.extend(inode.parse::<u64>()),
            _ => {}
        }
    }
    let written = entries(root.into()).filter(|entry| inodes.contains(&entry.ino()));
    written.map(|entry| entry.file_name().into()).collect()
}

#[cfg(test)]
mod tests {
    use std::{fs::File, io::Write};

    use super::*;

    fn assert_notices_only_writers(writers: impl Fn(&Path) -> HashSet<PathBuf>) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::write(root.join("read"), "").unwrap();
        let _open = (
            File::open(root.join("read")),
            File::create(root.join("written\n영수증")),
            File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(root.join("both")),
        );
        assert_eq!(
            writers(&root),
            HashSet::from(["written\n영수증".into(), "both".into()])
        );
    }

    #[test]
    fn a_writer_is_noticed_and_a_reader_is_not() {
        assert_notices_only_writers(|root| Writers::default().names_in(root));
    }

    #[test]
    fn lsof_tells_the_same() {
        if Command::new("lsof").arg("-v").output().is_ok() {
            assert_notices_only_writers(|root| writers_by_lsof("lsof", root));
        } else {
            assert!(std::env::var_os("CI").is_none(), "CI must have lsof");
            let _ = writeln!(
                std::io::stderr(),
                "skipped the check through lsof, which is not installed"
            );
        }
    }
}
