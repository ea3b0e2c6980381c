//! The questions that a name answers.

use std::{ffi::OsStr, path::Path, sync::LazyLock};

use regex::Regex;

use super::{
    endings::{BUNDLES, LIBRARIES, PACKED, Role, lists, meaning},
    markers::Marker,
    parts::ending,
};
use crate::Kind;

static NUMBERED_COPY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\([0-9]+\)|[ _-](copy|kopie|copie|copia)( [0-9]+)?)$|^copy of ")
        .expect("a fixed pattern")
});

/// Whether programs give such a name to a download that is not finished, or to its progress.
pub fn is_partial_download(name: &Path) -> bool {
    matches!(
        Marker::of(name),
        Some(Marker::Partial(_) | Marker::Progress(_))
    )
}

/// Whether browsers and file managers give such a stem to a second copy.
pub fn is_numbered_copy(stem: &str) -> bool {
    NUMBERED_COPY.is_match(stem)
}

/// Whether it starts with a dot.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether a file manager keeps a folder's icon or view in it, and hides it by a flag.
pub fn is_folder_setting(name: &Path) -> bool {
    let name = name.as_os_str();
    name == "Icon\r"
        || name.eq_ignore_ascii_case("desktop.ini")
        || name.eq_ignore_ascii_case("Thumbs.db")
}

/// Whether it is the name of a backup, a lock or a save in progress.
pub fn is_temporary(name: &Path) -> bool {
    let bytes = name.file_name().unwrap_or_default().as_encoded_bytes();
    meaning(&ending(name)).0 == Role::Temporary
        || bytes.starts_with(b"~$")
        || bytes.starts_with(b".~lock.")
        || bytes.ends_with(b"~")
}

/// What sort of thing a file of this name is.
pub fn role(name: &Path) -> Role {
    match ending(name).as_str() {
        _ if is_temporary(name) || is_partial_download(name) => Role::Temporary,
        "" => Role::Unnamed,
        ending => meaning(ending).0,
    }
}

/// Whether the desktop only shows or plays a file of this name, and never runs it.
pub fn is_safe_to_open(name: &Path) -> bool {
    use Role::{Archive, Paper, Picture, Raw, Sound, Video};
    matches!(role(name), Picture | Video | Paper | Archive | Sound | Raw)
        || lists("json log toml xml yaml yml", &ending(name))
}

/// The kind that files of this name usually are.
pub fn usual_kind(name: &Path) -> Option<Kind> {
    match role(name) {
        Role::Temporary => Some(Kind::Temp),
        _ => meaning(&ending(name)).1,
    }
}

/// The file that the download called `name` becomes. Chromium's swap file is a page's save instead.
pub fn download_target(name: &Path) -> Option<&Path> {
    (is_partial_download(name) && ending(name) != "crswap").then_some(name.file_stem()?.as_ref())
}

/// Whether a small edit changes all the bytes of such a file.
pub fn is_packed(name: &Path) -> bool {
    role(name) == Role::Picture || lists(PACKED, &ending(name))
}

/// Whether a folder of this name is one thing to its user.
pub fn is_bundle(name: &Path) -> bool {
    lists(BUNDLES, &ending(name))
}

/// Whether a folder that `has` certain names is the root of a repository.
pub fn is_repository(has: impl Fn(&str) -> bool) -> bool {
    [".git", ".hg", ".jj", ".svn"].into_iter().any(has)
}

/// Whether the folder called `name`, which `has` certain names, is kept by a program and not by its user.
pub fn is_managed(name: &Path, has: impl Fn(&str) -> bool) -> bool {
    // Those of Calibre, Zotero, digiKam, iTunes, Mozilla's programs, Python, Steam, and caches.
    const SIGNS: [&str; 8] = [
        "metadata.db",
        "zotero.sqlite",
        "digikam4.db",
        "iTunes Library.itl",
        "prefs.js",
        "pyvenv.cfg",
        "steamapps",
        "CACHEDIR.TAG",
    ];
    is_bundle(name)
        || lists(LIBRARIES, &ending(name))
        || name.ends_with("node_modules")
        || is_repository(&has)
        || SIGNS.into_iter().any(has)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filing_and_classifying_read_a_name_alike() {
        for (name, its_role, kind) in [
            ("film.mkv.!qB", Role::Temporary, Some(Kind::Temp)),
            ("notes.txt.swo", Role::Temporary, Some(Kind::Temp)),
            ("Setup.APPX", Role::Program, Some(Kind::Installer)),
            ("IMG_1.pef", Role::Raw, Some(Kind::Photo)),
            ("getfile.php", Role::Unnamed, None),
            ("IMG_1.xmp", Role::Part, None),
        ] {
            assert_eq!(
                (role(name.as_ref()), usual_kind(name.as_ref())),
                (its_role, kind),
                "{name}"
            );
        }
    }
}
