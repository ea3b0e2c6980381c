//! The scripts that PP-OCR cannot read, and Tesseract's languages for them.

/// A way of writing.
#[derive(Debug)]
#[non_exhaustive]
pub struct Script {
    /// Its name in English.
    pub name: &'static str,
    /// Tesseract's languages that use it, the most widely useful first.
    pub languages: &'static [&'static str],
    /// Whether a letter is its own.
    pub(super) has: fn(char) -> bool,
    /// The least share of its own letters in text that is written in it.
    pub(super) share: f32,
}

const fn script(
    name: &'static str,
    languages: &'static [&'static str],
    has: fn(char) -> bool,
) -> Script {
    Script {
        name,
        languages,
        has,
        share: 0.5,
    }
}

/// All that are tried.
#[rustfmt::skip]
pub static SCRIPTS: [Script; 8] = [
    script("Korean", &["kor"], |c| matches!(c, '\u{ac00}'..='\u{d7af}')),
    script("Cyrillic", &["rus", "ukr", "bul", "srp", "bel", "kaz", "mkd"], |c| matches!(c, '\u{400}'..='\u{52f}')),
    script("Arabic", &["ara", "fas", "urd"], |c| matches!(c, '\u{600}'..='\u{6ff}')),
    script("Greek", &["ell"], |c| matches!(c, '\u{370}'..='\u{3ff}')),
    script("Thai", &["tha"], |c| matches!(c, '\u{e00}'..='\u{e7f}')),
    script("Hebrew", &["heb"], |c| matches!(c, '\u{5d0}'..='\u{5ea}')),
    script("Devanagari", &["hin", "mar", "nep"], |c| matches!(c, '\u{900}'..='\u{97f}')),
    // Most of its letters are plain Latin ones.
    Script { share: 0.05, ..script("Vietnamese", &["vie"], |c| matches!(c, '\u{1ea0}'..='\u{1ef9}' | 'đ' | 'Đ' | 'ơ' | 'Ơ' | 'ư' | 'Ư')) },
];

/// Whether most of the letters of `text` run from right to left.
pub(super) fn runs_left(text: impl Iterator<Item = char>) -> bool {
    let letters = text.filter(|c| c.is_alphabetic());
    letters
        .map(|c| {
            if matches!(c, '\u{590}'..='\u{6ff}') {
                1
            } else {
                -1
            }
        })
        .sum::<i32>()
        > 0
}
