//! What a file's ending says about whether it can stand alone.

use std::path::Path;

use crate::names;

/// In the order in which they lead a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Picture,
    Video,
    /// Something to read or look at.
    Paper,
    Program,
    Archive,
    Sound,
    /// A camera's raw picture.
    Raw,
    Database,
    /// It has no ending, or only that of the script that served it.
    Unnamed,
    /// Text for programs, which may describe a picture or a film.
    Data,
    /// Bytes with no stated format.
    Blob,
    /// Any other ending. Beside a file of the same name, it is taken to be a part of that.
    Part,
    /// A leftover, or a download in progress.
    Temporary,
}

/// Only the endings of whole things are listed, so that an unknown sidecar is never left behind.
const ENDINGS: [(Role, &str); 11] = [
    (
        Role::Picture,
        "avif bmp gif heic heif ico jfif jpe jpeg jpg jxl png tif tiff webp",
    ),
    (
        Role::Video,
        "3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv",
    ),
    (
        Role::Paper,
        "ai azw3 csv djvu doc docm docx eml emlx eps epub gpx htm html ics key kml markdown md mht \
         mhtml mobi msg numbers odg odp ods odt ofx otf pages pdf pkpass ppt pptx psd qif rtf svg \
         tsv ttf txt vcf vcs webarchive xls xlsb xlsm xlsx xps",
    ),
    (
        Role::Program,
        "apk app appimage bat cmd com command deb desktop dmg exe flatpakref iso jar lnk msi msix \
         pkg ps1 rpm run scr sh snap vbs",
    ),
    (
        Role::Archive,
        "7z bz2 cab gz lz lz4 lzma rar tar tbz tbz2 tgz txz xz zip zst",
    ),
    (
        Role::Sound,
        "aac aif aiff amr ape flac m4a m4b mp3 oga ogg opus wav wma",
    ),
    (Role::Raw, "arw cr2 cr3 dng nef orf pef raf rw2 srw"),
    (
        Role::Database,
        "accdb db db3 duckdb kdbx mdb sqlite sqlite3",
    ),
    (
        Role::Unnamed,
        "action ashx asmx asp aspx axd cfm cgi do jsf jsp php",
    ),
    (
        Role::Data,
        "c cpp css go h ipynb java js json py rb rs sql toml ts xml yaml yml",
    ),
    (Role::Blob, "bin dat img"),
];

impl Role {
    pub(crate) fn of(name: &Path) -> Self {
        if names::is_temporary(name) || names::is_partial_download(name) {
            return Self::Temporary;
        }
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let Some((_, ending)) = halves(&name) else {
            return Self::Unnamed;
        };
        let lists = |endings: &str| {
            endings
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(ending))
        };
        let listed = ENDINGS.iter().find(|(_, endings)| lists(endings));
        listed.map_or(Self::Part, |(role, _)| *role)
    }

    pub(crate) fn is_dependent(self) -> bool {
        matches!(self, Self::Blob | Self::Part)
    }
}

/// What stands before and after the last dot, if that is an ending or a volume's number.
pub(crate) fn halves(name: &str) -> Option<(&str, &str)> {
    let (stem, ending) = name.rsplit_once('.')?;
    let is_ending = if ending.bytes().all(|byte| byte.is_ascii_digit()) {
        ending.len() == 3 || ending.len() > 1 && ending.starts_with('0')
    } else {
        // The `12345v2` of `2401.12345v2` is the rest of a number.
        let is_number = ending.bytes().take_while(u8::is_ascii_digit).count() > 2;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        ending.len() <= 24 && ending.chars().all(is_plain) && !is_number
    };
    (is_ending && !stem.is_empty()).then_some((stem, ending))
}
