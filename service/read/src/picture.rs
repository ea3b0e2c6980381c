//! The pictures that a file can be asked for.

use image::RgbImage;
use serde::{Deserialize, Serialize};

/// One page of a file, or of a file inside it. The default is the file's own first page.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    /// The [numbers](crate::Member::number) of the members that lead to it, outermost first.
    pub members: Vec<u32>,
    /// The page, from 0.
    pub page: u32,
}

/// How finely a page is drawn, where the file leaves a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    /// Enough for OCR to read small print.
    Print,
    /// Enough for a preview.
    Screen,
}

/// A picture file, or a rendered page: upright, and flattened on white.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Its pixels.
    pub pixels: RgbImage,
    /// See [`Metadata::transparent`](crate::Metadata::transparent).
    pub transparent: bool,
    /// See [`Metadata::flatness`](crate::Metadata::flatness). A rendered page has none.
    pub flatness: Option<f32>,
}
