//! Lists a folder without opening any of its files.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use dz_index::Stamp;

use dz_os::Stat;
use dz_types::{
    Error, Result,
    name::{ending, is_bundle, is_hidden},
};

use super::ignore::{self, Ignores};
use crate::Settings;

const STALE_DOWNLOAD: Duration = Duration::from_secs(24 * 60 * 60);

/// What a folder holds. Paths are relative to it.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<(PathBuf, Stamp)>,
    /// The subfolders that were listed.
    pub(crate) folders: Vec<PathBuf>,
    /// Subfolders that could not be listed. What is known of their files still stands.
    pub(crate) closed: Vec<PathBuf>,
    /// Safari's download folders that have not changed for a day.
    pub(crate) stale_downloads: Vec<PathBuf>,
    /// Files whose content is in the cloud only. Opening one would download it.
    pub(crate) placeholders: usize,
}

/// Lists the absolute `root` and all below it. A bundle is listed, but not entered.
pub(crate) fn list_all(settings: &Settings, root: &Path) -> Result<Listing> {
    let own = settings.own_folders();
    list(root, |folder| !own.iter().any(|own| own == folder))
}

/// Lists the absolute `root`, and the folders below it that `enters` accepts.
pub(crate) fn list(root: &Path, enters: impl Fn(&Path) -> bool) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut waiting =
        Vec::from_iter(Ignores::above(root)?.map(|ignores| (PathBuf::new(), ignores)));
    while let Some((folder, ignores)) = waiting.pop() {
        let absolute = root.join(&folder);
        let entries = match entries(&absolute)
            .and_then(|entries| within_reach(&absolute).map(|()| entries))
        {
            Ok(entries) => entries,
            Err(error) if folder.as_os_str().is_empty() => return Err(Error::folder(root)(error)),
            Err(_) => {
                // Listed as a file, so that it is reported once, and again only if it changes.
                listing.files.extend(
                    fs::metadata(&absolute).map(|metadata| (folder.clone(), Stamp::of(&metadata))),
                );
                listing.closed.push(folder);
                continue;
            }
        };
        let ignores = ignores.entering(&absolute)?;
        if !folder.as_os_str().is_empty() {
            listing.folders.push(folder.clone());
        }
        for (name, metadata) in entries {
            let (path, absolute) = (folder.join(&name), absolute.join(&name));
            if is_hidden(name.as_os_str()) {
                listing.placeholders += usize::from(ending(&name) == "icloud");
            } else if ignores.matches(&absolute, metadata.is_dir()) {
                continue;
            } else if !metadata.is_dir() || is_bundle(&name) {
                listing.placeholders += usize::from(Stat::of(&metadata).is_placeholder);
                listing.files.push((path, Stamp::of(&metadata)));
            } else if ending(&name) == "download" {
                let age = metadata
                    .modified()
                    .ok()
                    .and_then(|time| time.elapsed().ok());
                listing
                    .stale_downloads
                    .extend(age.filter(|age| *age > STALE_DOWNLOAD).map(|_| path));
            } else if name != Path::new("node_modules") && enters(&absolute) {
                waiting.push((path, ignores.clone()));
            }
        }
    }
    listing
        .files
        .sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    Ok(listing)
}

/// Symbolic links are not followed, so there are no loops and no ways out of the folder.
fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, fs::Metadata)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.metadata() {
            Ok(metadata) => entries.push((entry.file_name().into(), metadata)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(entries)
}

/// Fails for a folder that lies so deep that its ignore file, if it has one, cannot be named.
fn within_reach(folder: &Path) -> io::Result<()> {
    const SURELY_SHORT_ENOUGH: usize = 512;
    let is_short = folder.as_os_str().len() < SURELY_SHORT_ENOUGH;
    match (!is_short).then(|| fs::symlink_metadata(folder.join(ignore::FILE))) {
        Some(Err(error)) if error.kind() == io::ErrorKind::InvalidFilename => Err(error),
        _ => Ok(()),
    }
}
