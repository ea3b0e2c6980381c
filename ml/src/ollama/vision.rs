//! Pictures as Ollama takes them, and a test of whether a model really sees them.
//!
//! Some builds list `vision`, hand the model a blank picture, and return what it invents.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fast_image_resize::FilterType;
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::Error;
use crate::resize::resize;

/// Gemma scales every picture to about 645,000 pixels, so more would only cost time.
const LONGEST_SIDE: u32 = 1100;
const JPEG_QUALITY: u8 = 90;

pub(super) const PROBE_INSTRUCTIONS: &str = "You name the colours in pictures. \
    Reply with JSON only: {\"circle\": COLOUR, \"background\": COLOUR}";
pub(super) const PROBE_QUESTION: &str =
    "What colour is the circle, and what colour is the background?";
/// Not the colours that a model would guess.
const SHOWN: [&str; 2] = ["green", "yellow"];
const COLOURS: [&str; 8] = [
    "black", "blue", "gray", "green", "purple", "red", "white", "yellow",
];

/// The picture as a JPEG of a useful size, in base64.
pub(super) fn encode(picture: &RgbImage) -> Result<String, Error> {
    let (width, height) = picture.dimensions();
    if width == 0 || height == 0 {
        return Err(Error::BadPicture {
            reason: "it has no pixels".into(),
        });
    }
    let scale = f64::from(LONGEST_SIDE) / f64::from(width.max(height));
    let scaled = (scale < 1.0).then(|| {
        let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        resize(picture, side(width), side(height), FilterType::Bilinear)
    });
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
        .encode_image(scaled.as_ref().unwrap_or(picture))
        .map_err(|error| Error::BadPicture {
            reason: error.to_string(),
        })?;
    Ok(STANDARD.encode(jpeg))
}

/// A green circle on yellow.
pub(super) fn probe_picture() -> RgbImage {
    const SIDE: u32 = 384;
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let from_centre = x.abs_diff(SIDE / 2).pow(2) + y.abs_diff(SIDE / 2).pow(2);
        if from_centre < (SIDE / 3).pow(2) {
            Rgb([0, 150, 40])
        } else {
            Rgb([255, 235, 0])
        }
    })
}

pub(super) fn probe_schema() -> Value {
    let colour = json!({"type": "string", "enum": COLOURS});
    json!({
        "type": "object",
        "properties": {"circle": colour, "background": colour},
        "required": ["circle", "background"],
    })
}

/// Reads words rather than JSON, because a server that ignores schemas can still see.
pub(super) fn passes_probe(answer: &str) -> bool {
    let answer = answer.to_lowercase();
    let words: Vec<&str> = answer.split(|c: char| !c.is_alphabetic()).collect();
    COLOURS
        .iter()
        .all(|colour| words.contains(colour) == SHOWN.contains(colour))
}
