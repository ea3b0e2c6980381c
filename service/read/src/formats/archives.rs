//! Archives. Their text is their listing, an entry to a line, and their documents are members.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use sevenz_rust2::{Archive, BlockDecoder, Password};

use super::only_text;
use super::package::Package;
use crate::encoding::decode;
use crate::error::{Result, damaged};
use crate::job::{Job, is_readable};
use crate::limits::{MAX_MEMORY_BYTES, MAX_TEXT_BYTES};
use crate::{Content, ReadError};

/// What a 7z's dictionary may take.
const DICTIONARY_KB: usize = (MAX_MEMORY_BYTES >> 11) as usize;

pub(crate) fn read_zip(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = Package::open(bytes, &job.budget)?;
    let names = package.names();
    for (position, name) in names.iter().enumerate().filter(|(_, name)| is_file(name)) {
        job.offer_entry(name, |budget| package.entry(position, budget));
    }
    Ok(listing(names))
}

pub(crate) fn read_tar(bytes: &[u8], job: &mut Job) -> Result<Content> {
    read_tar_stream(bytes, job)
}

/// A gzip file holds a tar archive, or one file whose name it may remember.
pub(crate) fn read_gzip(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut unpacked = MultiGzDecoder::new(bytes);
    let mut head = Vec::new();
    (unpacked.by_ref().take(512).read_to_end(&mut head)).map_err(damaged)?;
    if infer::archive::is_tar(&head) {
        return read_tar_stream(head.chain(unpacked), job);
    }
    let name = unpacked.header().and_then(|header| header.filename());
    let name = name.map(|name| decode(name, None).into_owned());
    let load = |budget: &crate::budget::Budget| budget.unpack_stream(head.chain(unpacked));
    job.offer_entry(name.as_deref().unwrap_or_default(), load);
    Ok(listing(name))
}

fn read_tar_stream(source: impl Read, job: &mut Job) -> Result<Content> {
    let mut archive = tar::Archive::new(source.take(job.budget.left()));
    let (mut names, mut length, mut is_whole, mut is_sound) = (Vec::new(), 0, true, true);
    for entry in archive.entries().map_err(damaged)? {
        is_sound = entry.is_ok();
        is_whole = is_sound && length <= 2 * MAX_TEXT_BYTES && !job.is_over();
        let (Ok(entry), true) = (entry, is_whole) else {
            break;
        };
        let (name, size) = (decode(&entry.path_bytes(), None).into_owned(), entry.size());
        if entry.header().entry_type().is_file() && is_file(&name) {
            job.offer_entry(&name, |budget| budget.unpack(entry, size));
        }
        length += name.len() + 1;
        names.push(name);
    }
    let left = archive.into_inner().limit();
    job.budget.lower_to(left);
    let note = match (left, is_sound) {
        (0, _) => "Only its start was listed, as it is too large unpacked.",
        (_, false) if names.is_empty() => return Err(ReadError::Damaged),
        (_, false) => "Only its start was listed, as it is damaged or cut short.",
        _ if is_whole => return Ok(listing(names)),
        _ => "Only its start was listed, as it is very long.",
    };
    Ok(Content {
        notes: vec![note.to_owned()],
        ..listing(names)
    })
}

pub(crate) fn read_seven_zip(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let archive =
        Archive::read_with_memory_limit(&mut Cursor::new(bytes), &Password::empty(), DICTIONARY_KB);
    let archive = archive.map_err(seven_zip_error)?;
    for block in 0..archive.blocks.len() {
        read_block(bytes, &archive, block, job);
    }
    let files = archive.files.iter().filter(|file| !file.is_directory);
    Ok(listing(files.map(|file| file.name.clone())))
}

/// A block is one stream, so reaching an entry means unpacking all that come before it.
fn read_block(bytes: &[u8], archive: &Archive, block: usize, job: &mut Job) {
    let (password, mut source) = (Password::empty(), Cursor::new(bytes));
    let decoder = BlockDecoder::new_with_memory_limit(
        1,
        DICTIONARY_KB,
        block,
        archive,
        &password,
        &mut source,
    );
    let names: Vec<String> = decoder.entries().iter().map(|it| it.name.clone()).collect();
    let last_wanted = names
        .iter()
        .rposition(|name| is_file(name) && is_readable(name));
    let (mut reached, mut obstacle) = (0, ReadError::UnpacksTooLarge);
    if archive.is_file_encrypted(archive.stream_map.block_first_file_index[block]) {
        obstacle = ReadError::Locked;
    } else if let Some(last_wanted) = last_wanted {
        let outcome = decoder.for_each_entries(&mut |entry, stream| {
            let mut rest = stream.take(entry.size);
            if entry.has_stream && is_file(&entry.name) {
                job.offer_entry(&entry.name, |budget| budget.unpack(&mut rest, entry.size));
            }
            reached += 1;
            let goes_on =
                reached <= last_wanted && !job.is_over() && job.budget.spend(rest.limit()).is_ok();
            Ok(goes_on && io::copy(&mut rest, &mut io::sink()).map(|_| true)?)
        });
        obstacle = outcome.err().map_or(obstacle, seven_zip_error);
    }
    for name in names.iter().skip(reached).filter(|name| is_file(name)) {
        job.offer_entry(name, |_| Err(obstacle.clone()));
    }
}

fn seven_zip_error(error: sevenz_rust2::Error) -> ReadError {
    use sevenz_rust2::Error::*;
    match error {
        PasswordRequired => ReadError::Locked,
        UnsupportedCompressionMethod(method) if method.contains("AES") => ReadError::Locked,
        UnsupportedCompressionMethod(_) | Unsupported(_) => ReadError::Unsupported,
        MaxMemLimited { .. } => ReadError::UnpacksTooLarge,
        _ => ReadError::Damaged,
    }
}

/// Neither a folder, nor what a Mac adds to each file.
fn is_file(name: &str) -> bool {
    let is_clutter =
        |part: &str| matches!(part, "__MACOSX" | ".DS_Store") || part.starts_with("._");
    !name.ends_with('/') && !name.split('/').any(is_clutter)
}

fn listing(names: impl IntoIterator<Item = String>) -> Content {
    let files: Vec<_> = names.into_iter().filter(|name| is_file(name)).collect();
    only_text(files.join("\n"))
}
