use dz_classify::{Classification, Field};
use dz_read::{Format, Invoice};
use jiff::civil::date;

use crate::{RECEIPT, content, named, pdf, shown};

pub(crate) fn summary(answer: Classification) -> String {
    let facts = [
        shown(answer.date),
        shown(answer.total.as_ref()),
        shown(answer.total.as_ref().and_then(dz_types::Money::currency)),
        shown(answer.vendor),
        shown(answer.due_date),
        shown(answer.document_number),
    ];
    format!("{}; {}", answer.category, facts.join("; "))
}

/// Each text follows a line with its kind, date, total, currency, vendor, due date and number.
pub(crate) fn cases(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split("=== ")
        .skip(1)
        .map(|case| case.split_once('\n').unwrap())
}

fn short_texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    cases(include_str!("short-texts.txt"))
}

#[test]
fn an_exported_statement_is_dated_by_its_last_transaction() {
    let table = "Date  Details  Debit  Balance\n2026-01-30  Rent  700.00  300.00\n2026-01-02  Tea  4.20  1000.00";
    assert_eq!(
        shown(named("export.csv", &content(Format::Csv, table)).date),
        "2026-01-30"
    );
}

#[test]
fn short_texts_get_their_kind_and_facts_in_every_language() {
    let mut misses = Vec::new();
    for (expected, text) in short_texts() {
        for format in [Format::Pdf, Format::Text] {
            let answer = named("scan0001", &content(format, text));
            let (confidence, found) = (answer.confidence, summary(answer));
            if found != expected || confidence < 0.5 {
                misses.push(format!(
                    "expected {expected}\n   found {found} ({format:?}, {confidence})"
                ));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn line_endings_blank_rows_and_tabs_change_nothing() {
    for (_, text) in short_texts() {
        let untidy = format!(
            "\u{feff}\r\n{}",
            text.replace('\n', " \r\n\r\n").replace("  ", "\t")
        );
        assert_eq!(summary(pdf(&untidy)), summary(pdf(text)));
    }
}

#[test]
fn day_and_month_are_settled_by_the_document() {
    let dated = |rest: &str| shown(pdf(&format!("Invoice\nInvoice date: 03/04/2026\n{rest}")).date);
    assert_eq!(dated("Total $5.00"), "2026-03-04");
    assert_eq!(dated("Total 5,00 €"), "2026-04-03");
    assert_eq!(dated("Tel +44 20 7946 0000\nTotal $5.00"), "2026-04-03");
    assert_eq!(dated("Salem, OR 97301\nTotal 5.00"), "2026-03-04");
    assert_eq!(dated("Total $5.00\nDue 17/04/2026"), "2026-04-03");
    assert_eq!(dated("Total 5.00\nDue 04/17/2026"), "2026-03-04");
}

#[test]
fn an_ambiguous_date_is_left_blank_with_the_reason() {
    let answer = pdf("Invoice\nInvoice date: 03/04/2026\nOrder date: 2026-01-05\nTotal 5.00");
    assert_eq!(answer.date, None);
    assert!(
        answer
            .evidence
            .notes
            .iter()
            .any(|note| note.contains("03/04/2026"))
    );
}

#[test]
fn a_warranty_ends_as_printed_or_after_its_length() {
    let end = |terms: &str| {
        shown(
            pdf(&format!(
                "Warranty card\nPurchase date: 2026-02-14\n{terms}"
            ))
            .valid_until,
        )
    };
    assert_eq!(end("Valid until 2027-03-01"), "2027-03-01");
    assert_eq!(end("Warranty period: 2 years"), "2028-02-14");
    assert_eq!(end("Two-year warranty"), "2028-02-14");
    assert_eq!(
        end("Warranty period  Extended, until 9 March 2029"),
        "2029-03-09"
    );
    assert_eq!(
        end("Motor warranty: 5 years\nBattery warranty: 6 months"),
        "-"
    );
}

#[test]
fn an_e_invoice_outranks_the_printed_page() {
    let mut invoice = Invoice::default();
    invoice.issued = Some(date(2026, 1, 2));
    invoice.total = Some("80.00".into());
    invoice.currency = Some("CHF".into());
    invoice.seller = Some("Alpenlicht AG".into());
    invoice.number = Some("G-4".into());
    invoice.credit_note = true;
    let mut content = content(Format::Pdf, RECEIPT);
    content.metadata.invoice = Some(invoice);
    assert_eq!(
        summary(named("a.pdf", &content)),
        "invoice; 2026-01-02; -80.00; CHF; Alpenlicht AG; -; G-4"
    );
}

#[test]
fn a_photographed_receipt_is_dated_by_its_print() {
    let mut content = content(Format::Picture, RECEIPT);
    content.metadata.date = Some(date(2026, 12, 1));
    assert_eq!(shown(named("IMG_2041.jpg", &content).date), "2026-10-11");
}

#[test]
fn a_screenshot_s_name_may_hold_its_date_but_a_counter_does_not() {
    let picture = content(Format::Picture, "");
    assert_eq!(
        shown(named("Screenshot 2026-03-04 at 10.11.12.png", &picture).date),
        "2026-03-04"
    );
    assert_eq!(
        shown(named("IMG_20260304_101112.jpg", &picture).date),
        "2026-03-04"
    );
    assert_eq!(named("IMG_2034.jpg", &picture).date, None);
}

#[test]
fn rejected_candidates_stay_in_the_evidence() {
    let answer = pdf(RECEIPT);
    let totals = answer
        .evidence
        .candidates
        .iter()
        .filter(|candidate| candidate.field == Field::Total);
    let totals: Vec<_> = totals
        .map(|candidate| (candidate.label.as_str(), candidate.chosen))
        .collect();
    assert_eq!(totals[0], ("total", true));
    assert!(totals.contains(&("change", false)));
}

#[test]
fn a_date_long_before_an_export_s_entries_is_not_its_date() {
    let table = "Date  2024-05-01\nDate  Details  Debit  Balance\n2026-01-30  Rent  700.00  300.00";
    assert_eq!(
        shown(named("export.csv", &content(Format::Csv, table)).date),
        "2026-01-30"
    );
}
