//! Sets a paper's rows on a page, and now and then reads them back as badly as OCR may.
//!
//! A cell may start with marks: `^` for each step of larger type, `_` for small print, `~` to centre it,
//! and `>` to set it in the right half.

use dz_read::{Cell, Content, Format};
use fastrand::Rng;

pub(super) const BREAK: &str = "//\u{c}//";
const MARKS: [char; 5] = ['^', '_', '~', '>', ' '];
const SLIPS: [(char, char); 12] = [
    ('l', 'I'),
    ('i', 'l'),
    ('O', '0'),
    ('0', 'O'),
    ('e', 'c'),
    ('a', 'o'),
    ('T', 'I'),
    ('A', 'R'),
    ('8', '3'),
    ('6', '5'),
    ('.', ' '),
    ('L', 'I'),
];

pub(super) fn side_by_side(left: &str, right: &str) -> String {
    let rows = |block: &str| {
        block
            .split("//")
            .map(str::trim)
            .filter(|row| !row.is_empty())
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let (left, right) = (rows(left), rows(right));
    let row = |at: usize| {
        let right = right
            .get(at)
            .map(|row| format!(">{}", row.replace('|', "|>")));
        format!(
            "{} | {} //",
            left.get(at).map_or("", String::as_str),
            right.unwrap_or_default()
        )
    };
    (0..left.len().max(right.len())).map(row).collect()
}

/// `text` without its marks and breaks.
pub(super) fn plain(text: &str) -> String {
    text.split("//")
        .map(|row| row.trim_start_matches(MARKS).trim_end())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Gives `content` its text, and its layout if its format has one.
pub(super) fn print(rows: &str, content: &mut Content, rng: &mut Rng) {
    let is_roll = content.format == Format::Picture;
    let has_layout = matches!(content.format, Format::Pdf | Format::Picture) && rng.u8(..5) > 0;
    let is_scan = is_roll || content.format == Format::Pdf && rng.u8(..4) == 0;
    let slip_rate = if is_scan {
        [0, 2, 4, 10][rng.usize(..4)]
    } else {
        0
    };
    let size = if is_roll {
        rng.u32(330..480)
    } else {
        rng.u32(140..190)
    };
    let mut pages = Vec::new();
    for (page, rows) in (0..).zip(rows.split(BREAK)) {
        let (mut lines, mut places, mut top) = (Vec::new(), Vec::new(), rng.u32(300..1200));
        for row in rows.split("//") {
            let cells: Vec<_> = row
                .split('|')
                .filter(|cell| !cell.trim_matches(MARKS).is_empty())
                .collect();
            let (mut texts, mut edge) = (Vec::new(), 0);
            for (column, cell) in cells.iter().enumerate() {
                let text = cell.trim_start_matches(MARKS);
                let marks = &cell[..cell.len() - text.len()];
                let scale = 1.4_f32.powi(marks.matches('^').count() as i32)
                    * if marks.contains('_') { 0.75 } else { 1.0 };
                let size =
                    (size as f32 * scale * if is_scan { 0.85 + 0.3 * rng.f32() } else { 1.0 })
                        as u32;
                let width = (text.trim().chars().count() as u32 * size / 2).min(8_600);
                let left = match column {
                    _ if marks.contains('~') => 5_000 - width / 2,
                    _ if marks.contains('>') => {
                        if edge < 5_700 {
                            5_800
                        } else {
                            7_600
                        }
                    }
                    0 => 700,
                    _ if text.trim_end().ends_with(|c: char| !c.is_alphabetic()) && is_roll
                        || cells.len() > 2 =>
                    {
                        700 + 8_600 * (column as u32 + 1) / cells.len() as u32
                            - width.min(8_600 / cells.len() as u32)
                    }
                    _ => 2_600,
                };
                let left = left.max(edge + size);
                edge = left + width;
                let slips = rng.u8(..100) < slip_rate;
                let doubt = if slips {
                    rng.u32(10..70)
                } else if is_scan {
                    rng.u32(..8).pow(2) / 2
                } else {
                    0
                };
                let text = text
                    .split_whitespace()
                    .map(|word| word.trim_start_matches(MARKS))
                    .collect::<Vec<_>>()
                    .join(" ")
                    .replace('№', "#");
                texts.push(if slips { misread(&text, rng) } else { text });
                places.push(Cell::from([
                    lines.len() as u32,
                    left,
                    edge,
                    top,
                    size,
                    doubt,
                ]));
            }
            top += size * if texts.is_empty() { 0 } else { 3 } / 2;
            lines.extend((!texts.is_empty()).then(|| texts.join("  ")));
        }
        if has_layout {
            content.layout.insert(page, places);
        }
        pages.push(lines.join("\n"));
    }
    content.text = pages.join("\u{c}");
    if is_scan {
        content.picture_pages = (0..pages.len() as u32).collect();
        content.metadata.legibility = Some(1.0);
    }
    if is_roll {
        content.metadata.size = Some((900, rng.u32(1_100..2_600)));
    }
}

fn misread(text: &str, rng: &mut Rng) -> String {
    let possible: Vec<_> = SLIPS
        .iter()
        .filter(|(printed, _)| text.contains(*printed))
        .collect();
    rng.choice(possible).map_or(text.into(), |(printed, read)| {
        text.replacen(*printed, &read.to_string(), 1)
    })
}
