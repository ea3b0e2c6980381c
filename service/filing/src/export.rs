//! Adds a new file to the folder.

use dz_os::{Open, lacks_safe_rename};
use dz_types::{Place, Result, name};

use crate::{disk::Disk, planner::Targets};

pub(crate) fn write(disk: &Disk, wanted: &Place, bytes: &[u8]) -> Result<Place> {
    let mut targets = Targets::new(disk);
    let folder = targets.folder(&wanted.folder());
    let (stem, extension) = name::split(&wanted.path);
    let place = targets.claim(&folder, &stem, &extension);
    let draft = folder.join(format!(".dropzone-{:016x}", fastrand::u64(..)));
    let named =
        disk.write(&draft, bytes, Open::New)
            .and_then(|()| match disk.rename(&draft, &place) {
                Err(error) if lacks_safe_rename(&error) => disk.link(&draft, &place),
                outcome => outcome,
            });
    // After a rename there is no draft left to remove.
    let _ = disk.unlink_own(&draft);
    named.map_err(disk.error(&place))?;
    Ok(place)
}
