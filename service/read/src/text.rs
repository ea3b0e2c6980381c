//! Assembling and tidying text.

use jiff::civil::Date;
use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_TEXT_BYTES;

/// What stands between two cells of a row.
pub(crate) const COLUMN_GAP: &str = "  ";

/// NFC, with plain spaces and line ends, and without characters that could steer a terminal.
pub(crate) fn tidy(text: &str) -> String {
    let plain = |c: char| match c {
        '\r' | '\u{b}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => Some(' '),
        '\n' | '\t' | '\u{c}' => Some(c),
        '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ => Some(c).filter(|c| !c.is_control()),
    };
    text.replace("\r\n", "\n")
        .chars()
        .filter_map(plain)
        .nfc()
        .collect()
}

/// One short tidy line, or nothing if it is blank.
pub(crate) fn label(text: &str) -> Option<String> {
    const MAX_BYTES: usize = 600;
    let text = text.trim_start();
    let start = tidy(&text[..text.floor_char_boundary(MAX_BYTES)]);
    Some(start.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty())
}

/// The date that `text` starts with, as `2025-03-04`, `2025:03:04` or `20250304`.
pub(crate) fn leading_date(text: &str) -> Option<Date> {
    let digits: String = text
        .trim()
        .chars()
        .filter(|c| !matches!(c, '-' | ':'))
        .take(8)
        .collect();
    Date::strptime("%Y%m%d", digits)
        .ok()
        .filter(|date| date.year() > 1800)
}

/// What keeps `raised` digits from running into the number `before` them.
pub(crate) fn before_raised(before: &str, raised: &str) -> &'static str {
    let digits = raised.bytes().take_while(u8::is_ascii_digit).count();
    let number = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let last_group = before.len() - number.len();
    let has_cents = last_group == 2 && number.ends_with(['.', ',']);
    match digits {
        _ if last_group == 0 => "",
        0 => "",
        // The point is taken by the thousands in `1.299`.
        2 if !has_cents && number.ends_with('.') => ",",
        2 if !has_cents => ".",
        _ => " ",
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Separator {
    #[default]
    Nothing,
    Space,
    Gap,
    Line,
}

/// Assembles flowing text: a paragraph or a table row to a line, and no blank lines.
#[derive(Default)]
pub(crate) struct Lines {
    text: String,
    pending: Separator,
    row_has_text: bool,
    /// Paragraphs that open or close a cell do not break the row.
    between_cells: bool,
}

impl Lines {
    /// Adds text, with each stretch of white space as one space.
    pub(crate) fn push(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if self.is_full() {
                return;
            }
            if index > 0 {
                self.separate(Separator::Space);
            }
            if !word.is_empty() {
                self.push_word(word);
            }
        }
    }

    /// Adds superscript text. Two digits after a number are its cents.
    pub(crate) fn push_raised(&mut self, text: &str) {
        if self.pending == Separator::Nothing {
            self.push(before_raised(&self.text, text.trim_end()));
        }
        self.push(text);
    }

    /// Adds text that has lines already, with a tab between the cells of a row.
    pub(crate) fn push_rows(&mut self, text: &str) {
        for row in text.split(['\n', '\r', '\u{b}', '\u{c}', '\u{2028}', '\u{2029}']) {
            self.break_row();
            for cell in row.split('\t').flat_map(|cell| cell.split(COLUMN_GAP)) {
                self.push(cell);
                self.end_cell();
            }
        }
        self.break_row();
    }

    fn push_word(&mut self, word: &str) {
        self.text.push_str(match std::mem::take(&mut self.pending) {
            _ if self.text.is_empty() => "",
            Separator::Nothing => "",
            Separator::Space => " ",
            Separator::Gap => COLUMN_GAP,
            Separator::Line => "\n",
        });
        self.text.push_str(word);
        self.row_has_text = true;
        self.between_cells = false;
    }

    /// Adds `name: value` on lines of its own, unless the value is blank.
    pub(crate) fn push_field(&mut self, name: &str, value: &str) {
        if value.trim().is_empty() {
            return;
        }
        if !name.trim().is_empty() {
            self.push(name.trim_end_matches([':', ' ']));
            self.push(": ");
        }
        for line in value.trim().lines() {
            self.push(line);
            self.end_line();
        }
    }

    pub(crate) fn gap(&mut self) {
        self.separate(Separator::Gap);
    }

    pub(crate) fn end_line(&mut self) {
        if !self.between_cells {
            self.separate(Separator::Line);
        }
    }

    pub(crate) fn end_cell(&mut self) {
        if self.row_has_text {
            self.pending = Separator::Gap;
            self.between_cells = true;
        }
    }

    /// Marks the start or the end of a table's row.
    pub(crate) fn break_row(&mut self) {
        self.pending = Separator::Line;
        self.row_has_text = false;
        self.between_cells = false;
    }

    fn separate(&mut self, separator: Separator) {
        if separator > self.pending {
            self.pending = separator;
        }
    }

    /// The present position, for [`Self::since`].
    pub(crate) fn mark(&self) -> usize {
        self.text.len()
    }

    /// What was added after a mark, as a label.
    pub(crate) fn since(&self, mark: usize) -> Option<String> {
        label(&self.text[mark..])
    }

    /// Whether more text would be cut off anyway.
    pub(crate) fn is_full(&self) -> bool {
        self.text.len() > MAX_TEXT_BYTES
    }

    pub(crate) fn finish(self) -> String {
        self.text
    }
}
