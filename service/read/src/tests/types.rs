use super::{make, read};
use crate::{Format, identify};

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
        (binary(0, b"7z\xBC\xAF\x27\x1C"), Format::Archive),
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
        assert_eq!(identify(&bytes, "holiday.txt"), content);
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
        identify(&make::compound("x")[..512], "Setup.MSI").format,
        Format::Program
    );
    assert_eq!(
        identify(&binary(0, b"\x78\xDA"), "App.dmg").format,
        Format::Program
    );
}

#[test]
fn an_old_word_file_is_named_and_noted() {
    let content = read(make::compound("WordDocument"), "");
    assert_eq!(
        (content.format, content.notes.len()),
        (Format::WordProcessor, 1)
    );
}
