//! Every ending that dz knows.

use std::{collections::HashMap, sync::LazyLock};

use crate::Kind;

/// What sort of thing a file is, in the order in which they lead a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A photo or a graphic.
    Picture,
    /// A film.
    Video,
    /// Something to read or look at.
    Paper,
    /// A program, a script or an installer.
    Program,
    /// Packed files.
    Archive,
    /// Music or speech.
    Sound,
    /// A camera's raw picture.
    Raw,
    /// A database.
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

impl Role {
    /// Whether such a file is of no use by itself.
    pub fn is_dependent(self) -> bool {
        matches!(self, Self::Blob | Self::Part)
    }
}

/// Endings, each with its role, and the kind that it suggests when the bytes tell nothing. An ending
/// that is not listed is a [`Role::Part`], so that an unknown sidecar is never left behind.
#[rustfmt::skip]
const ENDINGS: &[(Role, Option<Kind>, &str)] = &[
    (Role::Picture, Some(Kind::Photo), "heic heif jfif jpe jpeg jpg"),
    (Role::Picture, Some(Kind::Image), "avif bmp gif ico jxl png webp"),
    (Role::Picture, None, "tif tiff"),
    (Role::Raw, Some(Kind::Photo), "arw cr2 cr3 dng nef nrw orf pef raf rw2 srw"),
    (Role::Video, Some(Kind::Other), "3gp avi flv m2ts m4v mkv mov mp4 mpeg mpg mts ogv webm wmv"),
    (Role::Sound, Some(Kind::Other), "aac aif aiff amr ape flac m4a m4b mp3 oga ogg opus wav wma"),
    (Role::Archive, Some(Kind::Other), "7z bz2 cab gz lz lz4 lzma rar tar tbz tbz2 tgz txz xz zip zst"),
    (Role::Paper, Some(Kind::Document), "doc docm docx epub odt pages pdf rtf"),
    (Role::Paper, Some(Kind::Note), "markdown md txt"),
    (Role::Paper, Some(Kind::Spreadsheet), "csv numbers ods tsv xls xlsb xlsm xlsx"),
    (Role::Paper, Some(Kind::Presentation), "key odp ppt pptx"),
    (Role::Paper, Some(Kind::Calendar), "ics vcs"),
    (Role::Paper, Some(Kind::Booking), "pkpass"),
    (Role::Paper, Some(Kind::Image), "ai eps psd svg"),
    (Role::Paper, Some(Kind::Other), "otf ttf"),
    (Role::Paper, None, "azw3 djvu eml emlx gpx htm html kml mht mhtml mobi msg mt940 odg ofx oxps qfx qif sta vcf webarchive xps"),
    (Role::Program, Some(Kind::Installer), "apk appimage appx deb dmg exe flatpak flatpakref iso msi msix pkg rpm snap"),
    (Role::Program, Some(Kind::Other), "sh"),
    (Role::Program, None, "app bat cmd com command desktop jar lnk ps1 run scr vbs"),
    (Role::Database, None, "accdb db db3 duckdb kdbx mdb sqlite sqlite3"),
    (Role::Unnamed, None, "action ashx asmx asp aspx axd cfm cgi do jsf jsp php"),
    (Role::Data, Some(Kind::Other), "js json py sql toml xml yaml yml"),
    (Role::Data, None, "c cpp css go h ipynb java rb rs ts"),
    (Role::Blob, None, "bin dat img"),
    (Role::Part, Some(Kind::Other), "ini log"),
    (Role::Temporary, Some(Kind::Temp), "bak swo swp temp tmp"),
];

/// The endings of a file that holds the bytes so far, and takes its final name at the end.
pub(super) const PARTIAL: &str = "!bt !qb !sync !ut az! bc! crdownload crswap cyberducksegment dctmp dlpart \
                       download downloading duckload fdmdownload filepart incomplete jc! ob! \
                       opdownload part partial wkdownload xltd";

/// The endings of a small file that lies beside a download, which has its final name all along.
pub(super) const PROGRESS: &str = "aria2 lftp-pget-status ytdl";
/// Formats that are compressed afresh at every save.
pub(super) const PACKED: &str =
    "docm docx key numbers odg odp ods odt pages pptx psd xcf xlsb xlsm xlsx";
/// Folders that are one thing to their user.
pub(super) const BUNDLES: &str =
    "app appex bundle framework key numbers pages photoslibrary pkg rtfd xcodeproj";

/// Folders that a program keeps for itself, though dz reads what is in them.
pub(super) const LIBRARIES: &str = "aplibrary band cocatalog dtbase2 fcpbundle imovielibrary logicx lrdata lrlibrary \
     musiclibrary scriv sparsebundle tvlibrary vmwarevm xcworkspace";

pub(super) fn meaning(ending: &str) -> (Role, Option<Kind>) {
    static MEANINGS: LazyLock<HashMap<&str, (Role, Option<Kind>)>> = LazyLock::new(|| {
        let rows = ENDINGS.iter();
        rows.flat_map(|&(role, kind, endings)| {
            endings.split(' ').map(move |ending| (ending, (role, kind)))
        })
        .collect()
    });
    MEANINGS.get(ending).copied().unwrap_or((Role::Part, None))
}

pub(super) fn lists(endings: &str, ending: &str) -> bool {
    endings.split(' ').any(|known| known == ending)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ending_has_two_meanings() {
        let all = ENDINGS
            .iter()
            .map(|(.., endings)| *endings)
            .chain([PARTIAL, PROGRESS]);
        let mut all: Vec<_> = all.flat_map(|endings| endings.split(' ')).collect();
        all.sort_unstable();
        assert_eq!(all.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
