//! Finds out from the disk what came of each open intent, after a batch and after a crash alike.

use std::{
    collections::{BTreeSet, HashMap},
    io,
};

use dz_types::{Place, Result};

use super::{copy, fate::Fate, link};
use crate::{
    journal::{Intent, Method, Outcome, Purpose},
    site::Site,
};

pub(crate) fn recover(site: &Site) -> Result<()> {
    if site.journal.intents().open()?.is_empty() {
        return Ok(());
    }
    for outcome in settle(site, Vec::new(), None)? {
        outcome
            .result
            .unwrap_or_else(|reason| site.note(format!("A move was interrupted, and {reason}.")));
    }
    Ok(())
}

/// Adds to `outcomes` those of the open intents, makes them durable, and commits them.
/// `errors` holds what went wrong, by move; there is none after a crash, and a file that has not
/// moved is then still to be done. If the disk cannot tell, the intents stay open.
pub(super) fn settle(
    site: &Site,
    mut outcomes: Vec<Outcome>,
    mut errors: Option<HashMap<i64, String>>,
) -> Result<Vec<Outcome>> {
    let intents = site.journal.intents().open()?;
    for intent in &intents {
        let fate = fate(site, intent).map_err(site.disk.error(&intent.target))?;
        if intent.purpose == Purpose::Repair {
            continue;
        }
        let (source, target) = (&intent.source, &intent.target);
        let error = errors.as_mut().map(|errors| errors.remove(&intent.move_id));
        let mut copy = None;
        let result = match (fate, error) {
            (Fate::Moved, _) => Ok(()),
            (Fate::Copied(aside), _) => {
                copy = Some((site.disk.identity(target), aside));
                Ok(())
            }
            (Fate::Refused(reason), Some(_)) => Err(reason),
            (Fate::MovedAndEdited, _) => {
                site.note(format!("{source} was edited as it was moved to {target}."));
                Ok(())
            }
            (_, Some(Some(error))) => Err(error),
            (Fate::Stayed | Fate::Refused(_), None) => continue,
            (Fate::Stayed, _) => Err("it changed during the move".into()),
            (Fate::Unknown, _) => Err(format!(
                "something else has since moved or replaced {source}; look at {target} too"
            )),
        };
        outcomes.push(Outcome {
            move_id: intent.move_id,
            purpose: intent.purpose,
            result,
            copy,
        });
    }

    let ends = intents
        .iter()
        .flat_map(|intent| [&intent.source, &intent.target]);
    let folders: BTreeSet<_> = ends.flat_map(Place::folders).collect();
    // Targets before the root: a new name must last before the old one's absence does.
    for folder in folders.iter().rev() {
        let is_durable = site.disk.flush(folder).map_err(site.disk.error(folder))?;
        if !is_durable && !site.warned_of_durability.replace(true) {
            site.note(
                "This file system cannot be flushed, so a power cut may undo the latest moves.",
            );
        }
    }
    site.journal.intents().conclude(&outcomes)?;
    Ok(outcomes)
}

fn fate(site: &Site, intent: &Intent) -> io::Result<Fate> {
    if intent.method == Method::Copy {
        return match copy::finish(site, intent) {
            // Another program has moved a folder meanwhile, and a second look sees how things stand.
            Err(error) if dz_os::is_absent(&error) => copy::finish(site, intent),
            fate => fate,
        };
    } else if intent.method == Method::Link {
        let finished = link::finish(site, intent);
        // With nothing parked, a failure only leaves two names for one file.
        if site.disk.look(link::parking_place(intent))?.is_some() {
            finished?;
        }
    }
    let serial = |place: &Place| Ok::<_, io::Error>(site.disk.look(place)?.map(|stat| stat.serial));
    let (source, target) = (serial(&intent.source)?, serial(&intent.target)?);
    let arrived_intact = || {
        site.disk
            .hash(&intent.target)
            .map(|(_, hash)| Some(hash) == intent.sha256)
    };
    let ours = Some(intent.serial);
    Ok(match (source, target) {
        // Even if the target is the same file: that is a hard link, and both are kept.
        _ if source == ours => Fate::Stayed,
        _ if target == ours && matches!(arrived_intact(), Ok(false)) => Fate::MovedAndEdited,
        _ if target == ours => Fate::Moved,
        // Some file systems renumber a file when it is moved, or on every mount.
        (None, Some(_)) if matches!(arrived_intact(), Ok(true)) => Fate::Moved,
        (Some(_), _) => Fate::Stayed,
        (None, _) => Fate::Unknown,
    })
}
