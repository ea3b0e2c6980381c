use super::{make, read};
use crate::table::TABLE;
use crate::{Format, Parsers, identify};

fn binary(offset: usize, signature: &[u8]) -> Vec<u8> {
    [&vec![0; offset], signature, &[0; 600]].concat()
}

#[test]
fn binary_files_are_known_by_their_bytes() {
    let cases = [
        (binary(0, b"!<arch>\ndebian-binary"), Format::Program),
        (binary(0, b"\xED\xAB\xEE\xDB"), Format::Program),
        (binary(0, b"xar!"), Format::Program),
        (binary(0, b"MZ"), Format::Program),
        (binary(0, b"\x7FELF"), Format::Program),
        (binary(0, b"\x7FELF\x02\x01\x01\0AI\x02"), Format::Program),
        (binary(0, b"\xCF\xFA\xED\xFE"), Format::Program),
        (binary(0x8001, b"CD001"), Format::Program),
        ([&[0; 99][..], b"koly", &[0; 508]].concat(), Format::Program),
        (make::zip(&[("AndroidManifest.xml", "")]), Format::Program),
        (make::zip(&[("META-INF/MANIFEST.MF", "")]), Format::Program),
        (binary(0, b"Rar!\x1A\x07\0"), Format::Archive),
        (binary(0, b"ID3"), Format::Audio),
        (binary(0, b"\0\0\0\x18ftypisom"), Format::Video),
        (binary(0, b"\x01\x02"), Format::Unknown),
    ];
    for (bytes, format) in cases {
        let content = read(&bytes, "holiday.txt");
        assert_eq!(
            (content.format, &*content.text),
            (format, ""),
            "{:?}",
            &bytes[..12]
        );
        assert_eq!(identify(&bytes, "holiday.txt").metadata, content.metadata);
    }
}

#[test]
fn the_name_only_decides_between_kinds_of_text() {
    for (text, name, format) in [
        ("BMW service is due", "car.bmp", Format::Text),
        ("Files start with %PDF-1.7", "a.pdf", Format::Text),
        ("From: the office\nSubject: keys", "memo.txt", Format::Text),
        ("[x] milk", "list", Format::Text),
        (
            "one, two, three\nfour, five, six\nseven, eight, nine",
            "poem",
            Format::Text,
        ),
        ("a,b,c\n1,2,3\n4,5,6", "export", Format::Csv),
        (r#"{"a": [1, "#, "cut.txt", Format::Data),
        ("port = 80", "app.toml", Format::Data),
        ("<p align=center>Hello</p>", "readme.md", Format::Markdown),
        ("", "a.pdf", Format::Empty),
    ] {
        assert_eq!(identify(text.as_bytes(), name).format, format, "{text}");
    }
}

#[test]
fn containers_are_known_from_their_start() {
    assert_eq!(
        identify(&make::docx("")[..60], "").format,
        Format::WordProcessor
    );
    assert_eq!(
        identify(&make::compound(&[])[..512], "Setup.MSI").format,
        Format::Program
    );
    assert_eq!(
        identify(&binary(0, b"\x78\xDA"), "App.dmg").format,
        Format::Program
    );
}

#[test]
fn a_reading_is_outdated_only_by_the_parsers_that_it_went_through() {
    let parsers = read(make::zip(&[("a.rtf", make::RTF)]), "").parsers;
    let mut stored = serde_json::to_value(&parsers).unwrap();
    assert!(stored.as_object().unwrap().keys().eq(["rtf", "zip"]) && parsers.are_current());
    stored["rtf"] = 0.into();
    assert!(
        !serde_json::from_value::<Parsers>(stored)
            .unwrap()
            .are_current()
    );
    assert!(!Parsers::default().are_current());

    let names: std::collections::HashSet<_> = TABLE.iter().map(|row| row.name).collect();
    assert_eq!(names.len(), TABLE.len());
}

#[test]
fn what_is_not_opened_says_so() {
    for bytes in [
        binary(0, b"Rar!\x1A\x07\0"),
        binary(0, b"8BPS"),
        binary(0, b"\x01\x02"),
    ] {
        assert_eq!(read(&bytes, "").notes.len(), 1, "{:?}", &bytes[..4]);
    }
}
