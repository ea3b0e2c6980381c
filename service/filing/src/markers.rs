//! The names by which other programs say that they are at work on a file.

use std::path::Path;

use crate::names::fold;

/// The endings of a file that holds the bytes so far, and takes its final name at the end.
const PARTIAL: &str = "!bt !qb !sync !ut az! bc! crdownload crswap cyberducksegment dctmp dlpart \
                       download downloading duckload fdmdownload filepart incomplete jc! ob! \
                       opdownload part partial wkdownload xltd";
/// The endings of a small file that lies beside a download, which has its final name all along.
const PROGRESS: &str = "aria2 lftp-pget-status ytdl";
/// What editors put before and after the name of the file that they have open.
const LOCKS: [(&str, &str); 5] = [
    (".~lock.", "#"),
    (".#", ""),
    (".", ".swp"),
    (".", ".kate-swp"),
    ("~$", ""),
];

/// What a name says about another file. Names are folded.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    /// It will become this file.
    Partial(String),
    /// It keeps the progress of this file.
    Progress(String),
    /// This file is open in an editor.
    Lock(String),
}

impl Marker {
    pub(crate) fn of(name: &Path) -> Option<Self> {
        let ending = name.extension().unwrap_or_default().as_encoded_bytes();
        let (is_word, name) = (
            ending.iter().all(u8::is_ascii_lowercase),
            fold(name.file_name()?),
        );
        let between = |before, after| name.strip_prefix(before)?.strip_suffix(after);
        if let Some(locked) = LOCKS.iter().find_map(|(a, b)| between(*a, *b)) {
            return Some(Self::Lock(locked.into()));
        } else if let Some(target) = between(".syncthing.", ".tmp") {
            return Some(Self::Partial(target.into()));
        }
        let (stem, ending) = name.rsplit_once('.')?;
        let is_in = |endings: &str| endings.split(' ').any(|known| known == ending);
        match (ending, stem.strip_prefix('.')) {
            _ if is_in(PROGRESS) => Some(Self::Progress(stem.into())),
            _ if is_in(PARTIAL) || ending.starts_with("part-frag") => {
                Some(Self::Partial(without_random_part(stem).into()))
            }
            ("laccdb", _) => Some(Self::Lock(format!("{stem}.accdb"))),
            // rsync hides the file, and adds six random letters.
            (_, Some(target)) if ending.len() == 6 && !is_word && target.contains('.') => {
                Some(Self::Partial(target.into()))
            }
            _ => None,
        }
    }
}

/// rclone writes `name.ext.0123abcd.partial`.
fn without_random_part(stem: &str) -> &str {
    match stem.rsplit_once('.') {
        Some((name, part)) if part.len() == 8 && part.bytes().all(|b| b.is_ascii_hexdigit()) => {
            name
        }
        _ => stem,
    }
}

/// The names that a lock on the folded `name` may give: Word drops up to two letters of a long one.
pub(crate) fn lock_names(name: &str) -> impl Iterator<Item = &str> {
    let stem = name
        .rsplit_once('.')
        .map_or(0, |(stem, _)| stem.chars().count());
    let dropped = stem.saturating_sub(6).min(2);
    let starts = name.char_indices().take(dropped + 1);
    starts.map(|(start, _)| &name[start..])
}

/// The file that the download called `name` becomes. Chromium's swap file is a page's save instead.
pub fn download_target(name: &Path) -> Option<&Path> {
    let is_save = name.extension().is_some_and(|ending| ending == "crswap");
    (crate::is_partial_download(name) && !is_save).then_some(name.file_stem()?.as_ref())
}
