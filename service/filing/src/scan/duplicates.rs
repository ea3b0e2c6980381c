//! Finds files with equal bytes, and chooses the one that stays.

use std::collections::{HashMap, HashSet};

use dz_types::{Hash, Place, Result, Root, name};

use super::hasher::Hasher;
use crate::{Condition, Loose, site::Site};

/// The keeper is a copy that is filed, else one of the `others`, which stay, else the one with the cleanest name.
pub(super) fn mark(
    site: &Site,
    files: &mut [Loose],
    others: impl Iterator<Item = (Place, u64)>,
    hasher: &mut Hasher,
) -> Result<()> {
    let mut candidates: Vec<_> = files
        .iter_mut()
        .filter(|file| {
            file.condition == Condition::Ordinary && file.set.is_none() && file.joins.is_none()
        })
        .collect();
    let sizes: HashSet<_> = candidates.iter().map(|file| file.size()).collect();
    let wanted: HashSet<_> = candidates.iter().filter_map(|file| file.sha256).collect();
    let others = others.filter(|(_, size)| sizes.contains(size));

    let mut keepers: HashMap<Hash, (Place, bool)> = HashMap::new();
    for (place, _) in others {
        let Some(hash) = hasher
            .hash_if_lasting(&place)
            .filter(|hash| wanted.contains(hash))
        else {
            continue;
        };
        let is_filed = place.root != Root::Inbox || !site.journal.moves().to(&place)?.is_empty();
        let rank = |place: &Place, is_filed: bool| (is_filed, place.is_loose());
        if keepers
            .get(&hash)
            .is_none_or(|(known, was_filed)| rank(&place, is_filed) > rank(known, *was_filed))
        {
            keepers.insert(hash, (place, is_filed));
        }
    }
    candidates.sort_by_cached_key(|file| {
        let stem = name::split(&file.name).0;
        let is_counted = stem
            .strip_suffix(|c: char| c.is_ascii_digit())
            .is_some_and(|rest| rest.ends_with([' ', '-']));
        (
            name::is_temporary(&file.name),
            name::is_numbered_copy(&stem) || is_counted,
            file.stat.modified,
            file.name.as_os_str().len(),
            file.name.clone(),
        )
    });
    for file in candidates {
        let Some(hash) = file.sha256 else { continue };
        if let Some((keeper, is_filed)) = keepers.get(&hash) {
            file.has_lasting_keeper = *is_filed || keeper.is_loose();
            file.condition = Condition::Duplicate(keeper.clone());
        } else if !name::is_temporary(&file.name) {
            keepers.insert(hash, (Place::from(&file.name), false));
        }
    }
    Ok(())
}
