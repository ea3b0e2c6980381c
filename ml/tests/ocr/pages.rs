//! Pictures as people take them.

use std::{path::Path, sync::LazyLock};

use dz_ml::ocr::{Ocr, installed_scripts};
use image::{Rgb, RgbImage, imageops};

use crate::{models, skip};

const RECEIPT: &str = "Harbour Bakery\nDate  2026-03-15\nRye bread  4.20\nTotal  11.70";
const WHITE: Rgb<u8> = Rgb([255; 3]);

/// Shared by all tests, which therefore also call it from several threads.
static OCR: LazyLock<Option<Ocr>> = LazyLock::new(|| Some(Ocr::open(&models()?).unwrap()));

fn picture(path: &str) -> RgbImage {
    image::open(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap()
        .into_rgb8()
}

fn fixture(name: &str) -> RgbImage {
    picture(&format!("tests/ocr/fixtures/{name}.png"))
}

/// A square picture whose pixel at each offset from the centre comes `from` another in `source`.
fn warp(source: &RgbImage, from: impl Fn(f32, f32) -> (f32, f32)) -> RgbImage {
    let (width, height) = (source.width() as f32, source.height() as f32);
    RgbImage::from_fn(480, 480, |x, y| {
        let (x, y) = from(x as f32 - 240.0, y as f32 - 240.0);
        imageops::interpolate_bilinear(source, x + width / 2.0, y + height / 2.0).unwrap_or(WHITE)
    })
}

#[track_caller]
fn assert_reads(picture: &RgbImage, text: &str) {
    let Some(ocr) = &*OCR else { return };
    let page = ocr.read(picture).unwrap();
    assert_eq!(page.text, text);
    assert_eq!(page.legibility, 1.0);
}

#[test]
fn a_photographed_receipt_keeps_labels_with_their_amounts() {
    let Some(ocr) = &*OCR else { return };
    let page = ocr.read(&picture("../demo/inbox/IMG_2041.jpg")).unwrap();
    for row in [
        "JUNIPER MARKET",
        "2026-10-11  17:42",
        "Tax  2.04",
        "TOTAL  $42.92",
    ] {
        assert!(page.text.lines().any(|line| line == row), "{row}: {page:?}");
    }
}

#[test]
fn a_page_reads_the_same_whichever_way_it_is_turned() {
    let receipt = fixture("receipt");
    for degrees in [0.0, 8.0, -25.0, 90.0, 180.0, 200.0, 270.0_f32] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_reads(
            &warp(&receipt, |x, y| (x * cos + y * sin, y * cos - x * sin)),
            RECEIPT,
        );
    }
}

#[test]
fn rows_survive_curled_paper() {
    assert_reads(
        &warp(&fixture("receipt"), |x, y| {
            (x, y - (x + 60.0).powi(2) / 2500.0)
        }),
        RECEIPT,
    );
}

#[test]
fn light_text_on_a_dark_ground_is_read() {
    let mut receipt = fixture("receipt");
    imageops::invert(&mut receipt);
    assert_reads(&receipt, RECEIPT);
}

#[test]
fn a_small_picture_is_read() {
    assert_reads(
        &imageops::resize(&fixture("receipt"), 180, 81, imageops::Triangle),
        RECEIPT,
    );
}

#[test]
fn a_till_roll_is_read_to_its_end() {
    let receipt = fixture("receipt");
    let mut roll = RgbImage::new(receipt.width(), 12 * receipt.height());
    imageops::tile(&mut roll, &receipt);
    assert_reads(&roll, &[RECEIPT; 12].join("\n"));
}

#[test]
fn a_long_line_of_small_print_on_a_large_page_is_read_whole() {
    let mut page = RgbImage::from_pixel(1650, 2340, WHITE);
    imageops::replace(&mut page, &fixture("small-print"), 120, 900);
    assert_reads(
        &page,
        "The tenant shall pay 1,100.00 on the first day of each month, and keep the garden, \
         the cellar and all shared stairs in good order until 2027-06-30.",
    );
}

#[test]
fn chinese_and_japanese_are_read() {
    assert_reads(&fixture("han"), "北川小吃店\n2026年3月15日\nお預り  ¥2,000");
}

#[test]
fn a_faded_receipt_is_read() {
    let mut receipt = fixture("receipt");
    receipt
        .iter_mut()
        .for_each(|sample| *sample = 200 + *sample / 6);
    assert_reads(&receipt, RECEIPT);
}

#[test]
fn each_part_keeps_its_row_and_place() {
    let Some(ocr) = &*OCR else { return };
    let page = ocr.read(&fixture("receipt")).unwrap();
    let (line, [_, right, _, size], _) = page.cells[page.cells.len() - 1];
    assert_eq!((page.cells.len(), line), (7, 3));
    assert!(
        (right - 376.0).abs() < 12.0 && (size - 24.0).abs() < 8.0,
        "{page:?}"
    );
}

/// Without Tesseract, the app's tests show that nothing is invented.
#[test]
fn tesseract_reads_korean_and_russian() {
    let Some(ocr) = &*OCR else { return };
    let scripts = installed_scripts().unwrap_or_default();
    for (name, script, rows) in [
        ("korean", "Korean", ["합계  11,500", "감사합니다"]),
        (
            "russian",
            "Cyrillic",
            ["ИТОГО  204,90", "Спасибо за покупку"],
        ),
    ] {
        if !scripts.iter().any(|it| it.name == script) {
            return skip(&format!("Tesseract cannot read {script}"));
        }
        let page = ocr.read(&fixture(name)).unwrap();
        assert!(rows.iter().all(|row| page.text.contains(row)), "{page:?}");
    }
}

#[test]
fn pictures_without_text_are_empty_and_legible() {
    for (width, height) in [
        (0, 0),
        (1, 1),
        (9, 5),
        (100_000, 2),
        (3, 100_000),
        (1600, 1200),
    ] {
        let shades = RgbImage::from_fn(width, height, |x, y| {
            Rgb([(x / 8) as u8, (y / 8) as u8, 90])
        });
        assert_reads(&shades, "");
    }
}
