//! What reading a file yields.

use image::RgbImage;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// What a file's bytes are, whatever its extension says.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Format {
    /// A PDF, with or without a text layer.
    Pdf,
    /// A word processor's file: docx, odt, rtf.
    WordProcessor,
    /// A workbook: xlsx, xls, ods.
    Workbook,
    /// Slides: pptx, odp.
    Slides,
    /// Separated values.
    Csv,
    /// Plain text.
    Text,
    /// Markdown.
    Markdown,
    /// Text meant for programs: JSON, XML, settings, source code.
    Data,
    /// A saved web page.
    Html,
    /// A mail message.
    Mail,
    /// An iCalendar file.
    Calendar,
    /// A wallet pass.
    Pass,
    /// A picture; [`Metadata::mime`] says of which type.
    Picture,
    /// An archive; its text is its listing.
    Archive,
    /// An installer, package, disk image or executable.
    Program,
    /// Sound.
    Audio,
    /// Film.
    Video,
    /// No bytes at all.
    Empty,
    /// Anything else.
    #[default]
    Unknown,
}

impl Format {
    /// Its name, such as `WordProcessor`. Prompts and the journal hold it, so a renamed variant must keep it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a file says about itself, apart from its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Metadata {
    /// The media type found from the bytes, such as `image/jpeg`.
    pub mime: Option<String>,
    /// A title property, mail subject, event summary or pass description.
    pub title: Option<String>,
    /// The line set in the largest type on the first page, or the first heading or slide title.
    pub heading: Option<String>,
    /// A mail's sender, an event's organiser or a pass's issuer.
    pub sender: Option<String>,
    /// When a picture was taken, a mail was sent, an event starts or a pass applies.
    /// Never a file's creation time.
    pub date: Option<Date>,
    /// The make and model of the camera.
    pub camera: Option<String>,
    /// The program that made the file; for pictures also a comment such as `Screenshot`.
    pub software: Option<String>,
    /// A picture's upright size in pixels, or a PDF's first page in points.
    pub size: Option<(u32, u32)>,
    /// Pages, slides or sheets.
    pub pages: Option<u32>,
    /// A wallet pass's style, such as `boardingPass`.
    pub pass_style: Option<String>,
    /// Whether the picture has transparent pixels. Known once it is decoded.
    pub transparent: bool,
    /// The share of pixels equal to their right neighbour: high in screenshots and drawings, low
    /// in photos. Known once the picture is decoded.
    pub flatness: Option<f32>,
    /// The share of the print in its pictures that OCR could read. Set by whoever runs OCR.
    pub legibility: Option<f32>,
    /// The fields of an electronic invoice, embedded in a PDF or standing alone.
    pub invoice: Option<Invoice>,
}

/// What a Factur-X, ZUGFeRD, CII or UBL invoice states in its XML.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Invoice {
    /// The seller's number for it.
    pub number: Option<String>,
    /// The day of issue.
    pub issued: Option<Date>,
    /// The day by which it must be paid.
    pub due: Option<Date>,
    /// The total with tax, signed as stated and with at least two decimals, such as `1234.50`.
    pub total: Option<String>,
    /// An ISO 4217 code.
    pub currency: Option<String>,
    /// The seller's name.
    pub seller: Option<String>,
    /// Whether it gives money back.
    pub credit_note: bool,
}

/// How much of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Want {
    /// Text and metadata. No pixel is decoded and no page is rendered.
    Text,
    /// Also [`Content::pictures`], [`Metadata::transparent`] and [`Metadata::flatness`].
    Pictures,
    /// As `Pictures`, but of a PDF the first page alone, scan or not, and no text.
    Cover,
}

/// A picture file, or a rendered page: upright, and flattened on white.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// The page it shows, from 0.
    pub page: u32,
    /// Its pixels.
    pub pixels: RgbImage,
}

/// Everything that was read from one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Content {
    /// What the bytes are.
    pub format: Format,
    /// The text in NFC, a printed row to a line. A form feed ends each PDF page but the last.
    pub text: String,
    /// What the file says about itself.
    pub metadata: Metadata,
    /// Pages, from 0, that only a picture can tell: scans, pages with a junk text layer, and
    /// page 0 of a picture file.
    pub picture_pages: Vec<u32>,
    /// The first three and the last of `picture_pages`, when pictures were asked for.
    #[serde(skip)]
    pub pictures: Vec<Picture>,
    /// What could not be read, as sentences for the user.
    pub notes: Vec<String>,
}
