//! Tells formats apart by their first bytes, without parsing them.

pub(crate) mod container;
mod text;

use infer::MatcherType;

use crate::{Content, Format};

/// How much of a file's start is looked at.
const HEAD_BYTES: usize = 64 << 10;

/// Media types that choose a parser within a format.
pub(crate) mod mime {
    pub(crate) const COMPOUND: &str = "application/x-ole-storage";
    pub(crate) const DOCX: &str =
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
    pub(crate) const GZIP: &str = "application/gzip";
    pub(crate) const HEIC: &str = "image/heic";
    pub(crate) const ODP: &str = "application/vnd.oasis.opendocument.presentation";
    pub(crate) const ODS: &str = "application/vnd.oasis.opendocument.spreadsheet";
    pub(crate) const ODT: &str = "application/vnd.oasis.opendocument.text";
    pub(crate) const PPTX: &str =
        "application/vnd.openxmlformats-officedocument.presentationml.presentation";
    pub(crate) const RTF: &str = "application/rtf";
    pub(crate) const SVG: &str = "image/svg+xml";
    pub(crate) const TAR: &str = "application/x-tar";
    pub(crate) const XLS: &str = "application/vnd.ms-excel";
    pub(crate) const XLSB: &str = "application/vnd.ms-excel.sheet.binary.macroEnabled.12";
    pub(crate) const XLSX: &str =
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    pub(crate) const XML: &str = "application/xml";
    pub(crate) const ZIP: &str = "application/zip";
}

/// A format and its media type.
pub(crate) type FileType = (Format, &'static str);

const UNKNOWN: FileType = (Format::Unknown, "application/octet-stream");
const DISK_IMAGE: FileType = (Format::Program, "application/x-apple-diskimage");

/// Finds a file's format and media type from its first 64 KB, in this process.
///
/// It is for files that are too large to read, or that failed to. `name` decides between kinds of
/// text, and for containers that say what they are only at their end.
pub fn identify(head: &[u8], name: &str) -> Content {
    let mut content = Content::default();
    if head.is_empty() {
        content.format = Format::Empty;
    } else {
        let (format, mime) = sniff(head, name);
        content.format = format;
        content.metadata.mime = Some(mime.to_owned());
    }
    content
}

pub(crate) fn sniff(bytes: &[u8], name: &str) -> FileType {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let extension = dz_types::name::ending(name);
    if is_pdf(head) {
        return (Format::Pdf, "application/pdf");
    }
    // Text goes first, because signatures such as "BM" and "MZ" also start sentences.
    if let Some(found) = text::sniff(head, &extension) {
        return found;
    }
    let has_trailer = bytes.len() >= 512 && bytes[bytes.len() - 512..].starts_with(b"koly\0\0\0");
    if has_trailer {
        return DISK_IMAGE;
    }
    match container::sniff(head, &extension).unwrap_or_else(|| by_signature(head)) {
        (Format::Unknown | Format::Archive, found) if extension == "dmg" && found != mime::ZIP => {
            DISK_IMAGE
        }
        found => found,
    }
}

/// Some servers put a few lines before the header, and viewers accept that.
fn is_pdf(head: &[u8]) -> bool {
    let start = &head[..head.len().min(1024)];
    let unmarked = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start);
    unmarked.trim_ascii_start().starts_with(b"%PDF-")
        || find(start, b"\n%PDF-").is_some() && find(head, b"endobj").is_some()
}

fn by_signature(head: &[u8]) -> FileType {
    const SIGNATURES: [(usize, &[u8], FileType); 6] = [
        (257, b"ustar", (Format::Archive, mime::TAR)),
        (0, b"xar!", (Format::Program, "application/x-xar")),
        (0, b"hsqs", (Format::Program, "application/vnd.squashfs")),
        (8, b"AI\x02", (Format::Program, "application/vnd.appimage")),
        (
            0x8001,
            b"CD001",
            (Format::Program, "application/x-iso9660-image"),
        ),
        (
            0x8001,
            b"BEA01",
            (Format::Program, "application/x-iso9660-image"),
        ),
    ];
    let holds = |offset: usize, signature| {
        head.get(offset..)
            .is_some_and(|at| at.starts_with(signature))
    };
    if let Some((.., found)) = SIGNATURES
        .iter()
        .find(|(offset, bytes, _)| holds(*offset, bytes))
    {
        return *found;
    }
    let Some(found) = infer::get(head) else {
        let is_movie = holds(4, b"ftyp");
        return if is_movie {
            (Format::Video, "video/mp4")
        } else {
            UNKNOWN
        };
    };
    let format = match (found.matcher_type(), found.extension()) {
        (_, "heif") => return (Format::Picture, mime::HEIC),
        (_, "deb" | "rpm" | "crx" | "exe" | "dll" | "elf" | "mach" | "class" | "dex" | "wasm") => {
            Format::Program
        }
        (_, "gz" | "rar" | "7z" | "bz2" | "bz3" | "xz" | "zst" | "lz" | "lz4" | "Z" | "cab")
        | (_, "ar" | "cpio" | "zip") => Format::Archive,
        (MatcherType::Image, _) => Format::Picture,
        (MatcherType::Audio, _) => Format::Audio,
        (MatcherType::Video, _) => Format::Video,
        _ => Format::Unknown,
    };
    (format, found.mime_type())
}

/// Where `needle` first occurs.
pub(crate) fn find(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    bytes
        .windows(needle.len())
        .position(|window| window == needle)
}
