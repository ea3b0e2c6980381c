//! Turns clean pages into what a phone or a scanner makes of them.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::interpolate_bilinear;
use image::{ImageEncoder, RgbImage};

use crate::page::{self, Page};
use crate::paint::{Colour, expose, gradient, mix, noise, ramp, rgb, shade, speck};

/// `slip` lying askew on a wooden table, lit from the top left.
pub(crate) fn on_a_table(slip: Page) -> RgbImage {
    let paper = slip.render(2.7);
    let (half_width, half_height) = (paper.width() as f32 / 2.0, paper.height() as f32 / 2.0);
    let (sin, cos) = 3.5_f32.to_radians().sin_cos();
    let to_paper = |x: f32, y: f32| {
        // The top is further from the lens, and the paper curls a little.
        let distance = 1.0 - (y - 800.0) * 0.000_05;
        let (x, y) = ((x - 600.0) * distance, (y - 800.0) * distance);
        (
            x * cos + y * sin + 3.0 * (y / 260.0).sin(),
            y * cos - x * sin,
        )
    };
    let outside = |(u, v): (f32, f32)| {
        let tear = (u.rem_euclid(14.0) - 7.0).abs();
        (u.abs() - half_width).max(v.abs() - half_height + tear)
    };
    expose(1200, 1600, 0.022, |x, y| {
        let (u, v) = to_paper(x, y);
        let shadow = ramp(26.0, -14.0, outside(to_paper(x - 12.0, y - 14.0)));
        let table = shade(wood(x, y), 1.0 - 0.55 * shadow);
        let fold = v + 90.0 + u * 0.06;
        let creases = 0.9 + 0.14 * noise(u / 260.0, v / 170.0)
            - 0.05 * fold.signum() * (-fold.abs() / 45.0).exp();
        let print = mix(
            rgb(0x26242b),
            rgb(0xfbf7ec),
            brightness(&paper, u + half_width, v + half_height),
        );
        let scene = mix(
            shade(print, creases),
            table,
            ramp(-1.5, 1.0, outside((u, v))),
        );
        let lamp = 1.05 - 0.3 * ((x - 380.0).hypot(y - 420.0) / 1400.0).powi(2);
        let phone_shadow = 0.12 * ramp(620.0, 380.0, (x - 1080.0).hypot(y - 1600.0));
        shade(scene, lamp - phone_shadow)
    })
}

fn wood(x: f32, y: f32) -> Colour {
    let across = y + x * 0.12 + 150.0;
    let plank = (across / 390.0).floor();
    let rings = (noise(x / 900.0 + plank * 9.0, across / 130.0) * 42.0).sin();
    let tone = 0.5 + 0.12 * rings + 0.7 * (noise(x / 220.0, across / 7.0) - 0.5);
    let joint = ramp(0.0, 4.0, (across.rem_euclid(390.0) - 2.0).abs());
    shade(
        gradient(&[0x5b3820, 0x93623a, 0xbc8d5c], tone),
        0.45 + 0.55 * joint,
    )
}

/// `slip` as an image-only PDF, a little crooked and dusty.
pub(crate) fn through_a_scanner(slip: Page) -> Vec<u8> {
    let paper = slip.render(200.0 / 72.0);
    let (sin, cos) = (-0.9_f32).to_radians().sin_cos();
    let scan = expose(paper.width() + 120, paper.height() + 120, 0.015, |x, y| {
        let (u, v) = (x * cos + y * sin - 50.0, y * cos - x * sin - 66.0);
        let on_paper =
            (0.0..paper.width() as f32).contains(&u) && (0.0..paper.height() as f32).contains(&v);
        let white = if on_paper {
            0.9 + 0.07 * noise(u / 200.0, v / 60.0)
        } else {
            0.99
        };
        let dust = if speck(x / 2.0, y / 2.0) > 0.9997 {
            0.55
        } else {
            1.0
        };
        [(0.08 + 0.92 * brightness(&paper, u, v)) * white * dust; 3]
    });
    page::scanned_pdf(&jpeg(&scan, Vec::new()), scan.dimensions())
}

fn brightness(paper: &RgbImage, x: f32, y: f32) -> f32 {
    interpolate_bilinear(paper, x, y).map_or(1.0, |pixel| f32::from(pixel[1]) / 255.0)
}

/// A JPEG whose EXIF names the camera, and the time as `YYYY:MM:DD HH:MM:SS`.
pub(crate) fn photo(picture: &RgbImage, model: &str, taken: &str) -> Vec<u8> {
    const MAKE: u16 = 0x010f;
    const MODEL: u16 = 0x0110;
    const EXIF_DIRECTORY: u16 = 0x8769;
    const TAKEN: u16 = 0x9003;
    const ASCII: u16 = 2;
    const LONG: u16 = 4;
    // A directory is a count, twelve bytes an entry, and a link. The strings follow the second.
    const SECOND_DIRECTORY: u32 = 8 + 2 + 3 * 12 + 4;
    const STRINGS: u32 = SECOND_DIRECTORY + 2 + 12 + 4;

    let mut strings = Vec::new();
    let mut ascii = |tag, text: &str| {
        let offset = STRINGS + strings.len() as u32;
        strings.extend(text.bytes().chain([0]));
        strings.resize(strings.len().next_multiple_of(2), 0);
        (tag, ASCII, text.len() as u32 + 1, offset)
    };
    let first = [
        ascii(MAKE, "Halcyon"),
        ascii(MODEL, model),
        (EXIF_DIRECTORY, LONG, 1, SECOND_DIRECTORY),
    ];
    let second = [ascii(TAKEN, taken)];
    let mut exif = b"II*\0\x08\0\0\0".to_vec();
    for directory in [&first[..], &second] {
        exif.extend((directory.len() as u16).to_le_bytes());
        for (tag, kind, count, value) in directory {
            exif.extend([tag.to_le_bytes(), kind.to_le_bytes()].concat());
            exif.extend([count.to_le_bytes(), value.to_le_bytes()].concat());
        }
        exif.extend([0; 4]);
    }
    exif.extend(strings);
    jpeg(picture, exif)
}

fn jpeg(picture: &RgbImage, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 80);
    encoder.set_exif_metadata(exif).expect("JPEG holds EXIF");
    encoder.encode_image(picture).expect("encoding to memory");
    bytes
}
