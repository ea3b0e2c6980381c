//! Finds files with equal bytes, and chooses the one that stays.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::{
    Condition, Inbox, Loose, Result, disk::is_loose, guard, names, neighbours::Neighbours,
    role::Role, scan::Hasher,
};

/// The keeper is a copy that dz filed, else one of the `others`, which stay, else the one with the cleanest name.
pub(crate) fn mark(
    inbox: &Inbox,
    files: &mut [Loose],
    others: &[(PathBuf, u64)],
    neighbours: &Neighbours,
    hasher: &mut Hasher,
) -> Result<()> {
    let mut candidates: Vec<_> = files
        .iter_mut()
        .filter(|file| {
            file.condition == Condition::Ordinary && file.set.is_none() && file.joins.is_none()
        })
        .collect();
    let sizes: HashSet<_> = candidates.iter().map(|file| file.size()).collect();
    let wanted: HashSet<_> = candidates
        .iter()
        .filter_map(|file| file.sha256.clone())
        .collect();
    let others = others
        .iter()
        .filter(|(path, size)| sizes.contains(size) && neighbours.wait(path, 1).is_none());

    let mut keepers: HashMap<String, (PathBuf, bool)> = HashMap::new();
    for (path, _) in others {
        let Some(hash) = hash_if_lasting(inbox, path, hasher).filter(|hash| wanted.contains(hash))
        else {
            continue;
        };
        let is_filed = !inbox.journal.moves_to(path)?.is_empty();
        let rank = |path: &Path, is_filed: bool| (is_filed, is_loose(path));
        if keepers
            .get(&hash)
            .is_none_or(|(known, was_filed)| rank(path, is_filed) > rank(known, *was_filed))
        {
            keepers.insert(hash, (path.clone(), is_filed));
        }
    }
    candidates.sort_by_cached_key(|file| {
        let stem = names::split(&file.name).0;
        let is_counted = stem
            .strip_suffix(|c: char| c.is_ascii_digit())
            .is_some_and(|rest| rest.ends_with([' ', '-']));
        (
            names::is_temporary(&file.name),
            names::is_numbered_copy(&stem) || is_counted,
            file.stat.modified,
            file.name.as_os_str().len(),
            file.name.clone(),
        )
    });
    for file in candidates {
        let hash = file.sha256.clone().unwrap_or_default();
        if let Some((keeper, is_filed)) = keepers.get(&hash) {
            file.has_lasting_keeper = *is_filed || is_loose(keeper);
            file.condition = Condition::Duplicate(keeper.clone());
        } else if !names::is_temporary(&file.name) {
            keepers.insert(hash, (file.name.clone(), false));
        }
    }
    Ok(())
}

/// `None` for a file that its program will delete, or that cannot be read: neither is a keeper.
pub(crate) fn hash_if_lasting(inbox: &Inbox, path: &Path, hasher: &mut Hasher) -> Option<String> {
    let stat = inbox.disk.look(path).ok()??;
    let lasts = Role::of(path) != Role::Temporary && guard::immovable(&stat).is_none();
    lasts.then(|| hasher.hash(path, &stat).ok())?
}
