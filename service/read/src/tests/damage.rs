use image::{ImageFormat, RgbImage};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{make, read, refusal};
use crate::{Format, ReadError, Want, formats, identify};

/// A docx whose one part claims to unpack to `size` bytes.
fn docx_claiming(size: u32) -> Vec<u8> {
    let mut docx = make::docx(&" ".repeat(100_000));
    let directory = crate::sniff::find(&docx, b"PK\x01\x02").unwrap();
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
    assert_eq!((&*content.text, content.notes.len()), ("zeros", 1));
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
        make::compound("Workbook"),
        make::CALENDAR.into(),
    ] {
        assert_eq!(refusal(&whole[..whole.len() / 2]), ReadError::Damaged);
    }
}

fn samples() -> Vec<Vec<u8>> {
    let mut samples = vec![
        make::pdf(&[&make::show(50, 700, "Total 12.50")]),
        make::docx("<w:p><w:t>Text</w:t></w:p>"),
        make::xlsx(r#"<row><c r="A1"><v>1</v></c></row>"#),
        make::gzip(&make::tar(&["a", "b"])),
        make::tar(&["a"]),
        make::utf16("a;b;c\n1;2;3\n4;5;6"),
        make::CALENDAR.into(),
        make::MAIL.into(),
        make::RTF.into(),
        "<html><title>a</title><h1>é</h1><table><td>c</table>".into(),
        "<svg><title>a</title><text>é<tspan>b</tspan></text></svg>".into(),
    ];
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif];
    samples.extend(formats.map(|format| make::picture(RgbImage::new(8, 8), format)));
    samples
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changed_and_cut_files_give_clean_text_or_an_error(
        sample: Index,
        changes in prop::collection::vec(any::<(Index, u8)>(), 0..6),
        cut: Option<Index>,
    ) {
        static SAMPLES: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(samples);
        let mut bytes = sample.get(&SAMPLES).clone();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| 1 + cut.index(bytes.len())));
        prop_assert_ne!(identify(&bytes, "").format, Format::Empty);
        if let Ok(content) = formats::read(&bytes, "", Want::Text) {
            prop_assert!(unicode_normalization::is_nfc(&content.text));
            prop_assert!(!content.text.contains(|c: char| c.is_control() && !"\n\t\x0c".contains(c)));
        }
    }
}
