//! Zip files whose entries are the parts of one document.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::ReadError;
use crate::error::{Result, damaged};
use crate::limits::MAX_UNPACKED_BYTES;
use crate::sniff::{FileType, container};

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    allowance: u64,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Self {
            archive,
            allowance: MAX_UNPACKED_BYTES,
        })
    }

    pub(super) fn file_type(&mut self) -> FileType {
        let declared = self
            .part("mimetype")
            .unwrap_or_default()
            .unwrap_or_default();
        container::of_zip(declared.as_bytes(), |name| {
            self.archive.index_for_name(name).is_some()
        })
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.archive
            .file_names()
            .flatten()
            .map(String::from)
            .collect()
    }

    /// For a package that another crate will unpack.
    pub(super) fn check_unpacked_size(&self) -> Result<()> {
        match self.archive.decompressed_size() {
            Some(size) if size > MAX_UNPACKED_BYTES.into() => Err(ReadError::UnpacksTooLarge),
            _ => Ok(()),
        }
    }

    /// The text of a part that may be absent.
    pub(super) fn part(&mut self, name: &str) -> Result<Option<String>> {
        let entry = match self.archive.by_name(name) {
            Ok(entry) => entry,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err(ReadError::Locked);
            }
            Err(_) => return Err(ReadError::Damaged),
        };
        let size = entry.size();
        self.allowance = self
            .allowance
            .checked_sub(size)
            .ok_or(ReadError::UnpacksTooLarge)?;
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // One byte more reaches the checksum, and shows an entry that understates its size.
        if entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(damaged)? as u64
            > size
        {
            return Err(ReadError::Damaged);
        }
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    pub(super) fn required_part(&mut self, name: &str) -> Result<String> {
        self.part(name)?.ok_or(ReadError::Damaged)
    }
}
