//! Files of which only the type is known.

use infer::MatcherType;

use super::only_note;
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;
use crate::{Content, ReadError};

/// A disk image says what it is only in its trailer, and may start like an archive.
pub(crate) fn is_disk_image(probe: &Probe) -> bool {
    let trailer = probe.bytes.last_chunk::<512>();
    let may_be_one = probe.inferred.is_none() || probe.is_inferred("Z bz2 gz lz4 xz zst");
    !probe.is_text()
        && (trailer.is_some_and(|it| it.starts_with(b"koly\0\0\0"))
            || probe.ending == "dmg" && may_be_one)
}

pub(crate) fn is_sort(probe: &Probe, sort: MatcherType) -> bool {
    probe
        .inferred
        .is_some_and(|found| found.matcher_type() == sort)
}

/// For a program, which holds nothing to read.
pub(crate) fn nothing(_: &[u8], _: &mut Job) -> Result<Content> {
    Ok(Content::default())
}

pub(crate) fn locked(_: &[u8], _: &mut Job) -> Result<Content> {
    Err(ReadError::Locked)
}

pub(crate) fn archive(_: &[u8], _: &mut Job) -> Result<Content> {
    Ok(only_note(
        "Not opened, as dz unpacks only zip, 7z, tar and gzip.",
    ))
}

pub(crate) fn unknown(_: &[u8], _: &mut Job) -> Result<Content> {
    Ok(only_note("Not read, as dz does not know its format."))
}
