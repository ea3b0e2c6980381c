//! Moves a file to another disk: a checked copy takes the new name, and the file is then set aside.

use std::io;

use dz_os::{FileType, Mount, lacks_safe_rename};
use dz_types::{Place, name};

use super::{fate::Fate, transfer::Transfer};
use crate::{
    disk::Disk,
    journal::Intent,
    layout::{OWN_FOLDER, QUARANTINE},
    safe_name::safe_or_unnamed,
    site::Site,
};

/// Gives the target its content. Settling does the rest.
pub(super) fn begin(disk: &Disk, transfer: &Transfer) -> io::Result<()> {
    let intent = &transfer.intent;
    if let Some(original) = &transfer.original
        && holds(disk, original, intent)?
    {
        match publish(disk, original, &intent.target) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {}
            outcome => return outcome,
        }
    }
    let draft = draft_of(intent);
    disk.copy(&intent.source, &draft)?;
    if !holds(disk, &draft, intent)? {
        return Err(io::Error::other("it changed while it was copied"));
    }
    publish(disk, &draft, &intent.target)
}

/// Sets the source aside if its copy has arrived and both are as planned, and else takes the copy
/// back. It may be cut short and repeated at any step.
pub(super) fn finish(site: &Site, intent: &Intent) -> io::Result<Fate> {
    let (disk, Intent { source, target, .. }) = (&site.disk, intent);
    let (draft, aside) = (draft_of(intent), aside(disk, source, intent));
    if let Some(left) = disk.look(&draft)? {
        let is_linked = disk
            .look(target)?
            .is_some_and(|it| it.serial == left.serial);
        disk.unlink_own(&draft)?;
        if !is_linked {
            return Ok(Fate::Stayed);
        }
    }

    if disk.look(&aside)?.is_none() {
        match (disk.look(source)?, holds(disk, target, intent)?) {
            (None, true) => return Ok(Fate::Copied(None)),
            (None, false) => return Ok(Fate::Unknown),
            (Some(_), false) => return Ok(Fate::Stayed),
            (Some(_), true) => {}
        }
        disk.flush_above(target)?;
        if let Err(error) = set_aside(disk, source, &aside)
            && disk.look(&aside)?.is_none()
        {
            withdraw(site, intent)?;
            return Ok(Fate::Refused(format!(
                "it cannot be taken from its folder: {error}"
            )));
        }
    }
    disk.flush_above(&aside)?;
    if holds(disk, &aside, intent)? && disk.look(target)?.is_some() {
        return Ok(Fate::Copied(Some(aside)));
    }

    match publish(disk, &aside, source) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => site.note(format!(
            "{source} was saved twice during its move. One version is kept as {aside}."
        )),
        outcome => outcome?,
    }
    if holds(disk, target, intent)? {
        withdraw(site, intent)?;
    }
    Ok(Fate::Stayed)
}

fn draft_of(intent: &Intent) -> Place {
    let name = format!("{OWN_FOLDER}-{}.tmp", intent.token);
    intent.target.folder().join(name)
}

/// A name in the quarantine on the disk of `place`, which nothing but this intent uses.
fn aside(disk: &Disk, place: &Place, intent: &Intent) -> Place {
    let is_top = |folder: &Place| {
        Mount::of(&disk.absolute(folder)).is_ok_and(|mount| mount.is_mount_point())
    };
    let top = place.folders().find(is_top);
    let (stem, extension) = name::split(place.name());
    let name = format!("{}-{:.12}{extension}", safe_or_unnamed(&stem), intent.token);
    top.unwrap_or(place.root.join(""))
        .join(QUARANTINE)
        .join(name)
}

fn set_aside(disk: &Disk, place: &Place, aside: &Place) -> io::Result<()> {
    disk.make_folders(&aside.folder(), false)?;
    disk.park(place, aside)
}

/// Takes away a copy whose file stays.
fn withdraw(site: &Site, intent: &Intent) -> io::Result<()> {
    let Intent { source, target, .. } = intent;
    let aside = aside(&site.disk, target, intent);
    set_aside(&site.disk, target, &aside)?;
    site.note(format!(
        "{source} stays, so its copy is set aside as {aside}."
    ));
    site.disk.flush_above(&aside)
}

/// Renames a file whose name only dz uses, and never over another.
fn publish(disk: &Disk, own: &Place, to: &Place) -> io::Result<()> {
    match disk.publish(own, to) {
        Err(error) if lacks_safe_rename(&error) => {
            disk.link(own, to)?;
            disk.flush_above(to)?;
            disk.unlink_own(own)
        }
        outcome => outcome,
    }
}

/// Whether the file at `place` has the content that `intent` is about.
fn holds(disk: &Disk, place: &Place, intent: &Intent) -> io::Result<bool> {
    let is_file = disk.look(place)?.map(|stat| stat.file_type) == Some(FileType::File);
    match is_file.then(|| disk.hash(place)).transpose() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(false),
        content => Ok(content?.is_some_and(|(_, hash)| Some(hash) == intent.sha256)),
    }
}
