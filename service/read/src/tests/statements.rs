use super::{make, read};
use crate::Format;

#[test]
fn every_export_gives_the_same_rows() {
    for export in [make::OFX, make::MT940, make::CAMT] {
        let content = read(export, "download.txt");
        let rows = "Account: 4711\nStatement date: 2025-03-31\nClosing balance: 95.50 EUR\n\
                    2025-03-14  Nuts & Bolts  -4.50";
        assert!(content.text.ends_with(rows), "{}", content.text);
        assert_eq!(
            (content.format, content.metadata.date),
            (Format::Statement, "2025-03-31".parse().ok())
        );
    }
}

#[test]
fn a_qif_is_dated_only_if_its_dates_settle_their_order() {
    for day in [
        "3/14'25",
        "14/03/2025",
        "14.3.25",
        "2025-03-14",
        "14 Mar 2025",
    ] {
        let text = read(make::QIF.replace("3/14'25", day), "").text;
        assert!(text.ends_with("2025-03-14  Nuts & Bolts  -4.50"), "{text}");
    }
    let open = read(make::QIF.replace("3/14", "3/4"), "");
    assert!(open.metadata.date.is_none() && open.notes[0].contains("the day or the month"));
}
