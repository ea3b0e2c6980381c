use dz_classify::{Prototypes, Subject, classify};
use dz_read::{Content, Format};
use dz_types::Kind;

use crate::{RECEIPT, content, named};

#[test]
fn some_formats_settle_the_kind() {
    for (name, format, kind) in [
        ("invoice.exe", Format::Program, Kind::Installer),
        ("app.apk", Format::Archive, Kind::Installer),
        ("receipts.zip", Format::Archive, Kind::Other),
        ("a.pdf.crdownload", Format::Pdf, Kind::Temp),
        ("a.pdf", Format::Empty, Kind::Temp),
        ("a.ics", Format::Calendar, Kind::Calendar),
        ("a.pptx", Format::Slides, Kind::Presentation),
    ] {
        let answer = named(name, &content(format, ""));
        assert_eq!(
            (answer.category, answer.confidence > 0.9),
            (kind, true),
            "{name}"
        );
    }
}

#[test]
fn a_bank_s_export_is_a_statement_and_other_tables_are_not() {
    let kind = |text| named("export.csv", &content(Format::Csv, text)).category;
    assert_eq!(
        kind("Date  Details  Debit  Credit  Balance\n2026-01-02  Rent  700.00  300.00"),
        Kind::Statement
    );
    assert_eq!(
        kind("Konto 12\nBuchungstag;Verwendungszweck;Betrag\n02.01.2026;Miete;-700,00"),
        Kind::Statement
    );
    assert_eq!(
        kind("Date  Product  Amount\n2026-01-02  Chairs  700.00\nTotal  700.00"),
        Kind::Spreadsheet
    );
}

#[test]
fn content_outweighs_a_misleading_name() {
    assert_eq!(
        named("invoice.pdf", &content(Format::Pdf, RECEIPT)).category,
        Kind::Receipt
    );
}

#[test]
fn a_name_alone_gives_a_doubtful_kind_and_no_facts() {
    let answer = named("Rechnung Dach.pdf", &Content::default());
    assert_eq!(answer.category, Kind::Invoice);
    assert!(answer.confidence < 0.5);
    assert_eq!(
        (answer.date, answer.total, answer.vendor),
        (None, None, None)
    );
}

#[test]
fn a_picture_goes_by_its_nearest_description_at_any_scale_of_similarity() {
    let descriptions = Prototypes::descriptions();
    let picture = content(Format::Picture, "");
    for (near, far) in [(0.9_f32, 0.1_f32), (0.62, 0.6)] {
        let unit = |cosine: f32| vec![cosine, (1.0 - cosine * cosine).sqrt()];
        let vectors = descriptions.iter().map(|text| {
            unit(if *text == "a store receipt" {
                near
            } else {
                far
            })
        });
        let mut subject = Subject::new("IMG_2041.jpg", &picture);
        subject.picture_vector = Some(&[1.0, 0.0]);
        let answer = classify(&subject, Some(&Prototypes::new(vectors.collect())));
        assert_eq!(answer.category, Kind::Receipt);
        assert!(answer.confidence > 0.5);
    }
}

#[test]
fn vectors_of_another_model_are_ignored() {
    let picture = content(Format::Picture, "");
    let mut subject = Subject::new("IMG_2041.jpg", &picture);
    subject.picture_vector = Some(&[1.0, 0.0]);
    let prototypes = Prototypes::new(vec![vec![1.0]; Prototypes::descriptions().len()]);
    assert_eq!(
        classify(&subject, Some(&prototypes)),
        classify(&subject, None)
    );
}

#[test]
fn kinds_survive_being_stored() {
    for kind in Kind::ALL {
        assert_eq!(kind.to_string().parse(), Ok(kind));
        assert_eq!(serde_json::to_value(kind).unwrap(), kind.as_str());
    }
}

#[test]
fn a_bank_s_table_is_known_with_numbered_headings_or_none() {
    for (text, kind) in [
        (
            "Date  Text 1  Text 2  Debit  Credit\n2026-01-02  Tea  Shop  4.20",
            Kind::Statement,
        ),
        (
            "2026-01-02  Tea  -4.20\n2026-01-03  Rent  -700.00\n2026-01-04  Wages  900.00",
            Kind::Statement,
        ),
        (
            "2026-01-02  North  4.20\n2026-01-03  South  7.10\n2026-01-04  East  9.00",
            Kind::Spreadsheet,
        ),
    ] {
        assert_eq!(
            named("a.csv", &content(Format::Csv, text)).category,
            kind,
            "{text}"
        );
    }
}

#[test]
fn source_code_is_never_a_receipt() {
    let code = "def receipt(order):\n    print(\"Receipt\")\n    subtotal = 10.00\n    tax = 0.80\n    total = 10.80\n    cash = 20.00\n    change = 9.20\n    return total";
    for name in ["till.py", "till.txt", "till"] {
        let answer = named(name, &content(Format::Text, code));
        assert_eq!(
            (answer.category, answer.total),
            (Kind::Other, None),
            "{name}"
        );
    }
}
