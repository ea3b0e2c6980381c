//! Microsoft's compound files: old Office documents, locked new ones, and installers.

use std::io::Cursor;

use crate::ReadError;
use crate::error::{Result, damaged};
use crate::sniff::{FileType, container};

const INSTALLER_CLASS: u128 = 0x000c1084_0000_0000_c000_000000000046;

/// Nothing if the directory does not tell.
pub(super) fn file_type(bytes: &[u8]) -> Result<Option<FileType>> {
    let Ok(file) = cfb::CompoundFile::open(Cursor::new(bytes)) else {
        // Exported workbooks often break rules that the workbook parser does not mind.
        let is_workbook = <calamine::Xls<_> as calamine::Reader<_>>::new(Cursor::new(bytes));
        return is_workbook.map(|_| Some(container::XLS)).map_err(damaged);
    };
    if file.exists("EncryptedPackage") {
        return Err(ReadError::Locked);
    }
    if file.root_entry().clsid().as_u128() == INSTALLER_CLASS {
        return Ok(Some(container::MSI));
    }
    let streams = [
        ("Workbook", container::XLS),
        ("Book", container::XLS),
        ("WordDocument", container::DOC),
        ("PowerPoint Document", container::PPT),
    ];
    Ok(streams
        .into_iter()
        .find(|(name, _)| file.exists(name))
        .map(|(_, found)| found))
}
