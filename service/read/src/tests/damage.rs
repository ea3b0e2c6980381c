use image::{ImageFormat, RgbImage};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{make, read, refusal, try_draw, try_read};
use crate::{Content, Format, ReadError, identify};

/// A docx whose one part claims to unpack to `size` bytes.
fn docx_claiming(size: u32) -> Vec<u8> {
    let mut docx = make::docx(&" ".repeat(100_000));
    let directory = memchr::memmem::find(&docx, b"PK\x01\x02").unwrap();
    for offset in [22, directory + 24] {
        docx[offset..offset + 4].copy_from_slice(&size.to_le_bytes());
    }
    docx
}

#[test]
fn a_zip_bomb_is_never_unpacked() {
    assert_eq!(
        refusal(&docx_claiming(600 << 20)),
        ReadError::UnpacksTooLarge
    );
    assert_eq!(refusal(&docx_claiming(100)), ReadError::Damaged);
}

#[test]
fn a_tar_bomb_is_listed_up_to_the_limit() {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(600 << 20);
    header.set_cksum();
    let bomb = [
        make::gzip(header.as_bytes()),
        make::gzip(&vec![0; 1 << 20]).repeat(600),
    ]
    .concat();
    let content = read(bomb, "");
    assert_eq!(content.text, "zeros");
    assert!(content.notes[0].contains("too large unpacked"));
}

#[test]
fn entities_are_not_expanded() {
    let svg =
        r#"<!DOCTYPE svg [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><svg><text>x&b;</text></svg>"#;
    assert_eq!(read(svg, "").text, "x");
}

#[test]
fn cut_files_are_called_damaged() {
    let png = make::picture(RgbImage::new(64, 64), ImageFormat::Png);
    for whole in [
        make::docx(""),
        make::xlsx(""),
        png,
        make::compound(&[("Workbook", b"data")]),
        make::CALENDAR.into(),
    ] {
        assert_eq!(refusal(&whole[..whole.len() / 2]), ReadError::Damaged);
    }
}

#[test]
fn a_tiff_tag_that_claims_billions_of_values_costs_its_page() {
    let mut fax = include_bytes!("fixtures/fax.tif").to_vec();
    let strip_offsets = memchr::memmem::rfind(&fax, b"\x11\x01\x04\0\x01\0\0\0").unwrap();
    fax[strip_offsets + 7] = 0xF0;
    assert_eq!(read(fax, "").notes, ["Nothing after page 1 could be read."]);
}

fn samples() -> Vec<Vec<u8>> {
    let mut samples = vec![
        make::pdf(&[&(make::show(50, 700, "Total 12.50 hy-") + &make::show(50, 688, "phen"))]),
        make::gzip(&make::tar(&["a", "b"])),
        make::tar(&["a"]),
        make::utf16("a;date;c\n1;45720;3\n4;45721;6"),
        make::msg(),
        make::pages("Text"),
        make::docx(""),
        make::xlsx(""),
        include_bytes!("fixtures/papers.7z").into(),
        include_bytes!("fixtures/fax.tif").into(),
        "<html><title>a</title><h1>é</h1><table><td>c</table>".into(),
        "<svg><title>a</title><text>é<tspan>b</tspan></text></svg>".into(),
    ];
    let texts = [
        make::CALENDAR,
        make::MAIL,
        make::RTF,
        make::OFX,
        make::QIF,
        make::MT940,
        make::CAMT,
    ];
    samples.extend(texts.map(Vec::from));
    let formats = [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Gif,
        ImageFormat::Tiff,
    ];
    samples.extend(formats.map(|format| make::picture(RgbImage::new(8, 8), format)));
    samples
}

type Pack = fn(&str) -> Vec<u8>;

/// Parts that are changed before they are packed, since a zip's checksum would hide the change.
const PARTS: [(&str, Pack); 3] = [
    (make::XPS_PAGE, make::xps),
    (
        r#"<w:tr><w:tc><w:p><w:pStyle w:val="Title"/><w:t>é 4</w:t><w:r><w:vertAlign w:val="superscript"/><w:t>50</w:t></w:r></w:p></w:tc></w:tr>"#,
        make::docx,
    ),
    (r#"<row><c r="A1" s="1"><v>45720</v></c></row>"#, make::xlsx),
];

/// Bytes that are overwritten, stretches that are copied to another place, and where the file is cut.
type Harm = (Vec<(Index, u8)>, Vec<(Index, Index, u8)>, Option<Index>);

fn harm() -> impl Strategy<Value = Harm> {
    use prop::collection::vec;
    (
        vec(any::<(Index, u8)>(), 0..6),
        vec(any::<(Index, Index, u8)>(), 0..3),
        any::<Option<Index>>(),
    )
}

fn harmed(whole: &[u8], (changes, copies, cut): Harm) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for (place, byte) in changes {
        *place.get_mut(&mut bytes) = byte;
    }
    for (from, to, length) in copies {
        let (stretch, to) = (&whole[from.index(whole.len())..], to.index(bytes.len()));
        bytes.splice(
            to..to,
            stretch.iter().copied().take(usize::from(length % 32)),
        );
    }
    bytes.truncate(cut.map_or(usize::MAX, |cut| 1 + cut.index(bytes.len())));
    bytes
}

fn assert_clean(content: &Content) {
    assert!(unicode_normalization::is_nfc(&content.text));
    assert!(
        !content
            .text
            .contains(|c: char| c.is_control() && !"\n\t\x0c".contains(c))
    );
    assert!(!content.notes.iter().any(|note| note.contains("crashed")));
    content
        .members
        .iter()
        .for_each(|it| assert_clean(&it.content));
}

proptest! {
    // `PROPTEST_CASES` makes a fuzzer of this.
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn harmed_files_give_clean_text_or_an_error(sample: Index, harm in harm()) {
        static SAMPLES: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(samples);
        let bytes = harmed(sample.get::<Vec<u8>>(&SAMPLES), harm);
        prop_assert_ne!(identify(&bytes, "").format, Format::Empty);
        if let Ok(content) = try_read(&bytes, "") {
            assert_clean(&content);
            let is_small = |(width, height): (u32, u32)| width.max(height) < 500;
            if content.format == Format::Picture && content.metadata.size.is_some_and(is_small) {
                drop(try_draw(&bytes, "", &[], 0));
            }
        }
    }

    #[test]
    fn harmed_parts_give_clean_text_or_an_error(part: Index, harm in harm()) {
        let (part, pack) = part.get(&PARTS);
        let bytes = pack(&String::from_utf8_lossy(&harmed(part.as_bytes(), harm)));
        try_read(&bytes, "").iter().for_each(assert_clean);
    }
}
