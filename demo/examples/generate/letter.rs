//! Lays out a company's A4 paper from top to bottom.

use crate::page::{self, Font, GREY, INK, Page, WHITE};

const LEFT: f32 = 56.0;
const RIGHT: f32 = 539.0;
const BODY: f32 = 10.5;

pub(crate) struct Letter {
    page: Page,
    accent: u32,
    y: f32,
}

impl Letter {
    pub(crate) fn new(company: &str, address: &str, accent: u32) -> Letter {
        let mut page = Page::new(595.0, 842.0);
        page.rect([0.0, 0.0, 595.0, 10.0], accent);
        page.disc([LEFT + 17.0, 66.0], 17.0, accent);
        page.polygon(
            &[[64.0, 66.0], [73.0, 56.0], [82.0, 66.0], [73.0, 76.0]],
            WHITE,
        );
        page.text([LEFT + 44.0, 66.0], Font::Bold, 19.0, accent, company);
        page.text([LEFT + 44.0, 81.0], Font::Sans, 9.0, GREY, address);
        Letter {
            page,
            accent,
            y: 140.0,
        }
    }

    pub(crate) fn title(mut self, title: &str) -> Letter {
        self.page.text([LEFT, self.y], Font::Bold, 22.0, INK, title);
        self.down(32.0)
    }

    pub(crate) fn heading(mut self, heading: &str) -> Letter {
        self.page
            .text([LEFT, self.y], Font::Bold, 13.0, self.accent, heading);
        self.down(20.0)
    }

    pub(crate) fn facts(mut self, facts: &[(&str, &str)]) -> Letter {
        for (label, value) in facts {
            self.page
                .text([LEFT, self.y], Font::Sans, BODY, GREY, label);
            self.page
                .text([LEFT + 130.0, self.y], Font::Sans, BODY, INK, value);
            self.y += 17.0;
        }
        self.down(20.0)
    }

    /// Each line of `text` is wrapped on its own.
    pub(crate) fn text(mut self, text: &str) -> Letter {
        for paragraph in text.lines() {
            let mut line = String::new();
            for word in paragraph.split_inclusive(' ') {
                if Font::Sans.width(&format!("{line}{word}")) * BODY > RIGHT - LEFT {
                    self.line(&std::mem::take(&mut line));
                }
                line.push_str(word);
            }
            self.line(&line);
        }
        self.down(16.0)
    }

    /// The first row is the header. Cells are split at `|`; the last two columns align right.
    pub(crate) fn table(mut self, rows: &[&str]) -> Letter {
        self.page
            .rect([LEFT, self.y - 15.0, RIGHT - LEFT, 22.0], self.accent);
        for (index, row) in rows.iter().enumerate() {
            let (font, colour) = if index == 0 {
                (Font::Bold, WHITE)
            } else {
                (Font::Sans, INK)
            };
            let cells: Vec<&str> = row.split('|').collect();
            let (words, numbers) = cells.split_at(cells.len() - 2);
            for (cell, x) in words.iter().zip([LEFT + 8.0, LEFT + 90.0]) {
                self.page.text([x, self.y], font, BODY, colour, cell);
            }
            for (cell, edge) in numbers.iter().zip([RIGHT - 100.0, RIGHT - 8.0]) {
                self.page.text(
                    [edge - font.width(cell) * BODY, self.y],
                    font,
                    BODY,
                    colour,
                    cell,
                );
            }
            self.page
                .rect([LEFT, self.y + 7.0, RIGHT - LEFT, 0.5], 0xd5d9de);
            self.y += 22.0;
        }
        self.down(8.0)
    }

    /// The last row is the sum, in bold.
    pub(crate) fn totals(mut self, rows: &[(&str, &str)]) -> Letter {
        for (index, (label, amount)) in rows.iter().enumerate() {
            let (font, size) = if index + 1 == rows.len() {
                (Font::Bold, 12.5)
            } else {
                (Font::Sans, BODY)
            };
            self.page.text([330.0, self.y], font, size, INK, label);
            self.page.text(
                [RIGHT - 8.0 - font.width(amount) * size, self.y],
                font,
                size,
                INK,
                amount,
            );
            self.y += 19.0;
        }
        self.down(24.0)
    }

    pub(crate) fn barcode(mut self) -> Letter {
        self.page.barcode([LEFT, self.y, 200.0, 44.0]);
        self.down(70.0)
    }

    pub(crate) fn into_page(self) -> Page {
        self.page
    }

    pub(crate) fn pdf(self) -> Vec<u8> {
        page::pdf([self.page])
    }

    fn line(&mut self, line: &str) {
        self.page
            .text([LEFT, self.y], Font::Sans, BODY, INK, line.trim_end());
        self.y += 15.5;
    }

    fn down(mut self, points: f32) -> Letter {
        self.y += points;
        self
    }
}
