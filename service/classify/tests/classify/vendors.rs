use dz_classify::{Field, classify};
use dz_read::Format;

use crate::{RECEIPT, content, pdf, shown, subject};

const BILL: &str = "Invoice date: 2026-03-14\nSaw  £48.00\nTotal  £48.00";

#[test]
fn the_vendor_is_the_seller_and_not_the_addressee() {
    for paper in [
        format!("Invoice\nBill to:\nMoss Hardware Ltd\nFrom:\nFern Tools Ltd\n{BILL}"),
        format!(
            "Moss Hardware Ltd\n4 Mill Lane\nInvoice\n{BILL}\nFern Tools Ltd\nbilling@ferntools.example"
        ),
        format!("Invoice\nDear customer,\n{BILL}\n© 2026 Fern Tools Ltd. All rights reserved."),
    ] {
        assert_eq!(shown(pdf(&paper).vendor), "Fern Tools Ltd", "{paper}");
    }
}

#[test]
fn a_payment_service_is_not_the_seller() {
    let paper = "Quickpay\nReceipt\n2026-03-14\nMerchant: Fern Tools\nTotal  £48.00\nPayment processed by Quickpay";
    assert_eq!(shown(pdf(paper).vendor), "Fern Tools");
}

#[test]
fn labels_greetings_and_towns_are_no_vendors() {
    for head in [
        "Customer number",
        "Thank you for your order!",
        "Hello again,",
        "10115 Berlin",
        "Sheet1",
    ] {
        let answer = pdf(&format!("{head}\nInvoice\n{BILL}"));
        assert_eq!(answer.vendor, None, "{head}");
    }
}

#[test]
fn an_unsure_vendor_stays_out_of_the_title() {
    let answer = pdf(&format!("Invoice\nMoss Hardware  Fern Tools\n{BILL}"));
    assert!(answer.unsure.contains(&Field::Vendor));
    assert_eq!(answer.title, "invoice");
}

#[test]
fn one_sender_gets_one_spelling() {
    let paper = content(Format::Pdf, &RECEIPT.to_uppercase());
    let senders = ["Juniper Market".to_owned()];
    let mut known = subject("scan0001.pdf", &paper);
    known.senders = &senders;
    assert_eq!(shown(classify(&known, None).vendor), "Juniper Market");
}
