//! What a file's format, name and picture metadata say about its kind.

use dz_read::Format;

use super::tally::Tally;
use crate::reading::Reading;
use dz_types::Kind::{
    self, Booking, Calendar, Document, Image, Installer, Invoice, Manual, Note, Other, Photo,
    Presentation, Receipt, Screenshot, Spreadsheet, Statement, Temp,
};

/// More than all other signals together can give.
const DECISIVE: f32 = 40.0;

/// Common displays in pixels, long side first.
const SCREENS: [(u32, u32); 36] = [
    (1136, 640),
    (1280, 720),
    (1280, 800),
    (1334, 750),
    (1366, 768),
    (1440, 900),
    (1536, 864),
    (1600, 720),
    (1600, 900),
    (1680, 1050),
    (1792, 828),
    (1920, 1080),
    (1920, 1200),
    (2160, 1080),
    (2208, 1242),
    (2280, 1080),
    (2340, 1080),
    (2360, 1640),
    (2388, 1668),
    (2400, 1080),
    (2436, 1125),
    (2532, 1170),
    (2556, 1179),
    (2560, 1440),
    (2560, 1600),
    (2622, 1206),
    (2688, 1242),
    (2778, 1284),
    (2796, 1290),
    (2868, 1320),
    (2880, 1800),
    (3024, 1964),
    (3120, 1440),
    (3440, 1440),
    (3456, 2234),
    (3840, 2160),
];

/// The kind that leaves no room for another.
fn decided(reading: &Reading) -> Option<(Kind, &'static str)> {
    let named = reading.name.usual_kind;
    Some(match reading.subject.content.format {
        _ if named == Some(Temp) => (Temp, "it is named as a partial or leftover file"),
        _ if reading.metadata.invoice.is_some() => (Invoice, "it holds an e-invoice"),
        Format::Empty => (Temp, "it is empty"),
        Format::Program => (Installer, "it is a program or package"),
        Format::Archive | Format::Unknown if named == Some(Installer) => {
            (Installer, "it is named as a program or package")
        }
        Format::Archive => (Other, "it is an archive"),
        Format::Audio | Format::Video => (Other, "it is sound or film"),
        Format::Statement => (Statement, "it is a bank's export"),
        Format::Calendar => (Calendar, "it is a calendar file"),
        Format::Slides => (Presentation, "it is a slide deck"),
        _ => return None,
    })
}

/// Whether the format is ground enough for `kind`, with nothing read.
pub(super) fn settles(reading: &Reading, kind: Kind) -> bool {
    let is_picture = reading.subject.content.format == Format::Picture;
    decided(reading).is_some_and(|(decided, _)| decided == kind)
        || (kind == Image && is_drawing(reading))
        || (is_picture && kind == Photo && reading.metadata.camera.is_some())
        || (is_picture
            && kind == Screenshot
            && (reading.name.says(Screenshot) || marked_as_screenshot(reading)))
}

pub(super) fn weigh(reading: &Reading, tally: &mut Tally) {
    if let Some((kind, detail)) = decided(reading) {
        return tally.add(kind, DECISIVE, detail);
    }
    let format = reading.subject.content.format;
    let is_travel_pass = matches!(
        reading.metadata.pass_style.as_deref(),
        Some("boardingPass" | "eventTicket")
    );
    match format {
        Format::Pdf => tally.add(Document, 2.0, "it is a PDF"),
        Format::Printout => tally.add(Document, 2.0, "it is a printout"),
        Format::Book => tally.add_each(&[(Document, 8.0), (Manual, 5.0)], "it is a book"),
        Format::WordProcessor => tally.add_each(
            &[(Document, 2.8), (Note, 0.5)],
            "it is from a word processor",
        ),
        Format::Html => tally.add(Document, 2.5, "it is a web page"),
        Format::Workbook | Format::Csv => tally.add(Spreadsheet, 6.5, "it is a table"),
        Format::Text if reading.name.usual_kind == Some(Other) => {
            tally.add(Other, 6.0, "it is named as code, settings or a log")
        }
        Format::Text => tally.add_each(&[(Note, 2.5), (Document, 1.0)], "it is plain text"),
        Format::Markdown => tally.add_each(&[(Note, 4.5), (Document, 1.0)], "it is Markdown"),
        Format::Mail => tally.add_each(&[(Note, 3.0), (Document, 1.0)], "it is a mail message"),
        Format::Data => tally.add(Other, 9.0, "it is text meant for programs"),
        Format::Pass if is_travel_pass => tally.add(Booking, 10.0, "it is a wallet ticket"),
        Format::Pass => tally.add_each(&[(Other, 4.0), (Booking, 2.0)], "it is a wallet pass"),
        Format::Picture if is_drawing(reading) => tally.add(Image, 7.0, "it is a vector drawing"),
        Format::Picture => weigh_picture(reading, tally),
        _ => match reading.name.usual_kind {
            Some(kind @ (Spreadsheet | Presentation | Calendar | Booking | Other)) => {
                tally.add(kind, 6.0, "its extension")
            }
            Some(kind) => tally.add(kind, 1.5, "its extension"),
            None if reading.has_text() => tally.add(Document, 1.5, "it holds text"),
            None => tally.add(Other, 1.5, "its format is unknown"),
        },
    }
    if format != Format::Picture
        && reading.has_text()
        && !matches!(reading.name.usual_kind, Some(Photo | Image))
    {
        tally.add_each(
            &[
                (Photo, -4.0),
                (Screenshot, -4.0),
                (Image, -3.0),
                (Installer, -4.0),
                (Temp, -4.0),
            ],
            "it is a file of text",
        );
    }
    if format == Format::Pdf
        && let Some((width, height)) = reading.metadata.size
    {
        if height / 2 > width {
            tally.add(Receipt, 2.0, "its page is as narrow as a till roll");
        } else if width / 13 > height / 10
            && reading
                .metadata
                .pages
                .is_some_and(|pages| pages > 2 && reading.words < 90 * pages as usize)
        {
            tally.add(Presentation, 5.0, "it has wide pages with few words");
        }
    }
    for kind in Kind::ALL
        .into_iter()
        .filter(|&kind| reading.name.says(kind))
    {
        let weight = match kind {
            Screenshot if !reading.has_text() || format == Format::Picture => 5.0,
            _ if reading.has_text() => 1.2,
            _ => 3.0,
        };
        tally.add(kind, weight, "its name says so");
    }
}

fn marked_as_screenshot(reading: &Reading) -> bool {
    reading
        .metadata
        .software
        .as_deref()
        .is_some_and(|software| software.to_lowercase().contains("screenshot"))
}

fn weigh_picture(reading: &Reading, tally: &mut Tally) {
    let metadata = reading.metadata;
    let is_png = metadata
        .mime
        .as_deref()
        .map_or(reading.name.usual_kind == Some(Image), |mime| {
            mime.ends_with("png") || mime.ends_with("gif")
        });
    if is_png {
        tally.add_each(
            &[(Image, 1.8), (Screenshot, 1.6)],
            "it is in a format for graphics",
        );
    } else {
        tally.add(Photo, 1.5, "it is in a format for photos");
    }
    if let Some(camera) = &metadata.camera {
        tally.add_each(
            &[(Photo, 2.0), (Screenshot, -3.0), (Image, -2.0)],
            &format!("it was taken with a {camera}"),
        );
    }
    if marked_as_screenshot(reading) {
        tally.add(Screenshot, 5.0, "its metadata says so");
    }
    if let Some((width, height)) = metadata.size {
        let (long, short) = (width.max(height), width.min(height));
        if SCREENS.contains(&(long, short)) && metadata.camera.is_none() {
            tally.add(
                Screenshot,
                if is_png { 2.5 } else { 1.0 },
                "it is the size of a screen",
            );
        } else if (1.28..1.43).contains(&(height as f32 / width as f32)) && reading.words > 25 {
            tally.add(Screenshot, -1.5, "it has the shape of a sheet of paper");
        } else if long <= 256 || (long == short && is_png) {
            tally.add(Image, 1.5, "it is the size of an icon");
        } else if height / 3 > width / 2 && !is_png {
            tally.add(Receipt, 1.0, "it is tall and narrow");
        }
    }
    if metadata.transparent {
        tally.add_each(&[(Image, 1.5), (Photo, -2.0)], "it is partly transparent");
    }
    match metadata.flatness {
        Some(0.6..) => tally.add(Photo, -2.0, "it is mostly flat colour"),
        Some(..0.3) => tally.add_each(
            &[(Photo, 1.0), (Screenshot, -1.5)],
            "it has a photo's grain",
        ),
        _ => {}
    }
    if reading.words > 25 {
        tally.add_each(
            &[(Photo, -2.5), (Image, -1.0), (Document, 1.0)],
            "it is full of text",
        );
    }
}

fn is_drawing(reading: &Reading) -> bool {
    reading.metadata.mime.as_deref() == Some("image/svg+xml")
}
