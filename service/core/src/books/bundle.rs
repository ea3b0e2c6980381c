//! One zip for an accountant: the papers under good names, and the table as CSV and as a workbook.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use dz_types::name::fold;
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use super::{Receipt, Tie, sheet};

/// Writes the bundle of `rows` to `file`, less copies and what the user left out. Gives the rows that it holds.
/// A paper that cannot be read is an error, since the books would be handed over with a gap.
pub fn bundle(rows: &[Receipt], file: &File) -> io::Result<Vec<Receipt>> {
    let rows = renamed(rows);
    let mut zip = ZipWriter::new(BufWriter::new(file));
    let workbook = sheet::workbook(&rows).map_err(io::Error::other)?;
    let now = jiff::ZonedDateTime::now();
    let [month, day, hour, minute] =
        [now.month(), now.day(), now.hour(), now.minute()].map(i8::unsigned_abs);
    let now = DateTime::from_date_and_time(now.year().unsigned_abs(), month, day, hour, minute, 0);
    let options = SimpleFileOptions::default().last_modified_time(now.unwrap_or_default());
    for (name, bytes) in [
        ("receipts.csv", sheet::csv(&rows)),
        ("receipts.xlsx", workbook),
    ] {
        zip.start_file(name, options)?;
        zip.write_all(&bytes)?;
    }
    for Receipt { file, source, .. } in &rows {
        let unreadable = |error: io::Error| {
            io::Error::new(
                error.kind(),
                format!("{} cannot be read: {error}", source.display()),
            )
        };
        let mut paper = File::open(source).map_err(unreadable)?;
        let is_large = paper.metadata()?.len() >= u32::MAX.into();
        // PDFs and photos are compressed already.
        zip.start_file(
            file.to_string_lossy(),
            options
                .compression_method(CompressionMethod::Stored)
                .large_file(is_large),
        )?;
        io::copy(&mut paper, &mut zip)?;
    }
    zip.finish()?.flush()?;
    Ok(rows)
}

fn renamed(rows: &[Receipt]) -> Vec<Receipt> {
    let mut rows: Vec<_> = rows
        .iter()
        .filter(|row| !matches!(row.tie, Tie::Copy | Tie::LeftOut))
        .cloned()
        .collect();
    let (mut taken, mut counts) = (HashSet::new(), HashMap::<_, usize>::new());
    for row in &mut rows {
        let (stem, extension) = row.good_name();
        let count = counts
            .entry(fold(format!("{stem}{extension}")))
            .or_default();
        row.file = loop {
            *count += 1;
            let number = if *count == 1 {
                String::new()
            } else {
                format!("-{count}")
            };
            let name = format!("papers/{stem}{number}{extension}");
            if taken.insert(fold(&name)) {
                break name.into();
            }
        };
    }
    let names: HashMap<_, _> = rows
        .iter()
        .map(|row| (row.id.clone(), row.file.clone()))
        .collect();
    for (id, path) in rows.iter_mut().filter_map(|row| row.partner.as_mut()) {
        // A paper of another period is named without the user's folders.
        *path = names
            .get(id)
            .cloned()
            .unwrap_or_else(|| PathBuf::from(path.file_name().unwrap_or_default()));
    }
    rows
}
