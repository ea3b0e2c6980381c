//! The names by which other programs say that they are at work on a file.

use std::path::Path;

use super::{
    endings::{PARTIAL, PROGRESS, lists},
    parts::{at_last_dot, fold},
};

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
pub enum Marker {
    /// It will become this file.
    Partial(String),
    /// It keeps the progress of this file.
    Progress(String),
    /// This file is open in an editor.
    Lock(String),
}

impl Marker {
    /// What the file at `name` says, if anything.
    pub fn of(name: &Path) -> Option<Self> {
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
        let (stem, ending) = at_last_dot(&name)?;
        match (ending, stem.strip_prefix('.')) {
            _ if lists(PROGRESS, ending) => Some(Self::Progress(stem.into())),
            _ if lists(PARTIAL, ending) || ending.starts_with("part-frag") => {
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
    match at_last_dot(stem) {
        Some((name, part)) if part.len() == 8 && part.bytes().all(|b| b.is_ascii_hexdigit()) => {
            name
        }
        _ => stem,
    }
}

/// The names that a lock on the folded `name` may give: Word drops up to two letters of a long one.
pub fn lock_names(name: &str) -> impl Iterator<Item = &str> {
    let stem = at_last_dot(name).map_or(0, |(stem, _)| stem.chars().count());
    let dropped = stem.saturating_sub(6).min(2);
    let starts = name.char_indices().take(dropped + 1);
    starts.map(|(start, _)| &name[start..])
}
