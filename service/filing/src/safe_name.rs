//! Makes names that every system accepts.

use unicode_normalization::UnicodeNormalization;

/// Leaves room for a number and an extension within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;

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

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn any_text_gives_one_short_visible_name(text in ".{0,300}") {
            let name = safe(&text);
            prop_assert!(name.len() <= LONGEST_STEM + 1 && !name.contains(['/', '\0']) && !name.starts_with('.'));
        }
    }
}
