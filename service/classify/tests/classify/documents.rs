use dz_classify::{Field, Flag, classify};
use dz_read::{Format, Invoice};

use crate::{RECEIPT, content, facts::summary, named, pdf, shown, subject};

#[test]
fn two_documents_in_a_file_give_the_first_one_s_facts_and_a_flag() {
    let first =
        "Fern Tools Ltd\nInvoice\nInvoice number: A-17\nInvoice date: 2026-03-14\nTotal  £48.00";
    let second = "Moss Hardware Ltd\nInvoice\nInvoice number: 9051\nInvoice date: 2026-05-02\nTotal  £310.00";
    let both = pdf(&format!("{first}\n{second}"));
    assert!(both.evidence.flags.contains(&Flag::SeveralDocuments));
    assert_eq!(summary(both), summary(pdf(first)));
}

#[test]
fn a_card_slip_under_its_receipt_is_no_second_document() {
    let answer = pdf(&format!(
        "{RECEIPT}\nReceipt\nCard payment\n2026-10-11 14:03\nTotal  $4.20"
    ));
    assert_eq!(answer.evidence.flags.len(), 0);
}

#[test]
fn xml_that_contradicts_its_page_is_flagged() {
    for (stated, disagrees) in [("4.20", false), ("42.00", true)] {
        let mut invoice = Invoice::default();
        invoice.total = Some(stated.into());
        let mut paper = content(Format::Pdf, RECEIPT);
        paper.metadata.invoice = Some(invoice);
        let answer = named("scan0001.pdf", &paper);
        assert_eq!(shown(answer.total.as_ref()), stated);
        assert_eq!(
            answer.evidence.flags.contains(&Flag::XmlDisagrees),
            disagrees
        );
        assert_eq!(answer.unsure.contains(&Field::Total), disagrees);
    }
}

#[test]
fn a_payment_code_tells_the_sum_and_the_payee() {
    let paper = content(
        Format::Pdf,
        "Invoice\n2026-03-14\nMoss Hardware\nFern Tools\nSaw  €12.50\nVoucher value  €80.00",
    );
    let codes = ["BCD\n002\n1\nSCT\n\nFern Tools\nDE00\nEUR12.50".to_owned()];
    let mut coded = subject("scan0001.pdf", &paper);
    coded.codes = &codes;
    let answer = classify(&coded, None);
    assert_eq!(
        [shown(answer.total), shown(answer.vendor)],
        ["12.50", "Fern Tools"]
    );
}
