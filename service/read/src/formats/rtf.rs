//! Rich Text Format.

use encoding_rs::Encoding;

use super::only_text;
use crate::Content;
use crate::text::Lines;

/// Groups that hold settings or data in place of text.
const SKIPPED: [&str; 9] = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "object",
    "fldinst",
    "listtable",
    "filetbl",
];

pub(super) fn read(bytes: &[u8]) -> Content {
    let mut parser = Parser {
        rest: bytes,
        lines: Lines::default(),
        encoding: encoding_rs::WINDOWS_1252,
        encoded: Vec::new(),
        units: Vec::new(),
        group: Group {
            skipped: false,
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
    only_text(parser.lines.finish())
}

#[derive(Clone, Copy)]
struct Group {
    skipped: bool,
    /// How many characters follow each `\u` for readers without Unicode.
    fallback_length: i32,
}

struct Parser<'a> {
    rest: &'a [u8],
    lines: Lines,
    encoding: &'static Encoding,
    /// Text waits in one of these two, because a character may take several bytes or units.
    encoded: Vec<u8>,
    units: Vec<u16>,
    group: Group,
    fallback_left: i32,
}

impl<'a> Parser<'a> {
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
            Some(b'*') => self.group.skipped = true,
            Some(b'~') => self.byte(b' '),
            Some(b'_') => self.byte(b'-'),
            Some(b'\r' | b'\n') => self.word("par", 0),
            Some(byte @ (b'\\' | b'{' | b'}')) => self.byte(byte),
            _ => {}
        }
    }

    fn word(&mut self, word: &str, number: i32) {
        match word {
            "bin" => self.rest = self.rest.get(number.max(0) as usize..).unwrap_or_default(),
            _ if self.group.skipped || SKIPPED.contains(&word) => self.group.skipped = true,
            "ansicpg" => self.encoding = code_page(number).unwrap_or(self.encoding),
            "uc" => self.group.fallback_length = number,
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
        if self.fallback_left > 0 {
            self.fallback_left -= 1;
        } else if !self.group.skipped {
            if !self.units.is_empty() {
                self.flush();
            }
            self.encoded.push(byte);
        }
    }

    fn unit(&mut self, unit: u16) {
        if !self.encoded.is_empty() {
            self.flush();
        }
        self.units.push(unit);
    }

    fn flush(&mut self) -> &mut Lines {
        self.lines
            .push(&self.encoding.decode_without_bom_handling(&self.encoded).0);
        self.lines.push(&String::from_utf16_lossy(&self.units));
        self.encoded.clear();
        self.units.clear();
        &mut self.lines
    }
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    match number {
        932 => Some(encoding_rs::SHIFT_JIS),
        936 => Some(encoding_rs::GBK),
        950 => Some(encoding_rs::BIG5),
        65001 => Some(encoding_rs::UTF_8),
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()),
    }
}
