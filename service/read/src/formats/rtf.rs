//! Rich Text Format.

use std::collections::HashMap;

use super::only_text;
use crate::Content;
use crate::encoding::Charset;
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;
use crate::text::Lines;

/// Groups that hold settings or data in place of text.
const SKIPPED: [&str; 8] = [
    "colortbl",
    "stylesheet",
    "info",
    "object",
    "fldinst",
    "listtable",
    "filetbl",
    "sp",
];

pub(crate) fn is_it(probe: &Probe) -> bool {
    probe.head.starts_with(b"{\\rtf") || probe.text().starts_with("{\\rtf")
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let parser = Parser::run(bytes);
    for (number, (ending, digits)) in (1..).zip(&parser.pictures) {
        let (pairs, _) = digits.as_chunks::<2>();
        let picture: Vec<u8> = pairs.iter().map(|[high, low]| high << 4 | low).collect();
        job.offer_bytes(&format!("image{number}.{ending}"), &picture);
    }
    Ok(only_text(parser.lines.finish()))
}

pub(super) fn text(bytes: &[u8]) -> String {
    Parser::run(bytes).lines.finish()
}

/// What the characters of a group are.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Text,
    Fonts,
    Picture,
    Nowhere,
}

#[derive(Clone, Copy)]
struct Group {
    destination: Destination,
    /// The font in use, or the one that is being defined.
    font: Option<i32>,
    /// How many characters follow each `\u` for readers without Unicode.
    fallback_length: i32,
}

struct Parser<'a> {
    rest: &'a [u8],
    lines: Lines,
    /// The ending and the hexadecimal digits of each picture.
    pictures: Vec<(&'static str, Vec<u8>)>,
    /// For a font that names none of its own.
    charset: Charset,
    font_charsets: HashMap<i32, Charset>,
    default_font: Option<i32>,
    /// Text waits in one of these two, because a character may take several bytes or units.
    encoded: (Vec<u8>, Charset),
    units: Vec<u16>,
    group: Group,
    fallback_left: i32,
}

impl<'a> Parser<'a> {
    fn run(bytes: &'a [u8]) -> Self {
        let mut parser = Parser {
            rest: bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes),
            lines: Lines::default(),
            pictures: Vec::new(),
            charset: encoding_rs::WINDOWS_1252,
            font_charsets: HashMap::new(),
            default_font: None,
            encoded: (Vec::new(), encoding_rs::WINDOWS_1252),
            units: Vec::new(),
            group: Group {
                destination: Destination::Text,
                font: None,
                fallback_length: 1,
            },
            fallback_left: 0,
        };
        let mut outer = Vec::new();
        while let Some(byte) = parser.next() {
            match byte {
                b'{' => outer.push(parser.group),
                b'}' => {
                    parser.group = outer.pop().unwrap_or(parser.group);
                    parser.fallback_left = 0;
                }
                b'\\' => parser.control(),
                b'\r' | b'\n' | 0 => {}
                _ => parser.byte(byte),
            }
        }
        parser.flush();
        parser
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, most: usize, fits: impl Fn(&u8) -> bool) -> &'a str {
        let length = self
            .rest
            .iter()
            .take(most)
            .take_while(|byte| fits(byte))
            .count();
        str::from_utf8(self.rest.split_off(..length).unwrap_or_default()).unwrap_or_default()
    }

    fn control(&mut self) {
        let word = self.take_while(32, u8::is_ascii_alphabetic);
        if !word.is_empty() {
            let number = self.take_while(11, |byte| byte.is_ascii_digit() || *byte == b'-');
            self.take_while(1, |byte| *byte == b' ');
            return self.word(word, number.parse().unwrap_or(0));
        }
        match self.next() {
            Some(b'\'') => {
                let hex = self.take_while(2, u8::is_ascii_hexdigit);
                self.byte(u8::from_str_radix(hex, 16).unwrap_or(b' '));
            }
            Some(b'*') => self.group.destination = Destination::Nowhere,
            Some(b'~') => self.byte(b' '),
            Some(b'_') => self.byte(b'-'),
            Some(b'\r' | b'\n') => self.word("par", 0),
            Some(byte @ (b'\\' | b'{' | b'}')) => self.byte(byte),
            _ => {}
        }
    }

    fn word(&mut self, word: &str, number: i32) {
        let group = &mut self.group;
        match word {
            "bin" => self.rest = self.rest.get(number.max(0) as usize..).unwrap_or_default(),
            "fonttbl" => group.destination = Destination::Fonts,
            // These hold text, though they stand in groups that old readers skip.
            "shptxt" | "annotation" | "footnote" => {
                group.destination = Destination::Text;
                self.flush().end_line();
            }
            "pngblip" | "jpegblip" => {
                group.destination = Destination::Picture;
                self.pictures
                    .push((if word == "pngblip" { "png" } else { "jpg" }, Vec::new()));
            }
            _ if word == "pict" || SKIPPED.contains(&word) => {
                group.destination = Destination::Nowhere
            }
            "f" => group.font = Some(number),
            "fcharset" | "cpg" if group.destination == Destination::Fonts => {
                let page = if word == "cpg" {
                    Some(number)
                } else {
                    code_page(number)
                };
                self.font_charsets
                    .extend(group.font.zip(page.and_then(charset)));
            }
            _ if group.destination != Destination::Text => {}
            "ansicpg" => self.charset = charset(number).unwrap_or(self.charset),
            "mac" => self.charset = encoding_rs::MACINTOSH,
            "deff" => self.default_font = Some(number),
            "plain" => group.font = None,
            "uc" => group.fallback_length = number,
            "u" => {
                // Units above 32767 are written as negative numbers.
                self.unit(number as u16);
                self.fallback_left = self.group.fallback_length;
            }
            "par" | "line" | "page" | "sect" => self.flush().end_line(),
            "tab" => self.flush().gap(),
            "cell" => self.flush().end_cell(),
            "row" | "trowd" => self.flush().break_row(),
            "emdash" => self.flush().push("—"),
            "endash" => self.flush().push("–"),
            "bullet" => self.flush().push("•"),
            "lquote" | "rquote" => self.flush().push("'"),
            "ldblquote" | "rdblquote" => self.flush().push("\""),
            _ => {}
        }
    }

    fn byte(&mut self, byte: u8) {
        match self.group.destination {
            _ if self.fallback_left > 0 => self.fallback_left -= 1,
            Destination::Text => {
                let font = self.group.font.or(self.default_font);
                let charset = font.and_then(|font| self.font_charsets.get(&font).copied());
                let charset = charset.unwrap_or(self.charset);
                if !self.units.is_empty() || charset != self.encoded.1 {
                    self.flush();
                }
                self.encoded.0.push(byte);
                self.encoded.1 = charset;
            }
            Destination::Picture => {
                if let Some(((_, digits), digit)) =
                    self.pictures.last_mut().zip(char::from(byte).to_digit(16))
                {
                    digits.push(digit as u8);
                }
            }
            Destination::Fonts | Destination::Nowhere => {}
        }
    }

    fn unit(&mut self, unit: u16) {
        if !self.encoded.0.is_empty() {
            self.flush();
        }
        self.units.push(unit);
    }

    fn flush(&mut self) -> &mut Lines {
        let (bytes, charset) = &mut self.encoded;
        self.lines
            .push(&charset.decode_without_bom_handling(bytes).0);
        self.lines.push(&String::from_utf16_lossy(&self.units));
        bytes.clear();
        self.units.clear();
        &mut self.lines
    }
}

/// The code page of an `\fcharset`.
fn code_page(font_charset: i32) -> Option<i32> {
    Some(match font_charset {
        0 => 1252,
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}

fn charset(code_page: i32) -> Option<Charset> {
    codepage::to_encoding_no_replacement(code_page.try_into().ok()?).map(|it| it.output_encoding())
}
