//! Finds files with equal bytes, and chooses the one that stays.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::LazyLock,
};

use regex::Regex;

use crate::{Condition, Inbox, Loose, Result, guard, names, scan::Hasher};

/// How browsers and file managers name a second copy.
static COPY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\([0-9]+\)|[ _-](copy|kopie|copie|copia)( [0-9]+)?|[ -][0-9])$|^copy of ")
        .expect("a fixed pattern")
});

/// The keeper is a copy that dz filed, else one of the `others`, which stay, else the one with the cleanest name.
pub(crate) fn mark(
    inbox: &Inbox,
    files: &mut [Loose],
    others: &[&PathBuf],
    hasher: &mut Hasher,
) -> Result<()> {
    let mut candidates: Vec<_> = files
        .iter_mut()
        .filter(|file| file.condition == Condition::Ordinary && file.set.is_none())
        .collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let sizes: HashSet<_> = candidates.iter().map(|file| file.stat.size).collect();
    let filed: HashSet<_> = inbox
        .journal
        .moved(None)?
        .into_iter()
        .map(|moved| moved.target)
        .collect();
    let mut others = others.to_vec();
    others.sort_by_key(|path| !filed.contains(*path));

    let mut keepers = HashMap::new();
    for path in others {
        // A file that cannot be read is no keeper.
        let Ok(Some(stat)) = inbox.disk.look(path) else {
            continue;
        };
        if sizes.contains(&stat.size)
            && guard::immovable(path, &stat).is_none()
            && let Ok(hash) = hasher.hash(path, &stat)
        {
            keepers.entry(Some(hash)).or_insert_with(|| path.clone());
        }
    }
    candidates.sort_by_cached_key(|file| {
        let is_copy = COPY.is_match(&names::split(&file.name).0);
        (
            names::is_temporary(&file.name),
            is_copy,
            file.stat.modified,
            file.name.as_os_str().len(),
            file.name.clone(),
        )
    });
    for file in candidates {
        let keeper = keepers
            .entry(file.sha256.clone())
            .or_insert_with(|| file.name.clone());
        if *keeper != file.name {
            file.condition = Condition::Duplicate(keeper.clone());
        }
    }
    Ok(())
}
