//! What is inside a file, on its later pages, or in another script.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use image::GrayImage;
use serde_json::json;
use tiff::encoder::{TiffEncoder, colortype::Gray8};

use crate::sandbox::{Sandbox, needed, receipt};

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(*name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn drawn(name: &str) -> Vec<u8> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ml/tests/ocr/fixtures");
    fs::read(fixtures.join(format!("{name}.png"))).unwrap()
}

fn with_ocr() -> Option<Sandbox> {
    needed("DZ_OCR_MODELS").map(|_| Sandbox::with_models().set("DZ_EMBED_MODEL", "off"))
}

#[test]
fn a_hit_names_the_member_and_only_a_wrapper_takes_its_facts() {
    let sandbox = Sandbox::new();
    let mail = format!(
        "From: a@example.org\nSubject: Fwd\nDate: Tue, 1 Dec 2026 10:00:00 +0000\nMIME-Version: 1.0\n\
         Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHere it is.\n--b\n\
         Content-Disposition: attachment; filename=till.txt\n\n{}\n--b--\n",
        receipt(1)
    );
    sandbox.write("message.eml", mail);
    sandbox.write("download.zip", zip(&[("till.txt", &receipt(2))]));
    sandbox.write(
        "all.zip",
        zip(&[
            ("till.txt", &receipt(3)),
            ("trip/plan.txt", "Ferry to the lighthouse"),
        ]),
    );

    let hit = &sandbox.json(&["find", "lighthouse"])["hits"][0];
    assert_eq!([&hit["path"], &hit["member"]], ["all.zip", "trip/plan.txt"]);
    assert!(
        hit["why"]
            .as_str()
            .unwrap()
            .starts_with("in trip/plan.txt, ")
    );
    assert_eq!(sandbox.planned("all.zip")["category"], "other");
    // An archive keeps its name.
    for (name, new) in [
        ("message.eml", "2026-10-11-juniper-market-receipt.eml"),
        ("download.zip", "download.zip"),
    ] {
        let target = format!("Finance/Receipts/2026-10/{new}");
        assert_eq!(sandbox.planned(name)["target"], target);
    }
}

#[test]
fn the_middle_of_a_scan_is_read_after_its_kind_is_known() {
    let Some(sandbox) = with_ocr() else { return };
    let page = |name| image::load_from_memory(&drawn(name)).unwrap().into_luma8();
    let blank = || GrayImage::from_pixel(64, 64, [255].into());
    let mut scan = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut scan).unwrap();
    for page in [
        page("receipt"),
        blank(),
        blank(),
        page("small-print"),
        blank(),
    ] {
        encoder
            .write_image::<Gray8>(page.width(), page.height(), &page)
            .unwrap();
    }
    sandbox.write("scan.tif", scan.into_inner());

    let answer = || sandbox.json(&["classify", "scan.tif"]);
    sandbox
        .dz(&["classify", "scan.tif"])
        .assert(0, "OCR has yet to read 1 of its pages");
    let early = answer();
    assert_eq!(sandbox.find(&["cellar"]), ["scan.tif"]);
    let late = answer();
    for key in ["category", "date", "total", "vendor"] {
        assert_eq!(early[key], late[key]);
    }
    assert_eq!(late["date"], json!("2026-03-15"));
}

#[test]
fn another_script_is_noted_until_tesseract_can_read_it() {
    let Some(sandbox) = with_ocr() else { return };
    sandbox.write("a.png", drawn("russian"));
    sandbox.write("b.png", drawn("korean"));
    let without = sandbox.set("PATH", "/nowhere");
    without
        .dz(&["index"])
        .assert(0, "`dz doctor` says what to install");
    assert!(
        without
            .dz(&["doctor"])
            .stdout
            .contains("apt install tesseract-ocr-")
    );
    assert_eq!(without.json(&["classify", "a.png"])["vendor"], json!(null));
    assert_eq!(without.find(&["покупку"]), [""; 0]);

    let with = without.set("PATH", std::env::var("PATH").unwrap());
    if !with.dz(&["doctor"]).stdout.contains("Korean, Cyrillic") {
        return crate::sandbox::skip("Tesseract lacks Korean or Russian");
    }
    with.dz(&["index"]).assert(0, "");
    assert_eq!(with.find(&["покупку"]), ["a.png"]);
    assert_eq!(with.find(&["감사합니다"]), ["b.png"]);
}
