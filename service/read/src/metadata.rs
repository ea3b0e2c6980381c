//! What a file says about itself.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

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
    /// A mail's sender, an event's organiser, a pass's issuer or a statement's bank.
    pub sender: Option<String>,
    /// When a picture or a film was taken, a mail was sent, an event starts, a pass applies or a statement ends.
    /// Never a file's creation time.
    pub date: Option<Date>,
    /// The same where the file gives only UTC. The reader turns it into the user's `date`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) moment: Option<Timestamp>,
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
    /// The share of the print on its first pages that OCR could read. Set by whoever runs OCR.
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
    /// The tax within the total, spelt the same way.
    pub tax: Option<String>,
    /// What is still to be paid, spelt the same way.
    pub payable: Option<String>,
    /// An ISO 4217 code.
    pub currency: Option<String>,
    /// The seller's name.
    pub seller: Option<String>,
    /// Whether it gives money back.
    pub credit_note: bool,
}
