//! Moves a file by linking it, where the file system cannot rename without replacing.

use std::io;

use dz_types::Place;

use crate::{journal::Intent, layout::OWN_FOLDER, site::Site};

/// Where the old name is taken, to make sure of what it is before removing it.
pub(super) fn parking_place(intent: &Intent) -> Place {
    Place::from(OWN_FOLDER).join(format!("parked-{}/file", intent.token))
}

/// Removes the old name of a file that is linked at its target. Unlinking it in place would
/// delete a save that lands in between, so it is first renamed to where only dz writes.
pub(super) fn finish(site: &Site, intent: &Intent) -> io::Result<()> {
    let (disk, Intent { source, target, .. }, parked) = (&site.disk, intent, parking_place(intent));
    let serial = |place: &Place| Ok::<_, io::Error>(disk.look(place)?.map(|stat| stat.serial));

    if serial(&parked)?.is_none()
        && serial(source)? == Some(intent.serial)
        && serial(target)? == Some(intent.serial)
    {
        disk.make_folders(&parked.folder(), true)?;
        disk.flush_above(target)?;
        disk.park(source, &parked)?;
    }
    if let Some(found) = serial(&parked)? {
        if serial(target)? != Some(found) && serial(source)? != Some(found) {
            match disk.link(&parked, source) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    site.note(format!(
                        "{source} was saved twice during its move. One version is kept as {parked}."
                    ));
                    return Ok(());
                }
                outcome => outcome?,
            }
            disk.flush_above(source)?;
        }
        disk.unlink_own(&parked)?;
    }
    disk.remove_empty_folder(&parked.folder()).map(drop)
}
