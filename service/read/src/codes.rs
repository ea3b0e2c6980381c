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
