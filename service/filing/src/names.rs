//! File names: what they say, and how to make ones that every system accepts.

use std::{ffi::OsStr, path::Path, sync::LazyLock};

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::{markers::Marker, role::halves};

/// Leaves room for a number and an extension within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;
const TEMPORARY: &[&str] = &["bak", "swp", "temp", "tmp"];

static NUMBERED_COPY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\([0-9]+\)|[ _-](copy|kopie|copie|copia)( [0-9]+)?)$|^copy of ")
        .expect("a fixed pattern")
});

fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    name.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

/// Whether programs give such a name to a download that is not finished, or to its progress.
pub fn is_partial_download(name: &Path) -> bool {
    matches!(
        Marker::of(name),
        Some(Marker::Partial(_) | Marker::Progress(_))
    )
}

/// Whether browsers and file managers give such a stem to a second copy.
pub(crate) fn is_numbered_copy(stem: &str) -> bool {
    NUMBERED_COPY.is_match(stem)
}

/// Whether it is the name of a backup, a lock or a save in progress.
pub fn is_temporary(name: &Path) -> bool {
    let bytes = name.file_name().unwrap_or_default().as_encoded_bytes();
    has_extension(name, TEMPORARY) || bytes.starts_with(b"~$") || bytes.ends_with(b"~")
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether a file manager keeps a folder's icon or view in it, and hides it by a flag.
pub(crate) fn is_folder_setting(name: &Path) -> bool {
    let name = name.as_os_str();
    name == "Icon\r"
        || name.eq_ignore_ascii_case("desktop.ini")
        || name.eq_ignore_ascii_case("Thumbs.db")
}

/// The form in which two names that some file system would confuse are equal.
pub(crate) fn fold(name: impl AsRef<OsStr>) -> String {
    name.as_ref()
        .to_string_lossy()
        .to_uppercase()
        .to_lowercase()
        .nfc()
        .collect()
}

/// A file's stem, and its extension with the dot. `lab.tar.gz` ends in `.tar.gz`; `report.v1.2` has none.
pub(crate) fn split(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_extension = |ending: &str| {
        ending.len() <= 16
            && ending.chars().all(|c| c.is_ascii_alphanumeric())
            && ending.contains(|c: char| c.is_ascii_alphabetic())
    };
    let stem = match halves(&name) {
        Some((stem, ending)) if is_extension(ending) => match stem.rsplit_once('.') {
            Some((inner, tar)) if tar.eq_ignore_ascii_case("tar") && !inner.is_empty() => inner,
            _ => stem,
        },
        _ => &name,
    };
    (stem.into(), name[stem.len()..].into())
}

/// `text` as one name, without its extension, that Windows accepts too. May be empty.
pub(crate) fn safe(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || "<>:\"/\\|?*\u{fffd}".contains(c)
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut name = String::new();
    for c in text.nfc().map(|c| if is_unsafe(c) { '-' } else { c }) {
        if c != '-' || !name.ends_with('-') {
            name.push(c);
        }
    }
    let edge = |c: char| c.is_whitespace() || "-_.".contains(c);
    let name = name.trim_start_matches(edge);
    let name = name[..name.floor_char_boundary(LONGEST_STEM)].trim_end_matches(edge);
    let first = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_uppercase();
    let is_port = first.len() == 4
        && (first.starts_with("COM") || first.starts_with("LPT"))
        && first.ends_with(|c: char| c.is_ascii_digit());
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&first.as_str());
    if is_device {
        format!("_{name}")
    } else {
        name.into()
    }
}

pub(crate) fn safe_or_unnamed(text: &str) -> String {
    Some(safe(text))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "unnamed".into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn compound_and_missing_extensions_are_known() {
        for (name, stem, extension) in [
            ("lab.tar.gz", "lab", ".tar.gz"),
            ("a.b.PDF", "a.b", ".PDF"),
            ("README", "README", ""),
            ("report.v1.2", "report.v1.2", ""),
            ("Dr. Who notes", "Dr. Who notes", ""),
            ("2401.12345v2", "2401.12345v2", ""),
            ("song.mp3", "song", ".mp3"),
        ] {
            assert_eq!(split(name.as_ref()), (stem.into(), extension.into()));
        }
    }

    #[test]
    fn names_are_safe_on_windows() {
        for (text, name) in [
            ("CON", "_CON"),
            ("nul.tar", "_nul.tar"),
            ("com1", "_com1"),
            ("a:b", "a-b"),
            ("end. ", "end"),
            ("../x", "x"),
            ("-हिंदी", "हिंदी"),
        ] {
            assert_eq!(safe(text), name);
        }
        assert_eq!(safe(&"한".repeat(100)), "한".repeat(66));
    }

    #[test]
    fn case_and_form_are_folded() {
        assert_eq!(fold("GRo\u{308}SSE"), fold("größe"));
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn any_text_gives_one_short_visible_name(text in ".{0,300}") {
            let name = safe(&text);
            prop_assert!(name.len() <= LONGEST_STEM + 1 && !name.contains(['/', '\0']) && !name.starts_with('.'));
        }
    }
}
