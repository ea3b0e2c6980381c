//! The books as a table: CSV, or a workbook.

use dz_types::{Cause, Money, Result};
use jiff::civil::Date;
use rust_xlsxwriter::{ExcelDateTime, Format, Url, Workbook, Worksheet, XlsxError};

use super::{Grouping, Receipt, Sum};

const COLUMNS: [&str; 12] = [
    "date",
    "vendor",
    "kind",
    "total",
    "currency",
    "document_number",
    "file",
    "status",
    "tax",
    "due_date",
    "paid",
    "counted",
];
/// The columns that every release has written.
const FIRST_COLUMNS: usize = 8;
/// A sheet of Excel's holds no more.
const MOST_LINKS: u32 = 65_530;

enum Cell<'a> {
    Text(String),
    Day(Option<Date>),
    Amount(Option<&'a Money>),
    Link(String),
}

/// Whether `text` is that of such a table, which is no purchase itself.
pub(super) fn is_our_own(text: &str) -> bool {
    let start: Vec<_> = text.split_whitespace().take(2 * FIRST_COLUMNS).collect();
    start
        .windows(FIRST_COLUMNS)
        .any(|words| *words == COLUMNS[..FIRST_COLUMNS])
}

fn cells(row: &Receipt) -> [Cell<'_>; COLUMNS.len()] {
    let text = |text: Option<&str>| Cell::Text(text.unwrap_or_default().into());
    [
        Cell::Day(row.date),
        text(row.vendor.as_deref()),
        text(Some(row.kind.as_str())),
        Cell::Amount(row.total.as_ref()),
        text(row.total.as_ref().and_then(Money::currency)),
        text(row.document_number.as_deref()),
        Cell::Link(row.file.to_string_lossy().into()),
        Cell::Text(row.status()),
        Cell::Amount(row.tax.as_ref()),
        Cell::Day(row.due_date),
        text(row.paid.map(|paid| if paid { "yes" } else { "no" })),
        Cell::Amount(row.counted()),
    ]
}

/// `rows` as CSV. No cell can be taken for a formula.
pub fn csv(rows: &[Receipt]) -> Vec<u8> {
    let written = |cell| match cell {
        Cell::Text(text) | Cell::Link(text) => inert(&text),
        Cell::Day(day) => day.map(|day| day.to_string()).unwrap_or_default(),
        Cell::Amount(amount) => amount.map(Money::to_string).unwrap_or_default(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = rows.iter().map(|row| cells(row).map(written));
    let written = [COLUMNS.map(String::from)]
        .into_iter()
        .chain(rows)
        .try_for_each(|row| writer.write_record(row));
    written
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("memory takes every row")
}

/// `text` with an apostrophe wherever a spreadsheet could start a formula. Some split at `;` too.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = text
        .split(';')
        .map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" }));
    parts.collect::<Vec<_>>().join(";")
}

/// `rows` and their sums as a workbook. Each file is a link, relative to where the workbook lies.
pub(super) fn workbook(rows: &[Receipt]) -> Result<Vec<u8>> {
    let mut book = Workbook::new();
    let mut fill = || {
        write_sheet(
            book.add_worksheet().set_name("Receipts")?,
            &COLUMNS,
            rows.iter().map(cells),
        )?;
        for (name, key, grouping) in [
            ("By month", "month", Grouping::Month),
            ("By vendor", "vendor", Grouping::Vendor),
        ] {
            let sums = Sum::all(rows, Some(grouping));
            let cells = sums.iter().map(|sum| {
                [
                    Cell::Text(sum.key.clone().unwrap_or_default()),
                    Cell::Text(sum.currency().into()),
                    Cell::Amount(Some(&sum.total)),
                ]
            });
            write_sheet(
                book.add_worksheet().set_name(name)?,
                &[key, "currency", "sum"],
                cells,
            )?;
        }
        book.save_to_buffer()
    };
    fill().map_err(|error| Cause::Refused.error(format!("the workbook cannot be made: {error}")))
}

fn write_sheet<'a, const N: usize>(
    sheet: &mut Worksheet,
    columns: &[&str; N],
    rows: impl Iterator<Item = [Cell<'a>; N]>,
) -> Result<(), XlsxError> {
    sheet.write_row_with_format(0, 0, *columns, &Format::new().set_bold())?;
    let mut last = 0;
    for (cells, row) in rows.zip(1..) {
        last = row;
        for (cell, column) in cells.into_iter().zip(0..) {
            match cell {
                Cell::Link(path) if row <= MOST_LINKS => sheet.write_url(
                    row,
                    column,
                    Url::new(format!("file:///{path}")).set_text(path),
                )?,
                Cell::Text(text) | Cell::Link(text) => sheet.write_string(row, column, text)?,
                Cell::Day(Some(day)) => match ExcelDateTime::parse_from_str(&day.to_string()) {
                    Ok(date) => sheet.write_datetime_with_format(
                        row,
                        column,
                        date,
                        &Format::new().set_num_format("yyyy-mm-dd"),
                    )?,
                    Err(_) => sheet.write_string(row, column, day.to_string())?,
                },
                Cell::Amount(Some(money)) => {
                    let format =
                        Format::new().set_num_format(format!("#,##{:.*}", money.decimals(), 0.0));
                    sheet.write_number_with_format(
                        row,
                        column,
                        money.amount() as f64 / 10_000.0,
                        &format,
                    )?
                }
                Cell::Day(None) | Cell::Amount(None) => continue,
            };
        }
    }
    sheet
        .set_freeze_panes(1, 0)?
        .autofilter(0, 0, last, N as u16 - 1)?
        .autofit();
    Ok(())
}
