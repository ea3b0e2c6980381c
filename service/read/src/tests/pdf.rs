use super::make::{self, pdf, pdf_with, show};
use super::{draw, members, read, refusal};
use crate::{Format, Invoice, ReadError};

const SCAN: &str = "q 600 0 0 800 0 0 cm /Scan Do Q\n";

fn paragraph(x: u32, line: &str) -> String {
    (0..8).map(|row| show(x, 700 - 12 * row, line)).collect()
}

#[test]
fn a_label_stays_with_its_amount_whatever_the_drawing_order() {
    let page = show(500, 680, "12.50")
        + &show(50, 680, "Total due")
        + "BT /F 20 Tf 50 720 Td [(Cor) 20 (ner) -280 (Shop)] TJ ET";
    let content = read(pdf(&[&page, &show(50, 700, "Thanks")]), "scan.txt");
    assert_eq!(content.format, Format::Pdf);
    assert_eq!(content.text, "Corner Shop\nTotal due  12.50\u{c}Thanks");
    assert_eq!(content.metadata.heading.as_deref(), Some("Corner Shop"));
    assert_eq!(
        (content.metadata.pages, content.metadata.size),
        (Some(2), Some((600, 800)))
    );
    assert!(content.picture_pages.is_empty());
}

#[test]
fn rotated_pages_read_like_upright_ones() {
    let page = show(50, 700, "Tea") + &show(300, 700, "2.00") + &show(50, 680, "Paid");
    for degrees in [90, 180, 270] {
        let entries = format!("/MediaBox[0 0 600 800]/Rotate {degrees}");
        assert_eq!(
            read(pdf_with(&[&page], &entries, ""), "").text,
            "Tea  2.00\nPaid"
        );
    }
}

#[test]
fn spaced_out_and_overprinted_type_reads_as_plain_words() {
    let page =
        format!("q 3 Tc {} Q", show(50, 720, "TAX INVOICE")) + &show(50, 700, "Bold").repeat(2);
    assert_eq!(read(pdf(&[&page]), "").text, "TAX INVOICE\nBold");
}

#[test]
fn two_columns_of_prose_are_read_one_after_the_other() {
    let (left, right) = (
        "the left column runs on and on and on",
        "the right column comes only after it",
    );
    let text = read(pdf(&[&(paragraph(50, left) + &paragraph(240, right))]), "").text;
    assert_eq!(
        text.lines().collect::<Vec<_>>(),
        [[left; 8], [right; 8]].concat()
    );
}

#[test]
fn only_pages_without_trustworthy_text_are_picture_pages() {
    let prose = paragraph(50, "a line of perfectly readable words");
    let content = read(
        pdf(&[
            "",
            SCAN,
            &(SCAN.to_owned() + &show(50, 20, "Scanned with an app")),
            &format!("{SCAN} 3 Tr {prose}"),
            "BT /Junk 10 Tf 50 700 Td (abcabcabc) Tj ET",
            &format!("{SCAN} {prose}"),
            &show(50, 700, "!#$%& #$!% &&#! $%#! +,/:; <>?@"),
        ]),
        "",
    );
    assert_eq!(content.picture_pages, [1, 2, 3, 4, 6]);
    let has_text: Vec<bool> = content
        .text
        .split('\u{c}')
        .map(|page| !page.is_empty())
        .collect();
    assert_eq!(has_text, [false, false, true, true, false, true, false]);
}

#[test]
fn the_first_three_scans_and_the_last_come_first_and_each_is_drawn_at_its_own_resolution() {
    let scan = pdf(&[SCAN; 6]);
    let content = read(&scan, "");
    assert_eq!(
        (content.first_pages, content.later_pages),
        (vec![0, 1, 2, 5], vec![3, 4])
    );
    let pixels = draw(&scan, 3).pixels;
    assert_eq!(pixels.dimensions(), (300, 400));
    assert!(pixels.pixels().any(|pixel| pixel.0[0] < 200));
}

#[test]
fn each_cell_keeps_its_page_place_and_size() {
    let content = read(
        pdf(&["", &(show(60, 700, "Tea") + &show(300, 700, "2.00"))]),
        "",
    );
    let cells = content.layout[&1].iter();
    let places: Vec<_> = cells.map(|it| (it.line, it.left, it.size)).collect();
    assert_eq!(places, [(0, 1000, 167), (0, 5000, 167)]);
}

#[test]
fn a_word_that_is_broken_at_a_lines_end_is_whole() {
    let lines = [
        "the yearly main-",
        "tenance of pre-",
        "and postwar homes in Baden-",
        "Baden is due",
    ];
    let page: String = (0..)
        .zip(lines)
        .map(|(row, line)| show(50, 700 - 12 * row, line))
        .collect();
    assert_eq!(
        read(pdf(&[&page]), "").text,
        "the yearly maintenance\nof pre-\nand postwar homes in Baden-Baden\nis due"
    );
}

#[test]
fn raised_cents_do_not_run_into_their_amount() {
    let page = "BT /F 20 Tf 50 700 Td ($49) Tj /F 11 Tf 7 Ts (99) Tj ET";
    assert_eq!(read(pdf(&[page]), "").text, "$49.99");
}

#[test]
fn a_forms_values_stand_beside_their_labels_and_a_password_does_not() {
    let entries = "/MediaBox[0 0 600 800]/Annots[<</Subtype/Widget/FT/Tx/V(Harbour Bakery)/Rect[200 696 400 712]>>\
        <</Subtype/Widget/FT/Tx/Ff 8192/V(secret)/Rect[200 596 400 612]>><</Subtype/Text/Contents(Check this)>>]";
    let content = read(pdf_with(&[&show(50, 701, "Payee")], entries, ""), "");
    assert_eq!(content.text, "Payee  Harbour Bakery\nCheck this");
}

#[test]
fn an_attached_file_is_a_member() {
    let content = read(pdf_with(&[""], "/MediaBox[0 0 9 9]", "Terms of sale"), "");
    assert_eq!(members(&content), [("unnamed", "Terms of sale")]);
}

#[test]
fn a_long_till_roll_keeps_its_width() {
    let roll = pdf_with(
        &["BT /Junk 9 Tf 9 9 Td (abc) Tj ET"],
        "/MediaBox[0 0 216 2160]",
        "",
    );
    assert_eq!(draw(&roll, 0).pixels.dimensions(), (600, 6000));
}

#[test]
fn only_a_user_password_locks_a_pdf() {
    assert_eq!(
        refusal(include_bytes!("fixtures/locked.pdf")),
        ReadError::Locked
    );
    assert_eq!(
        read(include_bytes!("fixtures/owner-locked.pdf"), "").text,
        "Total 12.50"
    );
}

#[test]
fn a_cut_pdf_is_refused_or_noted() {
    let whole = pdf(&[&show(50, 700, "Kept")]);
    assert_eq!(refusal(&whole[..200]), ReadError::Damaged);
    let content = read(&whole[..whole.len() - 20], "");
    assert_eq!((&*content.text, content.notes.len()), ("Kept", 1));
}

#[test]
fn every_invoice_syntax_gives_the_same_fields() {
    let cii = |root: &str, header: &str| {
        format!(
            "<?xml version='1.0'?><r:{root}><r:{header}><ID>A-17</ID><TypeCode>381</TypeCode>
            <IssueDateTime><DateTimeString>20250304</DateTimeString></IssueDateTime></r:{header}>
            <Transaction><Agreement><SellerTradeParty><Name>Nuts &amp; Bolts</Name></SellerTradeParty>
            <BuyerTradeParty><Name>Buyer</Name></BuyerTradeParty></Agreement>
            <Settlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><SpecifiedTradePaymentTerms>
            <DueDateDateTime><DateTimeString>20250403</DateTimeString></DueDateDateTime>
            </SpecifiedTradePaymentTerms><Summation><GrandTotalAmount>1234.5</GrandTotalAmount>
            <TaxTotalAmount>197.1</TaxTotalAmount><DuePayableAmount>0</DuePayableAmount>
            </Summation></Settlement></Transaction></r:{root}>"
        )
    };
    let ubl = "<CreditNote xmlns='urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2'>
        <ID>A-17</ID><IssueDate>2025-03-04</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
        <AccountingSupplierParty><Party><PartyName><Name>Nuts &#38; Bolts</Name></PartyName></Party>
        </AccountingSupplierParty><PaymentMeans><PaymentDueDate>2025-04-03</PaymentDueDate></PaymentMeans>
        <TaxTotal><TaxAmount>197.10</TaxAmount></TaxTotal>
        <LegalMonetaryTotal><TaxInclusiveAmount>1234.5000</TaxInclusiveAmount>
        <PayableAmount>0</PayableAmount></LegalMonetaryTotal><Line><ID>1</ID></Line></CreditNote>";
    let expected = Some(Invoice {
        number: Some("A-17".into()),
        issued: "2025-03-04".parse().ok(),
        due: "2025-04-03".parse().ok(),
        total: Some("1234.50".into()),
        tax: Some("197.10".into()),
        payable: Some("0.00".into()),
        currency: Some("EUR".into()),
        seller: Some("Nuts & Bolts".into()),
        credit_note: true,
    });
    for xml in [
        cii("CrossIndustryInvoice", "ExchangedDocument"),
        cii("CrossIndustryDocument", "HeaderExchangedDocument"),
        ubl.to_owned(),
    ] {
        assert_eq!(read(make::utf16(&xml), "").metadata.invoice, expected);
        assert_eq!(
            read(pdf_with(&[""], "/MediaBox[0 0 9 9]", &xml), "")
                .metadata
                .invoice,
            expected
        );
    }
    assert_eq!(
        read("<Invoice><ID>1</ID></Invoice>", "a.xml")
            .metadata
            .invoice,
        None
    );
}
