use std::io::Cursor;

use exif::{Field, In, Tag, Value};
use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
use image::{GrayImage, Rgb, RgbImage, RgbaImage};

use super::{draw, make, read, refusal, try_draw};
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
        assert_eq!(cheap.picture_pages, [0]);
        let picture = draw(&bytes, 0);
        assert_eq!(picture.pixels.dimensions(), (32, 16));
        assert!(picture.flatness > Some(0.9) && !picture.transparent);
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

    let content = read(&photo, "");
    assert_eq!(content.metadata.size, Some((16, 32)));
    assert_eq!(content.metadata.date, "2025-03-04".parse().ok());
    assert_eq!(content.metadata.camera.as_deref(), Some("ACME One"));
    let pixels = draw(&photo, 0).pixels;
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
    let picture = draw(&make::picture(RgbaImage::new(2, 2), Png), 0);
    assert!(picture.transparent);
    assert_eq!(picture.pixels[(0, 0)], Rgb([255; 3]));
}

#[test]
fn a_large_picture_shrinks_by_area() {
    let png = make::picture(GrayImage::new(1000, 16_000), Png);
    assert_eq!(read(&png, "").metadata.size, Some((1000, 16_000)));
    assert_eq!(draw(&png, 0).pixels.dimensions(), (500, 8000));
}

#[test]
fn too_many_pixels_are_refused_before_decoding() {
    let mut bmp = make::picture(halves(), Bmp);
    bmp[18..26].copy_from_slice(&[20_000u32.to_le_bytes(); 2].concat());
    assert_eq!(refusal(&bmp), ReadError::TooManyPixels);
}

#[test]
fn heic_avif_and_jpeg_xl_are_decoded() {
    let files: [&[u8]; 3] = [
        include_bytes!("fixtures/halves.heic"),
        include_bytes!("fixtures/halves.avif"),
        include_bytes!("fixtures/halves.jxl"),
    ];
    for bytes in files {
        let pixels = draw(bytes, 0).pixels;
        assert_eq!(read(bytes, "").metadata.size, Some((128, 64)));
        assert!(pixels[(10, 30)].0[0] < 50 && pixels[(120, 30)].0[0] > 200);
    }
    let cut = read(&files[0][..100], "");
    assert_eq!(
        (cut.format, cut.notes.len(), cut.picture_pages.len()),
        (Format::Picture, 1, 0)
    );
}

#[test]
fn every_page_of_a_fax_is_drawn_in_its_true_shape() {
    let fax = include_bytes!("fixtures/fax.tif");
    assert_eq!(read(fax, "").picture_pages, [0, 1]);
    for (page, left) in [(0, 0), (1, 255)] {
        let pixels = draw(fax, page).pixels;
        assert_eq!(
            (pixels.dimensions(), pixels[(10, 30)].0[0]),
            ((128, 128), left)
        );
    }
}

#[test]
fn a_raw_file_shows_its_largest_preview() {
    let [small, large] = [RgbImage::new(8, 8), halves()].map(|it| make::picture(it, Jpeg));
    let raw = [
        &b"II*\0\x10\0\0\0CR\x02\0"[..],
        &[0; 20],
        &small,
        &large,
        &[7; 99],
    ]
    .concat();
    assert_eq!(read(&raw, "").metadata.size, Some((32, 16)));
    assert_eq!(draw(&raw, 0).pixels.dimensions(), (32, 16));
}

#[test]
fn a_drawing_gives_its_words_and_its_picture_but_no_linked_file() {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10"><title>Plan</title><style>a{{}}</style>
        <rect width="10" height="10"/><image x="10" width="10" height="10" href="{}/../../demo/inbox/IMG_2041.jpg"/>
        <g><text y="99">Hall</text></g></svg>"#,
        env!("CARGO_MANIFEST_DIR")
    );
    let content = read(&svg, "");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Picture, "Plan\nHall")
    );
    assert_eq!(content.first_pages, [0; 0]);
    let pixels = try_draw(svg.as_bytes(), "", &[], 0).unwrap().pixels;
    assert_eq!(
        [pixels[(256, 256)], pixels[(768, 256)]],
        [Rgb([0; 3]), Rgb([255; 3])]
    );
}

#[test]
fn xmp_dates_a_photo_but_not_by_when_a_program_made_the_file() {
    for (property, date) in [
        ("photoshop:DateCreated", "2025-03-04"),
        ("xmp:CreateDate", ""),
    ] {
        let xmp =
            format!(r#"<x:xmpmeta><rdf:Description {property}="2025-03-04T10:00"/></x:xmpmeta>"#);
        let photo = [make::picture(halves(), Jpeg), xmp.into()].concat();
        assert_eq!(read(photo, "").metadata.date, date.parse().ok());
    }
}
