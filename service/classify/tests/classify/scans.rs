//! Pictures whose text came from OCR.

use dz_classify::{Subject, gemma};
use dz_read::{Content, Format};
use dz_types::Kind;

use crate::facts::{cases, summary};
use crate::{RECEIPT, content, named, shown};

fn scan(format: Format, text: &str, legibility: f32) -> Content {
    let mut content = content(format, text);
    content.picture_pages = vec![0];
    content.metadata.legibility = Some(legibility);
    content
}

#[test]
fn facts_survive_the_habits_of_tills_and_the_slips_of_ocr() {
    let mut misses = Vec::new();
    for (expected, text) in cases(include_str!("scanned-texts.txt")) {
        let found = summary(named("scan0001.pdf", &scan(Format::Pdf, text, 1.0)));
        if found != expected {
            misses.push(format!("expected {expected}\n   found {found}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn scraps_of_unread_print_give_no_facts_and_low_confidence() {
    for (text, legibility) in [
        (RECEIPT, 0.3),
        ("2026-10-11 14:02\n4,500\n9,000\nVISA", 0.6),
    ] {
        let content = scan(Format::Picture, text, legibility);
        let answer = named("IMG_2041.jpg", &content);
        assert!(answer.confidence < 0.5);
        assert_eq!(
            (answer.date, answer.total, answer.vendor),
            (None, None, None)
        );

        let reply = r#"{"category": "receipt", "confidence": 0.9, "date": "2026-10-11"}"#;
        let answer = gemma::judge(
            &Subject::new("IMG_2041.jpg", &content),
            None,
            reply,
            "model",
        );
        assert!(answer.confidence < 0.5);
        assert_eq!(answer.date, None);
        assert_eq!(shown(answer.unverified.unwrap().date), "2026-10-11");
    }
}

#[test]
fn a_pattern_taken_for_print_does_not_put_a_photo_in_doubt() {
    let mut content = scan(Format::Picture, "", 0.0);
    content.metadata.camera = Some("camera".into());
    let answer = named("IMG_2041.jpg", &content);
    assert_eq!(
        (answer.category, answer.confidence > 0.5),
        (Kind::Photo, true)
    );
}

#[test]
fn an_unread_page_does_not_spoil_the_pages_that_have_text() {
    let text = format!(
        "{RECEIPT}\n{}\u{c}99.00",
        "Goods can be returned within a month.\n".repeat(4)
    );
    let mut content = scan(Format::Pdf, &text, 0.4);
    content.picture_pages = vec![1];
    let answer = named("scan0001.pdf", &content);
    assert_eq!(
        (shown(answer.total), answer.confidence > 0.5),
        ("4.20".into(), true)
    );
}

#[test]
fn a_screenshot_stays_one_unless_it_is_plainly_paperwork() {
    let shot = |text| {
        named(
            "Screenshot 2026-03-04.png",
            &scan(Format::Picture, text, 1.0),
        )
    };
    let app = shot("9:41\nUser guide\nTroubleshooting\nFactory reset\nBattery settings");
    assert_eq!(
        (app.category, app.title.as_str()),
        (Kind::Screenshot, "user-guide-screenshot")
    );
    assert_eq!(
        shot("9:41\nBasket\nTea  $4.20\nTotal  $4.20\nCheckout").category,
        Kind::Screenshot
    );
    let receipt =
        "9:41\nFern Cafe\nReceipt\nMarch 3, 2026\nTea  $4.20\nTotal  $4.20\nPaid with Visa  $4.20";
    assert_eq!(shot(receipt).category, Kind::Receipt);
}
