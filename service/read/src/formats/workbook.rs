//! Workbooks: each sheet's name, then its rows.

use std::io::Cursor;

use calamine::{Data, Ods, Reader, Xls, XlsError, Xlsb, Xlsx};

use super::office;
use super::package::Package;
use crate::error::{Result, damaged};
use crate::sniff::mime;
use crate::text::Lines;
use crate::{Content, Metadata, ReadError};

pub(super) fn read(bytes: &[u8], media_type: &str) -> Result<Content> {
    let mut metadata = Metadata::default();
    if media_type != mime::XLS {
        let mut package = Package::open(bytes)?;
        package.check_unpacked_size()?;
        office::check_unlocked(&mut package)?;
        metadata = office::properties(&mut package);
    }
    let source = Cursor::new(bytes);
    let mut lines = Lines::default();
    let sheets = match media_type {
        mime::XLSX => stream_sheets(Xlsx::new(source).map_err(damaged)?, &mut lines),
        mime::XLSB => load_sheets(Xlsb::new(source).map_err(damaged)?, &mut lines),
        mime::ODS => load_sheets(Ods::new(source).map_err(damaged)?, &mut lines),
        _ => match Xls::new(source) {
            Err(XlsError::Password) => Err(ReadError::Locked),
            opened => load_sheets(opened.map_err(damaged)?, &mut lines),
        },
    }?;
    metadata.pages = Some(sheets as u32);
    Ok(Content {
        text: lines.finish(),
        metadata,
        ..Content::default()
    })
}

/// Goes cell by cell, because one stray cell in a far corner makes a loaded sheet huge.
fn stream_sheets(mut workbook: Xlsx<Cursor<&[u8]>>, lines: &mut Lines) -> Result<usize> {
    let names = workbook.sheet_names();
    for name in &names {
        lines.break_row();
        lines.push(name);
        let mut cells = match workbook.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            opened => opened.map_err(damaged)?,
        };
        let mut last_row = None;
        while !lines.is_full()
            && let Some(cell) = cells.next_cell().map_err(damaged)?
        {
            let (row, _) = cell.get_position();
            if last_row.replace(row) != Some(row) {
                lines.break_row();
            }
            push_cell(lines, &cell.get_value().clone().into());
        }
    }
    Ok(names.len())
}

fn load_sheets<'a>(
    mut workbook: impl Reader<Cursor<&'a [u8]>>,
    lines: &mut Lines,
) -> Result<usize> {
    let names = workbook.sheet_names();
    for name in &names {
        lines.break_row();
        lines.push(name);
        // A chart or macro sheet has no cells.
        for row in workbook.worksheet_range(name).unwrap_or_default().rows() {
            lines.break_row();
            row.iter().for_each(|cell| push_cell(lines, cell));
        }
    }
    Ok(names.len())
}

fn push_cell(lines: &mut Lines, cell: &Data) {
    lines.push(&match cell {
        Data::Empty | Data::Error(_) => return,
        // Fifteen digits, as spreadsheets show them, hide the noise of binary sums.
        Data::Float(number) => format!("{number:.14e}")
            .parse()
            .unwrap_or(*number)
            .to_string(),
        Data::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
            let minutes = (moment.as_f64() * 24.0 * 60.0).round() as i64;
            format!("{:02}:{:02}", minutes / 60, (minutes % 60).abs())
        }
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
            }
        },
        other => other.to_string(),
    });
    lines.end_cell();
}
