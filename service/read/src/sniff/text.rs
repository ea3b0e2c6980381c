//! Tells text from binary data, and kinds of text from each other.

use super::{FileType, mime};
use crate::Format;
use crate::formats::separated;

const CODE: FileType = (Format::Data, "text/plain");
const CSV: FileType = (Format::Csv, "text/csv");
const HTML: FileType = (Format::Html, "text/html");
const JSON: FileType = (Format::Data, "application/json");
const MARKDOWN: FileType = (Format::Markdown, "text/markdown");

const CODE_EXTENSIONS: &str = "bash bat c cc cfg cmd conf cpp crt cs css dart desktop env go gradle \
    h hpp ini java js jsx key kt lock lua mjs ovpn pem php pl plist properties ps1 pub py r rb rdp \
    reg rs scss sh sql swift tf toml ts tsx vbs vue yaml yml zsh";

pub(super) fn sniff(head: &[u8], extension: &str) -> Option<FileType> {
    // Only ASCII matters here, so any encoding without a byte-order mark may pass as UTF-8.
    let (text, ..) = encoding_rs::UTF_8.decode(head);
    if text.starts_with("{\\rtf") {
        return Some((Format::WordProcessor, mime::RTF));
    }
    if is_binary(&text) {
        return None;
    }
    let text = text.trim_start().to_ascii_lowercase();
    Some(
        by_opening(&text, extension)
            .or_else(|| by_extension(extension))
            .unwrap_or_else(|| by_shape(&text)),
    )
}

fn is_binary(text: &str) -> bool {
    let is_foreign = |byte: &u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
    // One stray control character is forgiven in a hundred; random bytes hold about nine.
    text.contains("\0\0")
        || text.starts_with("!<arch>\n")
        || text.bytes().filter(is_foreign).count() > 1 + text.len() / 100
}

fn by_opening(text: &str, extension: &str) -> Option<FileType> {
    if text.starts_with("begin:vcalendar") {
        Some((Format::Calendar, "text/calendar"))
    } else if text.starts_with("#!") {
        Some(CODE)
    } else if is_mail(text, extension) {
        Some((Format::Mail, "message/rfc822"))
    } else if is_json(text) {
        Some(JSON)
    } else if text.starts_with('<') {
        markup(text, extension)
    } else {
        None
    }
}

fn markup(text: &str, extension: &str) -> Option<FileType> {
    let root = text
        .split('<')
        .find(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let name = root.split(|c: char| c.is_whitespace() || c == '>').next()?;
    match name {
        "svg" => Some((Format::Picture, mime::SVG)),
        "html" | "head" | "body" => Some(HTML),
        _ if text.starts_with("<!doctype html") => Some(HTML),
        _ if text.starts_with("<?xml") || root.contains("xmlns") || extension == "xml" => {
            Some((Format::Data, mime::XML))
        }
        // Markdown and templates may open with a tag too.
        "div" | "table" | "p" | "meta" | "title" | "style" | "h1" => {
            by_extension(extension).or(Some(HTML))
        }
        _ => None,
    }
}

/// A memo may open with "From:" too, so a header that only programs write is needed.
fn is_mail(text: &str, extension: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_graphic());
    let names: Vec<&str> = text
        .lines()
        .skip(usize::from(text.starts_with("from ")))
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with([' ', '\t']))
        .map_while(|line| {
            line.split_once(':')
                .map(|(name, _)| name)
                .filter(|name| is_name(name))
        })
        .collect();
    let has_any = |wanted: &[&str]| wanted.iter().any(|name| names.contains(name));
    has_any(&["from", "subject"])
        && (extension == "eml"
            || has_any(&["message-id", "mime-version", "received", "return-path"]))
}

/// The head may end in the middle of a value.
fn is_json(text: &str) -> bool {
    let values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    text.starts_with(['{', '['])
        && values
            .filter_map(Result::err)
            .next()
            .is_none_or(|e| e.is_eof())
}

fn by_extension(extension: &str) -> Option<FileType> {
    match extension {
        "csv" | "tsv" => Some(CSV),
        "md" | "markdown" => Some(MARKDOWN),
        "html" | "htm" => Some(HTML),
        "json" | "jsonl" | "jsonc" => Some(JSON),
        _ => CODE_EXTENSIONS
            .split(' ')
            .any(|known| known == extension)
            .then_some(CODE),
    }
}

fn by_shape(text: &str) -> FileType {
    let has_subheading = text.contains("\n## ");
    if text.starts_with("-----begin ") {
        CODE
    } else if text.starts_with("# ") && (has_subheading || text.contains("\n- ")) {
        MARKDOWN
    } else if separated::is_table(text) {
        CSV
    } else {
        (Format::Text, "text/plain")
    }
}
