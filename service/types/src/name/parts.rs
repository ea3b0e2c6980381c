//! Where a name ends and its extension begins.

use std::{ffi::OsStr, path::Path};

use unicode_normalization::UnicodeNormalization;

const LONGEST_EXTENSION: usize = 16;

/// The form in which two names that some file system would confuse are equal.
pub fn fold(name: impl AsRef<OsStr>) -> String {
    let name = name.as_ref().to_string_lossy();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.to_uppercase().to_lowercase().nfc().collect()
}

pub(super) fn at_last_dot(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.')
}

/// What stands before and after the last dot, if that is an ending or a volume's number.
pub fn halves(name: &str) -> Option<(&str, &str)> {
    let (stem, ending) = at_last_dot(name)?;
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

/// The last ending of a file, in lower case and without its dot; empty if it has none.
pub fn ending(path: impl AsRef<Path>) -> String {
    let name = path
        .as_ref()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    halves(&name)
        .map_or("", |(_, ending)| ending)
        .to_ascii_lowercase()
}

/// A file's stem, and the extension that a new name keeps, with its dot. `lab.tar.gz` ends in `.tar.gz`; `report.v1.2` has none.
pub fn split(path: impl AsRef<Path>) -> (String, String) {
    let name = path
        .as_ref()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let is_extension = |ending: &str| {
        ending.len() <= LONGEST_EXTENSION
            && ending.chars().all(|c| c.is_ascii_alphanumeric())
            && ending.contains(|c: char| c.is_ascii_alphabetic())
    };
    let stem = match halves(&name) {
        Some((stem, ending)) if is_extension(ending) => match halves(stem) {
            Some((inner, tar)) if tar.eq_ignore_ascii_case("tar") => inner,
            _ => stem,
        },
        _ => &name,
    };
    (stem.into(), name[stem.len()..].into())
}

#[cfg(test)]
mod tests {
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
            assert_eq!(split(name), (stem.into(), extension.into()));
        }
    }

    #[test]
    fn case_and_form_are_folded() {
        assert_eq!(fold("GRo\u{308}SSE"), fold("größe"));
    }
}
