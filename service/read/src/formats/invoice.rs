//! Electronic invoices: CII (which Factur-X and both ZUGFeRD versions use) and UBL.

use crate::Invoice;
use crate::text::{label, leading_date};
use crate::xml;

/// The UNTDID 1001 document types that credit the buyer.
const CREDIT_NOTE_CODES: [&str; 9] = ["81", "83", "261", "262", "296", "308", "381", "396", "532"];

/// The invoice in an XML document, if it is one.
pub(super) fn parse(document: &str) -> Option<Invoice> {
    let is_ubl = document.contains("urn:oasis:names:specification:ubl:");
    let mut invoice = Invoice::default();
    xml::leaves(document, |path, value| match path {
        ["CrossIndustryInvoice" | "CrossIndustryDocument", rest @ ..] => {
            take_cii(&mut invoice, rest, value);
        }
        [root @ ("Invoice" | "CreditNote"), rest @ ..] if is_ubl => {
            invoice.credit_note |= *root == "CreditNote";
            take_ubl(&mut invoice, rest, value);
        }
        _ => {}
    })
    .ok()?;
    (invoice.number.is_some() || invoice.total.is_some()).then_some(invoice)
}

fn take_cii(invoice: &mut Invoice, path: &[&str], value: &str) {
    match path {
        ["ExchangedDocument" | "HeaderExchangedDocument", rest @ ..] => match rest {
            ["ID"] => invoice.number = label(value),
            ["TypeCode"] => invoice.credit_note = CREDIT_NOTE_CODES.contains(&value),
            ["IssueDateTime", ..] => invoice.issued = leading_date(value),
            _ => {}
        },
        // Below the transaction and its agreement or settlement; line items lie deeper.
        [_, _, rest @ ..] => match rest {
            ["SellerTradeParty", "Name"] => invoice.seller = label(value),
            ["InvoiceCurrencyCode"] => invoice.currency = currency(value),
            ["SpecifiedTradePaymentTerms", "DueDateDateTime", ..] => {
                invoice.due = invoice.due.or(leading_date(value));
            }
            [_, "GrandTotalAmount"] => invoice.total = amount(value),
            // A second one is the same tax in the currency of the accounts.
            [_, "TaxTotalAmount"] if invoice.tax.is_none() => invoice.tax = amount(value),
            [_, "DuePayableAmount"] => invoice.payable = amount(value),
            _ => {}
        },
        _ => {}
    }
}

fn take_ubl(invoice: &mut Invoice, path: &[&str], value: &str) {
    match path {
        ["ID"] => invoice.number = label(value),
        ["InvoiceTypeCode"] => invoice.credit_note = CREDIT_NOTE_CODES.contains(&value),
        ["IssueDate"] => invoice.issued = leading_date(value),
        ["DueDate"] | ["PaymentMeans", "PaymentDueDate"] => {
            invoice.due = invoice.due.or(leading_date(value));
        }
        ["DocumentCurrencyCode"] => invoice.currency = currency(value),
        ["LegalMonetaryTotal", "TaxInclusiveAmount"] => invoice.total = amount(value),
        ["LegalMonetaryTotal", "PayableAmount"] => {
            invoice.payable = amount(value);
            invoice.total = invoice.total.take().or(amount(value));
        }
        ["TaxTotal", "TaxAmount"] if invoice.tax.is_none() => invoice.tax = amount(value),
        ["AccountingSupplierParty", "Party", "PartyName", "Name"]
        | [
            "AccountingSupplierParty",
            "Party",
            "PartyLegalEntity",
            "RegistrationName",
        ] if invoice.seller.is_none() => {
            invoice.seller = label(value);
        }
        _ => {}
    }
}

fn currency(code: &str) -> Option<String> {
    (code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| code.to_ascii_uppercase())
}

/// Respells an XML decimal, without passing through a float.
fn amount(decimal: &str) -> Option<String> {
    let (sign, digits) = match decimal.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => ("", decimal.trim_start_matches('+')),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let whole: u64 = whole.parse().ok()?;
    let fraction = fraction.trim_end_matches('0');
    (fraction.len() <= 6 && fraction.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| format!("{sign}{whole}.{fraction:0<2}"))
}
