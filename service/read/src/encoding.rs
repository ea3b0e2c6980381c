//! Turns bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use memchr::memmem;

pub(crate) type Charset = &'static Encoding;

/// A byte-order mark decides, then the `declared` charset, then the detector.
pub(crate) fn decode(bytes: &[u8], declared: Option<Charset>) -> Cow<'_, str> {
    declared.unwrap_or_else(|| detect(bytes)).decode(bytes).0
}

/// The same for HTML and XML, which declare their charset near their start.
pub(crate) fn decode_markup(bytes: &[u8]) -> Cow<'_, str> {
    let start = bytes[..bytes.len().min(8 << 10)].to_ascii_lowercase();
    let declared =
        declared(&start, b"<?xml", b"encoding").or_else(|| declared(&start, b"<meta", b"charset"));
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    decode(bytes, declared.map(Encoding::output_encoding))
}

pub(crate) fn detect(bytes: &[u8]) -> Charset {
    // ASCII tells the detector nothing, and it is too slow for all of a long text.
    let sample = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(16 << 10)], false);
    detector.guess(None, Utf8Detection::Allow)
}

pub(crate) fn by_label(label: &str) -> Option<Charset> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The charset that follows `key=` in the first `tag` that has one.
fn declared(markup: &[u8], tag: &[u8], key: &[u8]) -> Option<Charset> {
    memmem::find_iter(markup, tag).find_map(|start| {
        let tag = markup[start..].split(|byte| *byte == b'>').next()?;
        let value = &tag[memmem::find(tag, key)? + key.len()..];
        let mut words = value.split(|byte| b"=\"'; /?\t\r\n".contains(byte));
        Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
    })
}

/// The charset of an archive's entry names. One name is too short to tell, so all are asked together.
pub(crate) struct Names(Charset);

impl Names {
    pub(crate) fn of<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let legacy: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).collect();
        Self(if legacy.is_empty() {
            encoding_rs::UTF_8
        } else {
            detect(&legacy.join(&b' '))
        })
    }

    pub(crate) fn decode(&self, name: &[u8]) -> String {
        str::from_utf8(name).map_or_else(|_| self.0.decode(name).0.into_owned(), String::from)
    }
}
