use dz_read::Format;
use jiff::civil::date;

use crate::{content, named, pdf, shown};

#[test]
fn a_labelled_statement_date_beats_an_export_s_last_row() {
    for label in [
        "Statement date: 3 January 2026",
        "Statement date  2026-01-03",
    ] {
        let table = format!(
            "Account statement\n{label}\nDate  Details  Debit  Balance\n2025-12-02  Tea  4.20  1000.00\n2025-12-30  Rent  700.00  300.00"
        );
        let answer = named("export.csv", &content(Format::Csv, &table));
        assert_eq!(shown(answer.date), "2026-01-03", "{label}");
    }
}

#[test]
fn birth_dates_and_far_years_lose() {
    for rival in ["Date of birth: 1984-07-21", "Date: 2062-03-14"] {
        let bill = format!("Fern Dental\nInvoice\n{rival}\nTotal  £48.00");
        assert_eq!(pdf(&bill).date, None, "{rival}");
        let dated = pdf(&format!("{bill}\nIssued 14 March 2026"));
        assert_eq!(shown(dated.date), "2026-03-14", "{rival}");
    }
}

#[test]
fn an_unset_camera_clock_dates_nothing() {
    for (taken, expected) in [
        (date(1970, 1, 1), "-"),
        (date(2000, 1, 1), "-"),
        (date(2091, 5, 6), "-"),
        (date(2009, 5, 6), "2009-05-06"),
    ] {
        let mut photo = content(Format::Picture, "");
        photo.metadata.camera = Some("Kestrel K2".into());
        photo.metadata.date = Some(taken);
        assert_eq!(shown(named("IMG_2041.jpg", &photo).date), expected);
    }
}

#[test]
fn a_short_date_may_put_the_year_first() {
    let receipt = "青葉商店\n領収書\n26/03/14 14:02\n合計  ¥1,200\nお預り  ¥2,000\nお釣り  ¥800";
    assert_eq!(shown(pdf(receipt).date), "2026-03-14");
}
