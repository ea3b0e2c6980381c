//! Zip and compound files, whose format depends on what they hold.

use super::{FileType, find, mime};
use crate::Format;

pub(crate) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
pub(crate) const COMPOUND_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

pub(crate) const DOC: FileType = (Format::WordProcessor, "application/msword");
pub(crate) const MSI: FileType = (Format::Program, "application/x-msi");
pub(crate) const PPT: FileType = (Format::Slides, "application/vnd.ms-powerpoint");
pub(crate) const XLS: FileType = (Format::Workbook, mime::XLS);
const APK: FileType = (Format::Program, "application/vnd.android.package-archive");
const JAR: FileType = (Format::Program, "application/java-archive");
const MSIX: FileType = (Format::Program, "application/msix");
const ZIP: FileType = (Format::Archive, mime::ZIP);

/// The entry that gives each kind of zip away. The first match wins: an APK is a jar too.
const MARKERS: [(&str, FileType); 10] = [
    ("word/document.xml", (Format::WordProcessor, mime::DOCX)),
    ("word/document2.xml", (Format::WordProcessor, mime::DOCX)),
    ("xl/workbook.xml", (Format::Workbook, mime::XLSX)),
    ("xl/workbook.bin", (Format::Workbook, mime::XLSB)),
    ("ppt/presentation.xml", (Format::Slides, mime::PPTX)),
    ("pass.json", (Format::Pass, "application/vnd.apple.pkpass")),
    ("AndroidManifest.xml", APK),
    ("AppxManifest.xml", MSIX),
    ("AppxMetadata/AppxBundleManifest.xml", MSIX),
    ("META-INF/MANIFEST.MF", JAR),
];

/// A guess from the head alone. The worker settles it from the container's directory.
pub(super) fn sniff(head: &[u8], extension: &str) -> Option<FileType> {
    if head.starts_with(ZIP_SIGNATURE) {
        const FIRST_NAME_OFFSET: usize = 30;
        let first = head.get(FIRST_NAME_OFFSET..).unwrap_or_default();
        let declared = first.strip_prefix(b"mimetype").unwrap_or_default();
        let holds = |name: &str| find(head, name.as_bytes()).is_some();
        return Some(match (of_zip(declared, holds), extension) {
            (ZIP, "apk") => APK,
            (ZIP, "jar") => JAR,
            (ZIP, "msix" | "appx") => MSIX,
            (found, _) => found,
        });
    }
    head.starts_with(COMPOUND_SIGNATURE)
        .then_some(match extension {
            "doc" => DOC,
            "msi" => MSI,
            "ppt" => PPT,
            "xls" => XLS,
            _ => (Format::Unknown, mime::COMPOUND),
        })
}

/// A zip's type, from its `mimetype` entry and from which entries it `holds`.
pub(crate) fn of_zip(declared: &[u8], holds: impl Fn(&str) -> bool) -> FileType {
    let open_documents = [
        (Format::WordProcessor, mime::ODT),
        (Format::Workbook, mime::ODS),
        (Format::Slides, mime::ODP),
    ];
    open_documents
        .into_iter()
        .find(|(_, mime)| declared.starts_with(mime.as_bytes()))
        .or_else(|| {
            MARKERS
                .iter()
                .find(|(name, _)| holds(name))
                .map(|(_, found)| *found)
        })
        .unwrap_or(ZIP)
}
