use dz_read::Format;

use crate::{RECEIPT, content, named, pdf};

fn receipt_title(name: &str) -> String {
    named(name, &content(Format::Pdf, RECEIPT)).title
}

#[test]
fn a_name_that_says_nothing_gives_way_to_vendor_and_kind() {
    for name in [
        "scan0001.pdf",
        "IMG_2041.pdf",
        "document (3).pdf",
        "fa3cbe9d.pdf",
        "receipt.pdf",
        "Receipt_88213.pdf",
        "roof invoice.pdf",
    ] {
        assert_eq!(receipt_title(name), "juniper-market-receipt", "{name}");
    }
}

#[test]
fn a_good_name_is_kept_without_its_date_or_counter() {
    assert_eq!(receipt_title("Picnic supplies (2).pdf"), "picnic-supplies");
    assert_eq!(
        receipt_title("2026-10-11-juniper-market-receipt.pdf"),
        "juniper-market-receipt"
    );
}

#[test]
fn titles_keep_combining_marks() {
    assert_eq!(receipt_title("किराना खरीदारी.pdf"), "किराना-खरीदारी");
    assert_eq!(receipt_title("ค่าน้ำ.pdf"), "ค่าน้ำ");
    assert_eq!(receipt_title("Gro\u{308}ßen.pdf"), "größen");
}

#[test]
fn a_document_is_titled_by_its_heading() {
    assert_eq!(
        pdf("Rental Agreement\nThe parties hereby agree as follows.").title,
        "rental-agreement"
    );
}

#[test]
fn a_long_title_is_cut_between_characters() {
    assert_eq!(
        receipt_title(&format!("{}.pdf", "한".repeat(100))),
        "한".repeat(26)
    );
}

#[test]
fn defaults_section_numbers_and_front_matter_are_no_titles() {
    for (format, text, title) in [
        (
            Format::Workbook,
            "Sheet1\nPlant  Bed  Sown  Yield",
            "plant-bed-sown",
        ),
        (
            Format::Pdf,
            "6.4 Bridging two networks\nThe parties hereby agree.",
            "bridging-two-networks",
        ),
        (
            Format::Markdown,
            "---\ntags: garden\n---\nWinter pruning",
            "winter-pruning",
        ),
        (
            Format::Pdf,
            "Kestrel K2 drill\nUser manual\nTroubleshooting",
            "kestrel-k2-drill-manual",
        ),
    ] {
        assert_eq!(named("file.bin", &content(format, text)).title, title);
    }
}

#[test]
fn a_name_that_a_program_made_gives_way() {
    for name in [
        "dok_0048213.pdf",
        "getfile.pdf",
        "pass.pkpass",
        "ShowReceipt.pdf",
        "retrieve.aspx.pdf",
        "kvt.pdf",
        "spool.pdf",
        "OrderHistoryItem.pdf",
        "shop_order_7731902.pdf",
        "3f2b8c1e-77aa-4c0e-face-9d1b22c6e0a4.pdf",
    ] {
        assert_eq!(receipt_title(name), "juniper-market-receipt", "{name}");
    }
}

#[test]
fn a_name_that_a_person_typed_stays() {
    for (name, title) in [
        ("Mum's birthday dinner.pdf", "mums-birthday-dinner"),
        ("tax-return-2024.pdf", "tax-return-2024"),
        ("Picnic.pdf", "picnic"),
        ("picnic-receipt.pdf", "picnic-receipt"),
        ("picnic2026.pdf", "picnic2026"),
        ("2026-10-11-picnic.pdf", "picnic"),
        ("Picnic hamper 7731902.pdf", "picnic-hamper-7731902"),
    ] {
        assert_eq!(receipt_title(name), title, "{name}");
    }
}

#[test]
fn one_plain_word_stays_if_the_text_has_it_or_nothing_is_better() {
    let lease = content(
        Format::Pdf,
        "Rental Agreement\nThe parties hereby sign this lease.",
    );
    assert_eq!(named("lease.pdf", &lease).title, "lease");
    assert_eq!(named("spool.pdf", &lease).title, "rental-agreement");
    assert_eq!(
        named("beach.jpg", &content(Format::Picture, "")).title,
        "beach"
    );
}

#[test]
fn a_title_says_the_sort_of_document() {
    for (format, text, sort) in [
        (
            Format::Pdf,
            "Applicant Name\nWork experience\nJoiner, 2019 to 2024\nEducation\nTrade school\nSkills\nVeneering\nLanguages\nDutch",
            "cv",
        ),
        (
            Format::Pdf,
            "Fern Tools Ltd\nPay period  March 2026\nGross pay  2,400.00\nDeductions  510.00\nTax code  1257L\nNet pay  1,890.00",
            "payslip",
        ),
        (
            Format::Workbook,
            "This month\nItem  Planned  Actual\nIncome  2400  2400\nRent  900  900\nGroceries  300  340",
            "budget",
        ),
        (
            Format::Csv,
            "Action  Time  ISIN  Ticker  No. of shares  Price / share\nMarket buy  2026-01-05  XS0000000001  FERN  3  12.50",
            "trades",
        ),
    ] {
        let title = named("download", &content(format, text)).title;
        assert!(title.ends_with(sort), "{title}");
    }
}
