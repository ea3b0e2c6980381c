//! What Linux and macOS do differently.

use std::{
    collections::HashSet,
    fs, io,
    os::unix::fs::{DirEntryExt, PermissionsExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const IS_MAC: bool = cfg!(target_os = "macos");

/// Whether macOS keeps the file's content in the cloud only.
#[cfg(target_os = "macos")]
pub(crate) fn is_placeholder(metadata: &fs::Metadata) -> bool {
    const SF_DATALESS: u32 = 0x4000_0000;
    std::os::macos::fs::MetadataExt::st_flags(metadata) & SF_DATALESS != 0
}

#[cfg(not(target_os = "macos"))]
pub(crate) fn is_placeholder(_: &fs::Metadata) -> bool {
    false
}

/// Lets every other thread go before the calling one.
pub(crate) fn lower_priority() {
    // On macOS `nice` would slow the whole process.
    #[cfg(target_os = "macos")]
    // SAFETY: the call takes no pointer, and changes only how this thread is scheduled.
    let _ = unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0) };
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(12);
}

/// What to do about a folder that macOS guards, as it does Downloads.
pub(crate) fn access_hint(cause: &io::Error) -> &'static str {
    if IS_MAC && cause.raw_os_error() == Some(rustix::io::Errno::PERM.raw_os_error()) {
        ". Allow it in System Settings, Privacy & Security, Files and Folders"
    } else {
        ""
    }
}

/// The loose files of `root` that one of the user's processes has open for writing.
pub(crate) fn being_written(root: &Path) -> HashSet<PathBuf> {
    if IS_MAC {
        writers_by_lsof("/usr/sbin/lsof", root)
    } else {
        writers_in_proc(root)
    }
}

fn entries(folder: PathBuf) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn writers_in_proc(root: &Path) -> HashSet<PathBuf> {
    let descriptors =
        entries("/proc".into()).flat_map(|process| entries(process.path().join("fd")));
    let written = descriptors.filter_map(|descriptor| {
        let name = fs::read_link(descriptor.path())
            .ok()?
            .strip_prefix(root)
            .ok()?
            .to_owned();
        // The link's own mode says how the file was opened.
        (descriptor.metadata().ok()?.permissions().mode() & 0o200 != 0).then_some(name)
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
        assert_notices_only_writers(being_written);
    }

    #[test]
    fn lsof_tells_the_same() {
        if Command::new("lsof").arg("-v").output().is_ok() {
            assert_notices_only_writers(|root| writers_by_lsof("lsof", root));
        } else {
            assert!(std::env::var_os("CI").is_none(), "CI must have lsof");
            let _ = writeln!(
                io::stderr(),
                "skipped the check through lsof, which is not installed"
            );
        }
    }
}
