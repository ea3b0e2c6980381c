use dz_classify::{Classification, Field};
use dz_types::Money;

use crate::{pdf, shown};

fn invoice(rest: &str) -> Classification {
    pdf(&format!(
        "Fern Tools Ltd\nInvoice\nInvoice date: 2026-03-14\n{rest}"
    ))
}

fn priced(answer: &Classification) -> String {
    let currency = answer.total.as_ref().and_then(Money::currency);
    format!("{} {}", shown(answer.total.as_ref()), shown(currency))
}

#[test]
fn an_amount_is_read_however_it_is_spelt() {
    for (printed, expected) in [
        ("7€90", "7.90 EUR"),
        ("NOK 2 500,-", "2500.00 NOK"),
        ("(£12.50)", "-12.50 GBP"),
        ("£12.50 CR", "-12.50 GBP"),
        ("KWD 12.345", "12.345 KWD"),
        ("IDR 12.345", "12345.00 IDR"),
    ] {
        let answer = invoice(&format!("Total  {printed}"));
        assert_eq!(priced(&answer), expected, "{printed}");
    }
}

#[test]
fn the_total_is_what_was_paid_in_the_paper_s_own_currency() {
    for (lines, expected) in [
        (
            "Subtotal  £40.00\nVAT 20%  £8.00\nAmount  £48.00\nTip  £6.00\nTotal  £54.00",
            "54.00 GBP",
        ),
        (
            "Total  €80.00\nExchange rate 1.1000\nTotal in USD  $88.00",
            "80.00 EUR",
        ),
        (
            "Total excl. VAT  €50.00\nVAT 21%  €10.50\nTotal incl. VAT  €60.50",
            "60.50 EUR",
        ),
    ] {
        let answer = pdf(&format!("Fern Cafe\nReceipt\n2026-03-14 19:02\n{lines}"));
        assert_eq!(priced(&answer), expected, "{lines}");
    }
}

#[test]
fn a_shared_sign_follows_the_country_and_is_unsure_without_one() {
    for (lines, expected, is_sure) in [
        ("Toronto, ON M5V 2T6\nTotal  $20.00", "20.00 CAD", true),
        ("ABN 12 345 678 901\nTotal  $20.00", "20.00 AUD", true),
        ("Salem, OR 97301\nTotal  $20.00", "20.00 USD", true),
        ("Tel +47 22 00 00 00\nTotal  kr 20,00", "20.00 NOK", true),
        ("Total  $20.00", "20.00 USD", false),
    ] {
        let answer = invoice(lines);
        assert_eq!(
            (priced(&answer).as_str(), answer.is_sure_of(Field::Currency)),
            (expected, is_sure),
            "{lines}"
        );
    }
}

#[test]
fn the_tax_is_that_of_all_rates_together() {
    for (lines, tax) in [
        ("Subtotal  £40.00\nVAT 20%  £8.00\nTotal  £48.00", "8.00"),
        (
            "Subtotal  €150.00\nVAT 7%  €3.50\nVAT 19%  €19.00\nTotal  €172.50",
            "22.50",
        ),
        ("Saw  £40.00\nShipping  £8.00\nTotal  £48.00", "-"),
    ] {
        assert_eq!(shown(invoice(lines).tax), tax, "{lines}");
    }
}

#[test]
fn an_invoice_is_paid_only_if_it_says_so() {
    for (lines, paid) in [
        ("PAID\nTotal  £48.00", Some(true)),
        (
            "Total  £48.00\nAmount paid  £48.00\nBalance due  £0.00",
            Some(true),
        ),
        ("Total  £48.00\nDue date: 2026-04-13", Some(false)),
        ("Status: unpaid\nTotal  £48.00", Some(false)),
        ("Total  £48.00", None),
    ] {
        let answer = invoice(lines);
        assert_eq!(
            (shown(answer.total).as_str(), answer.paid),
            ("48.00", paid),
            "{lines}"
        );
    }
}
