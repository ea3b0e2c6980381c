//! Invoices and bank statements.

use crate::letter::Letter;

pub(crate) fn plumber_invoice() -> Vec<u8> {
    Letter::new(
        "Copperline Plumbing",
        "77 Canal Street, Fairhaven · 555-0119",
        0x1f6f8b,
    )
    .title("Invoice")
    .facts(&[
        ("Invoice number", "CP-2026-1187"),
        ("Invoice date", "December 16, 2026"),
        ("Due date", "January 15, 2027"),
        ("Bill to", "Apartment 4B, 12 Orchard Lane, Fairhaven"),
    ])
    .table(&[
        "Description|Qty|Amount",
        "Repair of leaking pipe under kitchen sink (hours)|2|$190.00",
        "Mixer tap, brushed steel|1|$124.00",
        "Trap and seals|1|$36.00",
    ])
    .totals(&[
        ("Subtotal", "$350.00"),
        ("Sales tax 8%", "$28.00"),
        ("Amount due", "$378.00"),
    ])
    .text("Please pay by bank transfer within 30 days, and quote the invoice number.")
    .pdf()
}

pub(crate) fn german_invoice() -> Vec<u8> {
    Letter::new("Radwerk Nordlicht GmbH", "Speichenweg 8 · 24103 Kiel · post@radwerk-nordlicht.example", 0x2e7045)
        .title("Rechnung")
        .facts(&[("Rechnungsnummer", "RE-48213"), ("Rechnungsdatum", "17.04.2026"), ("Fällig am", "01.05.2026"), ("Kundennummer", "10592")])
        .table(&[
            "Leistung|Menge|Betrag",
            "Große Fahrrad-Inspektion|1|79,00 €",
            "Kette und Kassette erneuert|1|58,00 €",
            "Bremsbeläge, vorne und hinten|2|23,00 €",
        ])
        .totals(&[("Nettobetrag", "160,00 €"), ("MwSt. 19 %", "30,40 €"), ("Gesamtbetrag", "190,40 €")])
        .text("Bitte überweisen Sie den Betrag innerhalb von 14 Tagen unter Angabe der Rechnungsnummer.\nVielen Dank für Ihren Auftrag und gute Fahrt!")
        .pdf()
}

pub(crate) fn electricity_invoice() -> Vec<u8> {
    Letter::new(
        "Brightwater Energy",
        "PO Box 310, Fairhaven · billing@brightwater.example",
        0xb9770e,
    )
    .title("Electricity invoice")
    .facts(&[
        ("Invoice number", "BW-8841-0925"),
        ("Invoice date", "September 3, 2025"),
        ("Due date", "September 24, 2025"),
        ("Supply address", "Apartment 4B, 12 Orchard Lane, Fairhaven"),
        ("Meter readings", "18,204 to 18,516"),
    ])
    .table(&[
        "Charge|Units|Amount",
        "Electricity used in August, kWh|312|$68.64",
        "Standing charge, days|31|$12.40",
    ])
    .totals(&[
        ("Subtotal", "$81.04"),
        ("Tax 5%", "$4.05"),
        ("Amount due", "$85.09"),
    ])
    .text("Please pay by the due date to avoid a late fee.")
    .pdf()
}

pub(crate) fn bank_statement() -> Vec<u8> {
    Letter::new(
        "Harborstone Bank",
        "1 Exchange Square, Fairhaven · harborstone.example",
        0x22386b,
    )
    .title("Account statement")
    .facts(&[
        ("Statement date", "October 31, 2026"),
        ("Period", "October 1 to October 31, 2026"),
        ("Checking account", "ending 2906"),
        ("Opening balance", "$2,410.55"),
    ])
    .table(&[
        "Date|Transaction|Amount|Balance",
        "Oct 1|Rent, Orchard Lane Lettings|-1,150.00|1,260.55",
        "Oct 6|Direct debit, Brightwater Energy|-78.30|1,182.25",
        "Oct 11|Card, Juniper Market|-42.92|1,139.33",
        "Oct 17|Cash withdrawal|-60.00|1,079.33",
        "Oct 22|Card, Ember Fox Coffee|-9.80|1,069.53",
        "Oct 28|Salary|3,120.00|4,189.53",
        "Oct 29|Transfer to savings|-500.00|3,689.53",
    ])
    .totals(&[
        ("Deposits", "$3,120.00"),
        ("Withdrawals", "$1,841.02"),
        ("Closing balance", "$3,689.53"),
    ])
    .text("Tell us within 60 days if you do not recognise a transaction.")
    .pdf()
}

pub(crate) fn bank_export() -> Vec<u8> {
    let rows = "\
Date,Description,Debit,Credit,Balance
2026-06-01,Rent Orchard Lane Lettings,1150.00,,905.10
2026-06-05,Direct debit Brightwater Energy,71.45,,833.65
2026-06-09,Card Paper Heron Books,44.50,,789.15
2026-06-13,Card Juniper Market,58.17,,730.98
2026-06-20,Cash withdrawal,40.00,,690.98
2026-06-26,Salary,,3120.00,3810.98
2026-06-29,Transfer to savings,500.00,,3310.98
2026-06-30,Interest,,0.84,3311.82
";
    rows.replace('\n', "\r\n").into()
}
