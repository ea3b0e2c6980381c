//! QR codes, and the Aztec and PDF417 codes of boarding passes.

use std::{collections::HashSet, panic::catch_unwind};

use image::{RgbImage, imageops::grayscale};
use rxing::{BarcodeFormat, DecodeHints, helpers::detect_multiple_in_luma_with_hints};

/// The texts of the codes in `picture`. One that trips the decoder gives none.
pub fn codes_in(picture: &RgbImage, is_boarding_pass: bool) -> Vec<String> {
    let formats: &[_] = match is_boarding_pass {
        true => &[
            BarcodeFormat::QR_CODE,
            BarcodeFormat::AZTEC,
            BarcodeFormat::PDF_417,
        ],
        false => &[BarcodeFormat::QR_CODE],
    };
    let decode = || {
        let mut hints = DecodeHints {
            PossibleFormats: Some(HashSet::from_iter(formats.iter().copied())),
            ..DecodeHints::default()
        };
        let (width, height) = picture.dimensions();
        detect_multiple_in_luma_with_hints(grayscale(picture).into_raw(), width, height, &mut hints)
            .ok()
    };
    let codes = catch_unwind(decode).ok().flatten().unwrap_or_default();
    codes.iter().map(|code| code.getText().into()).collect()
}

#[cfg(test)]
mod tests {
    use rxing::{MultiFormatWriter, Writer};

    use super::*;

    fn page_with(text: &str, format: BarcodeFormat) -> RgbImage {
        let code = MultiFormatWriter.encode(text, &format, 240, 240).unwrap();
        RgbImage::from_fn(900, 1200, |x, y| {
            let (x, y) = (x.wrapping_sub(520), y.wrapping_sub(800));
            let is_dark = x < code.width() && y < code.height() && code.get(x, y);
            image::Rgb([if is_dark { 20 } else { 240 }; 3])
        })
    }

    #[test]
    fn a_code_is_found_in_a_page_s_corner() {
        let text = "BCD\n002\n1\nSCT\n\nFern Tools\nDE00\nEUR12.50";
        let page = page_with(text, BarcodeFormat::QR_CODE);
        assert_eq!(codes_in(&page, false), [text]);
    }

    #[test]
    fn a_boarding_code_is_sought_only_on_a_pass() {
        let text = "M1HOLDER/A            EKXQWRT LISOSLXX 0123 073Y012A0001 100";
        let page = page_with(text, BarcodeFormat::PDF_417);
        assert_eq!(codes_in(&page, true), [text]);
        assert_eq!(codes_in(&page, false), [""; 0]);
    }
}
