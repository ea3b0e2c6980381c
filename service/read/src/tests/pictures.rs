use std::io::Cursor;

use exif::{Field, In, Tag, Value};
use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
use image::{GrayImage, Rgb, RgbImage, RgbaImage};

use super::{make, read, read_pictures, refusal};
use crate::{Format, ReadError};

/// Black on the left, white on the right.
fn halves() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 0 } else { 255 }; 3]))
}

#[test]
fn every_type_is_decoded_but_only_on_request() {
    for format in [Bmp, Gif, Jpeg, Png, Tiff, WebP] {
        let bytes = make::picture(halves(), format);
        let cheap = read(&bytes, "a.jpg");
        assert_eq!(
            (cheap.format, cheap.metadata.size),
            (Format::Picture, Some((32, 16)))
        );
        assert_eq!(cheap.metadata.mime.as_deref(), Some(format.to_mime_type()));
        assert_eq!((cheap.picture_pages, cheap.pictures.len()), (vec![0], 0));
        let full = read_pictures(&bytes);
        assert_eq!(full.pictures[0].pixels.dimensions(), (32, 16));
        assert!(full.metadata.flatness > Some(0.9) && !full.metadata.transparent);
    }
}

#[test]
fn exif_turns_dates_and_credits_a_photo() {
    let ascii = |text: &str| Value::Ascii(vec![text.into()]);
    let fields = [
        (Tag::Orientation, Value::Short(vec![6])),
        (Tag::Make, ascii("Acme Corp")),
        (Tag::Model, ascii("ACME One")),
        (Tag::DateTime, ascii("2026:01:01 00:00:00")),
        (Tag::DateTimeOriginal, ascii("2025:03:04 10:00:00")),
    ]
    .map(|(tag, value)| Field {
        tag,
        ifd_num: In::PRIMARY,
        value,
    });
    let mut writer = exif::experimental::Writer::new();
    fields.iter().for_each(|field| writer.push_field(field));
    let mut tags = Cursor::new(Vec::new());
    writer.write(&mut tags, false).unwrap();
    let tags = tags.into_inner();
    let length = (tags.len() as u16 + 8).to_be_bytes();
    let plain = make::picture(halves(), Jpeg);
    let photo = [
        &b"\xFF\xD8\xFF\xE1"[..],
        &length,
        b"Exif\0\0",
        &tags,
        &plain[2..],
    ]
    .concat();

    let content = read_pictures(&photo);
    assert_eq!(content.metadata.size, Some((16, 32)));
    assert_eq!(content.metadata.date, "2025-03-04".parse().ok());
    assert_eq!(content.metadata.camera.as_deref(), Some("ACME One"));
    let pixels = &content.pictures[0].pixels;
    assert!(pixels[(8, 2)].0[0] < 50 && pixels[(8, 30)].0[0] > 200);
}

#[test]
fn a_png_names_the_program_that_made_it() {
    let mut png = make::picture(halves(), Png);
    let chunk = b"tEXtSoftware\0Screenshot";
    let mut checksum = flate2::Crc::new();
    checksum.update(chunk);
    let length = (chunk.len() as u32 - 4).to_be_bytes();
    png.splice(
        33..33,
        [&length[..], chunk, &checksum.sum().to_be_bytes()].concat(),
    );
    assert_eq!(
        read(png, "").metadata.software.as_deref(),
        Some("Screenshot")
    );
}

#[test]
fn transparency_becomes_white() {
    let content = read_pictures(&make::picture(RgbaImage::new(2, 2), Png));
    assert!(content.metadata.transparent);
    assert_eq!(content.pictures[0].pixels[(0, 0)], Rgb([255; 3]));
}

#[test]
fn a_large_picture_shrinks_by_area() {
    let content = read_pictures(&make::picture(GrayImage::new(1000, 16_000), Png));
    assert_eq!(content.metadata.size, Some((1000, 16_000)));
    assert_eq!(content.pictures[0].pixels.dimensions(), (500, 8000));
}

#[test]
fn too_many_pixels_are_refused_before_decoding() {
    let mut bmp = make::picture(halves(), Bmp);
    bmp[18..26].copy_from_slice(&[20_000u32.to_le_bytes(); 2].concat());
    assert_eq!(refusal(&bmp), ReadError::TooManyPixels);
}

#[test]
fn heic_is_decoded_or_noted() {
    let heic = include_bytes!("fixtures/halves.heic");
    let pixels = &read_pictures(heic).pictures[0].pixels;
    assert_eq!(pixels.dimensions(), (128, 64));
    assert!(pixels[(10, 30)].0[0] < 50 && pixels[(120, 30)].0[0] > 200);

    let cut = read_pictures(&heic[..100]);
    assert_eq!(
        (cut.format, cut.notes.len(), cut.picture_pages.len()),
        (Format::Picture, 1, 0)
    );
}
