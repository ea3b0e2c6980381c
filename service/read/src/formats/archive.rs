//! Lists archives, an entry to a line. Nothing in them is opened.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::only_text;
use super::package::Package;
use crate::error::{Result, damaged};
use crate::limits::{MAX_TEXT_BYTES, MAX_UNPACKED_BYTES};
use crate::{Content, ReadError};

pub(super) fn list_zip(bytes: &[u8]) -> Result<Content> {
    Ok(listing(Package::open(bytes)?.names()))
}

pub(super) fn list_tar(source: impl Read) -> Result<Content> {
    let mut archive = tar::Archive::new(source.take(MAX_UNPACKED_BYTES));
    let (mut names, mut length, mut broke_off) = (Vec::new(), 0, false);
    for entry in archive.entries().map_err(damaged)? {
        let Ok(entry) = entry else {
            broke_off = true;
            break;
        };
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        length += name.len() + 1;
        names.push(name);
        if length > 2 * MAX_TEXT_BYTES {
            break;
        }
    }
    let mut content = listing(names);
    if archive.into_inner().limit() == 0 {
        let megabytes = MAX_UNPACKED_BYTES >> 20;
        content.notes.push(format!(
            "Only the first {megabytes} MB of the archive were listed."
        ));
    } else if broke_off {
        return Err(ReadError::Damaged);
    }
    Ok(content)
}

/// A gzip file holds a tar archive, or one file whose name it may remember.
pub(super) fn list_gzip(bytes: &[u8]) -> Result<Content> {
    let mut unpacked = MultiGzDecoder::new(bytes);
    let mut head = Vec::new();
    unpacked
        .by_ref()
        .take(512)
        .read_to_end(&mut head)
        .map_err(damaged)?;
    if infer::archive::is_tar(&head) {
        return list_tar(head.chain(unpacked));
    }
    let name = unpacked.header().and_then(|header| header.filename());
    Ok(listing(
        name.map(|name| String::from_utf8_lossy(name).into_owned()),
    ))
}

fn listing(names: impl IntoIterator<Item = String>) -> Content {
    let is_clutter =
        |part: &str| matches!(part, "__MACOSX" | ".DS_Store") || part.starts_with("._");
    let is_file = |name: &String| !name.ends_with('/') && !name.split('/').any(is_clutter);
    only_text(
        names
            .into_iter()
            .filter(is_file)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
