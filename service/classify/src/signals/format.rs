//! What a file's format, name and picture metadata say about its kind.

use std::sync::LazyLock;

use dz_read::Format;
use regex::Regex;

use super::observations::Observations;
use crate::reading::Reading;
use crate::scorer::Features;
use crate::text::pattern::pattern;
use dz_types::Kind::{
    self, Calendar, Image, Installer, Invoice, Other, Photo, Presentation, Screenshot, Statement,
    Temp,
};

/// A line that only a program has.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:import [\w.{*]|from [\w.]+ import |#include|(?:async |pub |export )*(?:def|fn|func|function|class) \w+ ?[(<{:]|(?:const|let|var) \w+ ?[=:])|\w\(.*\) ?[;{]$|^[\w.]+ = \S",
    )
});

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
pub(super) fn decided(reading: &Reading) -> Option<(Kind, &'static str)> {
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
        Format::Data => (Other, "it is text meant for programs"),
        Format::Text if is_source_code(reading) => (Other, "it reads like source code"),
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

/// Whether plain text is a program, whatever sample of a receipt it quotes.
fn is_source_code(reading: &Reading) -> bool {
    let rows = &reading.rows[..reading.rows.len().min(200)];
    let statements = rows
        .iter()
        .filter(|row| STATEMENT.is_match(&row.text))
        .count();
    statements >= 4 && statements * 4 >= rows.len() && rows.iter().any(|row| row.text.contains('('))
}

pub(super) fn observe(reading: &Reading, seen: &mut Observations) {
    let (format, metadata, named) = (
        reading.subject.content.format,
        reading.metadata,
        reading.name.usual_kind,
    );
    let is_travel_pass = matches!(
        metadata.pass_style.as_deref(),
        Some("boardingPass" | "eventTicket")
    );
    let description = match format {
        Format::Pdf | Format::Printout => "it is a PDF or a printout",
        Format::Book => "it is a book",
        Format::WordProcessor => "it is from a word processor",
        Format::Html => "it is a web page",
        Format::Workbook | Format::Csv => "it is a table",
        Format::Text if named == Some(Other) => "it is named as code, settings or a log",
        Format::Text => "it is plain text",
        Format::Markdown => "it is Markdown",
        Format::Mail => "it is a mail message",
        Format::Pass if is_travel_pass => "it is a wallet ticket",
        Format::Pass => "it is a wallet pass",
        Format::Picture if is_drawing(reading) => "it is a vector drawing",
        Format::Picture if is_graphics(reading) => "it is in a format for graphics",
        Format::Picture => "it is in a format for photos",
        _ if named.is_some() => "only its extension tells its format",
        _ if reading.has_text() => "it holds text",
        _ => "its format is unknown",
    };
    seen.general.note(description);
    if let Some(kind) = named.filter(|_| format == Format::Unknown) {
        seen.of(kind).note("its extension says so");
    }
    if format == Format::Picture && !is_drawing(reading) {
        observe_picture(reading, &mut seen.general);
    }
    let (width, height) = metadata
        .size
        .filter(|_| format == Format::Pdf)
        .unwrap_or_default();
    let is_sparse = metadata
        .pages
        .is_some_and(|pages| pages > 2 && reading.words < 90 * pages as usize);
    seen.general.note_each([
        (
            format != Format::Picture
                && reading.has_text()
                && !matches!(named, Some(Photo | Image)),
            "it is a file of text",
        ),
        (height / 2 > width, "its page is as narrow as a till roll"),
        (
            width / 13 > height / 10 && is_sparse,
            "it has wide pages with few words",
        ),
    ]);
    for kind in Kind::ALL
        .into_iter()
        .filter(|&kind| reading.name.says(kind))
    {
        let is_alone = !reading.has_text() || kind == Screenshot && format == Format::Picture;
        seen.of(kind).note(if is_alone {
            "its name says so, and no text says otherwise"
        } else {
            "its name says so"
        });
    }
}

fn marked_as_screenshot(reading: &Reading) -> bool {
    reading
        .metadata
        .software
        .as_deref()
        .is_some_and(|software| software.to_lowercase().contains("screenshot"))
}

fn is_graphics(reading: &Reading) -> bool {
    let mime = reading.metadata.mime.as_deref();
    mime.map_or(reading.name.usual_kind == Some(Image), |mime| {
        mime.ends_with("png") || mime.ends_with("gif")
    })
}

fn observe_picture(reading: &Reading, features: &mut Features) {
    let metadata = reading.metadata;
    if let Some(camera) = &metadata.camera {
        features.quote(
            "a camera took it",
            1.0,
            format!("it was taken with a {camera}"),
        );
    }
    features.note_each([
        (
            marked_as_screenshot(reading),
            "its metadata calls it a screenshot",
        ),
        (metadata.transparent, "it is partly transparent"),
        (
            metadata.flatness.is_some_and(|flatness| flatness >= 0.6),
            "it is mostly flat colour",
        ),
        (
            metadata.flatness.is_some_and(|flatness| flatness < 0.3),
            "it has a photo's grain",
        ),
        (reading.words > 25, "it is full of text"),
    ]);
    let Some((width, height)) = metadata.size else {
        return;
    };
    let (long, short) = (width.max(height), width.min(height));
    if SCREENS.contains(&(long, short)) && metadata.camera.is_none() {
        features.measure(
            "it is the size of a screen",
            if is_graphics(reading) { 1.0 } else { 0.4 },
        );
    } else if (1.28..1.43).contains(&(height as f32 / width as f32)) && reading.words > 25 {
        features.note("it has the shape of a sheet of paper");
    } else if long <= 256 || (long == short && is_graphics(reading)) {
        features.note("it is the size of an icon");
    } else if height / 3 > width / 2 && !is_graphics(reading) {
        features.note("it is tall and narrow");
    }
}

fn is_drawing(reading: &Reading) -> bool {
    reading.metadata.mime.as_deref() == Some("image/svg+xml")
}
