//! Workbooks: each sheet's name, then its rows. Text boxes and comments come last.

use std::io::Cursor;

use calamine::{Data, Ods, Reader, Xls, XlsError, Xlsb, Xlsx};

use super::{legacy, open_document, open_xml, properties};
use crate::encoding::decode_markup;
use crate::error::{Result, damaged};
use crate::formats::package::Package;
use crate::job::Job;
use crate::probe::Probe;
use crate::text::Lines;
use crate::xml::{self, Step};
use crate::{Content, Metadata, ReadError};

pub(crate) fn read_xlsx(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let package = Package::open(bytes, &job.budget)?;
    read_package(package, job, open_xml::beside_cells, |lines| {
        stream_sheets(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, lines)
    })
}

pub(crate) fn read_xlsb(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let package = Package::open(bytes, &job.budget)?;
    read_package(package, job, open_xml::beside_cells, |lines| {
        load_sheets(Xlsb::new(Cursor::new(bytes)).map_err(damaged)?, lines)
    })
}

pub(crate) fn read_ods(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let package = open_document::open(bytes, job)?;
    read_package(package, job, open_document::beside_cells, |lines| {
        load_sheets(Ods::new(Cursor::new(bytes)).map_err(damaged)?, lines)
    })
}

pub(crate) fn read_xls(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let mut lines = Lines::default();
    let sheets = match Xls::new(Cursor::new(bytes)) {
        Err(XlsError::Password) => return Err(ReadError::Locked),
        opened => load_sheets(opened.map_err(damaged)?, &mut lines)?,
    };
    lines.push_rows(&legacy::beside_cells(bytes).unwrap_or_default());
    Ok(finish(lines, sheets, Metadata::default()))
}

/// Excel 2003's XML, which banks still export under the ending `.xls`.
pub(crate) fn is_xml(probe: &Probe) -> bool {
    let (root, attributes) = probe.root();
    root.ends_with("workbook")
        && attributes.contains("urn:schemas-microsoft-com:office:spreadsheet")
}

pub(crate) fn read_xml(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let (mut lines, mut sheets, mut is_in_cell) = (Lines::default(), 0, false);
    xml::walk(&decode_markup(bytes), |step| match step {
        Step::Open("Worksheet", _) => sheets += 1,
        Step::Open("Cell", _) => is_in_cell = true,
        Step::Text(text) if is_in_cell => lines.push(text.trim_end_matches("T00:00:00.000")),
        Step::Close("Cell") => {
            is_in_cell = false;
            lines.end_cell();
        }
        Step::Close("Row") => lines.break_row(),
        _ => {}
    })?;
    Ok(finish(lines, sheets, Metadata::default()))
}

fn read_package(
    mut package: Package,
    job: &mut Job,
    beside_cells: fn(&mut Package, &mut Job) -> Result<String>,
    read_sheets: impl FnOnce(&mut Lines) -> Result<usize>,
) -> Result<Content> {
    package.spend_unpacked_size()?;
    let mut lines = Lines::default();
    let sheets = read_sheets(&mut lines)?;
    let beside = beside_cells(&mut package, job);
    lines.push_rows(beside.as_deref().unwrap_or_default());
    let mut content = finish(lines, sheets, properties(&mut package));
    let note = |error| format!("Its comments and text boxes were not read, as {error}.");
    content.notes.extend(beside.err().map(note));
    Ok(content)
}

fn finish(lines: Lines, sheets: usize, mut metadata: Metadata) -> Content {
    metadata.pages = Some(sheets as u32);
    Content {
        text: lines.finish(),
        metadata,
        ..Content::default()
    }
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
