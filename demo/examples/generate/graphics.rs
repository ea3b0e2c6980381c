//! Pictures that were born on a screen.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use crate::page::{Font, GREY, INK, Page, WHITE};

fn png(page: Page, scale: f32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    page.render(scale)
        .write_with_encoder(encoder)
        .expect("encoding to memory");
    bytes
}

/// An orange fox's head on a dark disc.
pub(crate) fn logo() -> Vec<u8> {
    const NAVY: u32 = 0x16324a;
    let mut page = Page::new(400.0, 400.0);
    page.disc([200.0, 165.0], 130.0, NAVY);
    for (side, fur) in [(-1.0, 0xf58a2e), (1.0, 0xe06f1a)] {
        let mut half = |corners: &[[f32; 2]], colour| {
            let mirrored: Vec<_> = corners
                .iter()
                .map(|[x, y]| [200.0 + side * x, *y])
                .collect();
            page.polygon(&mirrored, colour);
        };
        half(
            &[
                [-0.5, 120.0],
                [30.0, 120.0],
                [72.0, 76.0],
                [76.0, 140.0],
                [90.0, 182.0],
                [-0.5, 256.0],
            ],
            fur,
        );
        half(&[[44.0, 122.0], [66.0, 97.0], [68.0, 136.0]], 0x7a3410);
        half(
            &[[90.0, 182.0], [32.0, 192.0], [0.0, 256.0], [44.0, 228.0]],
            WHITE,
        );
        page.disc([200.0 + side * 33.0, 174.0], 7.0, NAVY);
    }
    page.disc([200.0, 248.0], 10.0, 0x0b1822);
    page.text([76.0, 345.0], Font::Bold, 38.0, NAVY, "EMBER FOX");
    page.text(
        [122.0, 372.0],
        Font::Sans,
        15.0,
        0xe06f1a,
        "COFFEE  ROASTERS",
    );
    png(page, 1.5)
}

/// A router's Wi-Fi settings in a browser window.
pub(crate) fn screenshot() -> Vec<u8> {
    const BLUE: u32 = 0x2568d8;
    let mut page = Page::new(720.0, 450.0);
    page.rect([0.0, 0.0, 720.0, 36.0], 0xe2e4e8);
    for (x, colour) in [(18.0, 0xff5f57), (36.0, 0xfebc2e), (54.0, 0x28c840)] {
        page.disc([x, 18.0], 5.5, colour);
    }
    page.rect([150.0, 8.0, 420.0, 20.0], WHITE);
    page.text(
        [162.0, 22.0],
        Font::Sans,
        10.0,
        GREY,
        "router.example/settings/wireless",
    );
    page.rect([0.0, 36.0, 160.0, 414.0], 0x1f2937);
    page.rect([0.0, 126.0, 160.0, 30.0], BLUE);
    page.text([20.0, 70.0], Font::Bold, 14.0, WHITE, "Lantern Router");
    for (row, item) in ["Overview", "Wireless", "Devices", "Firewall", "Updates"]
        .into_iter()
        .enumerate()
    {
        page.text(
            [20.0, 113.0 + row as f32 * 32.0],
            Font::Sans,
            11.0,
            WHITE,
            item,
        );
    }
    page.text([195.0, 80.0], Font::Bold, 20.0, INK, "Guest Wi-Fi");
    page.text(
        [195.0, 100.0],
        Font::Sans,
        10.5,
        GREY,
        "Visitors get the internet and cannot see your other devices.",
    );
    let fields = [
        ("Network name", "Orchard-Guest"),
        ("Password", "plum-kettle-42"),
        ("Security", "WPA3 Personal"),
        ("Band", "2.4 GHz and 5 GHz"),
    ];
    for (row, (label, value)) in fields.into_iter().enumerate() {
        let y = 135.0 + row as f32 * 48.0;
        page.text([195.0, y + 19.0], Font::Sans, 11.5, INK, label);
        page.rect([320.0, y, 300.0, 30.0], 0xc6cbd2);
        page.rect([321.0, y + 1.0, 298.0, 28.0], 0xf9fafb);
        page.text([332.0, y + 19.0], Font::Sans, 11.5, INK, value);
    }
    page.rect([320.0, 340.0, 110.0, 30.0], BLUE);
    page.text([337.0, 359.0], Font::Bold, 11.5, WHITE, "Save changes");
    page.text([452.0, 359.0], Font::Sans, 11.5, BLUE, "Cancel");
    png(page, 2.0)
}

pub(crate) fn ferry_icon() -> Vec<u8> {
    let mut page = Page::new(29.0, 29.0);
    page.rect([0.0, 0.0, 29.0, 29.0], 0x0b6fa4);
    page.rect([10.0, 9.0, 9.0, 6.0], WHITE);
    page.polygon(
        &[[4.0, 16.0], [25.0, 16.0], [21.0, 22.0], [8.0, 22.0]],
        WHITE,
    );
    png(page, 1.0)
}
