use super::{make, read};
use crate::Format;
use crate::limits::MAX_TEXT_BYTES;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let semicolons = "Konto\r\n\r\nEmpfänger;Betrag\r\nBäckerei Süd;4,50\r\n;\r\n";
    for bytes in [
        semicolons.as_bytes().to_vec(),
        make::utf16(&semicolons.replace(';', "\t")),
        format!("\u{feff}sep=;\n{semicolons}").into(),
        "Konto\nEmpfänger,Betrag\n\"Bäckerei Süd\",\"4,50\"".into(),
    ] {
        let content = read(bytes, "Export.CSV");
        assert_eq!(content.format, Format::Csv);
        assert_eq!(content.text, "Konto\nEmpfänger  Betrag\nBäckerei Süd  4,50");
    }
}

#[test]
fn serial_numbers_are_dates_only_in_a_date_column() {
    let content = read(
        "Export\nBooking Date;Amount\n45720;45721\n45722,5;12",
        "a.csv",
    );
    assert_eq!(
        content.text,
        "Export\nBooking Date  Amount\n2025-03-04  45721\n2025-03-06  12"
    );
}

#[test]
fn text_is_composed_and_cannot_steer_a_terminal() {
    assert_eq!(
        read("Cafe\u{301}\r\n\u{1b}[2J\u{202e}ok", "a.txt").text,
        "Café\n[2Jok"
    );
}

#[test]
fn long_text_is_cut_with_a_note() {
    let content = read("한".repeat(MAX_TEXT_BYTES / 2), "long.txt");
    assert_eq!(content.text, "한".repeat(MAX_TEXT_BYTES / 3));
    assert_eq!(content.notes.len(), 1);
}

#[test]
fn markdown_gives_its_first_heading() {
    let content = read("```\n# comment\n```\n## Packing list\n", "a.md");
    assert_eq!(content.metadata.heading.as_deref(), Some("Packing list"));
}

#[test]
fn a_page_gives_what_a_browser_shows() {
    let page =
        "<!DOCTYPE html><title>Order</title><script>if (a<b) '<p>no'</script><style>p{}</style>
        <h1>Thank <b>you</b></h1><table><tr><td><p>Total</p><td>&euro;4.50<tr><td>Paid</table>";
    let content = read(page, "order.pdf");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Html, "Order\nThank you\nTotal  €4.50\nPaid")
    );
    assert_eq!(content.metadata.title.as_deref(), Some("Order"));
    assert_eq!(content.metadata.heading.as_deref(), Some("Thank you"));
}

#[test]
fn mail_gives_headers_body_and_attachment_names() {
    let content = read(make::MAIL, "");
    assert_eq!(
        content.text,
        "From: Café Nord <till@example.com>\nTo: home@example.org\nSubject: Your order\n\
         Date: 2025-03-04\n\nTotal  4.50\n\nAttachment: bill.pdf"
    );
    assert_eq!(content.metadata.sender.as_deref(), Some("Café Nord"));
    assert_eq!(read(make::utf16(make::MAIL), ""), content);
}

#[test]
fn a_calendar_is_dated_by_its_first_event() {
    let content = read(make::CALENDAR, "");
    assert_eq!(
        content.text,
        "Boiler service\nStart: 2025-03-04 23:30 Europe/Oslo\nEnd: 2025-03-05 01:00 UTC\n\
         Place: Cellar, left\nOrganiser: Warm Homes\nBring\nthe key"
    );
    assert_eq!(content.metadata.date, "2025-03-04".parse().ok());
    assert_eq!(
        read(make::utf16(&make::CALENDAR.replace('\r', "")), ""),
        content
    );
}

#[test]
fn apple_mail_reads_like_any_other() {
    let emlx = format!(
        "{}   \n{}<?xml?><plist>flags</plist>",
        make::MAIL.len(),
        make::MAIL
    );
    assert_eq!(read(emlx, ""), read(make::MAIL, ""));
}

#[test]
fn a_saved_page_reads_like_the_page() {
    let mhtml = "From: <Saved by Blink>\nSubject: Order\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n\
        --b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9</p>\n--b--\n";
    let archive = "<?xml version='1.0'?><plist><dict><key>WebMainResource</key><dict>\
        <key>WebResourceData</key><data>PHA+Q2Fmw6k8L3A+</data></dict></dict></plist>";
    for saved in [mhtml, archive] {
        let content = read(saved, "");
        assert_eq!((content.format, &*content.text), (Format::Html, "Café"));
    }
}

#[test]
fn a_reservation_in_a_script_is_read_but_other_scripts_are_not() {
    let page = r#"<html><script>var secret = 1</script><script type="application/ld+json">
        {"@context": "http://schema.org", "@type": "TrainReservation", "reservationNumber": "K7Q2ZP"}
        </script><p>Thank you"#;
    assert_eq!(
        read(page, "a.html").text,
        "Thank you\nreservation number: K7Q2ZP"
    );
}

#[test]
fn a_stray_zero_byte_does_not_make_text_binary() {
    let content = read(b"Milk 2.49\0\nTotal 2.49", "a.txt");
    assert_eq!(content.text, "Milk 2.49\nTotal 2.49");
}

#[test]
fn of_a_mails_two_bodies_the_html_one_is_read() {
    let mail = "From: a@example.org\nSubject: Order\nContent-Type: multipart/alternative; boundary=x\n\n\
                --x\nContent-Type: text/plain\n\nView it in a browser.\n--x\nContent-Type: text/html\n\n<p>Total 4.20</p>\n--x--\n";
    let content = read(mail, "a.eml");
    assert!(
        content.text.ends_with("Order\n\nTotal 4.20"),
        "{}",
        content.text
    );
}

#[test]
fn an_event_in_utc_takes_its_calendar_s_zone_or_waits_for_the_user_s() {
    let event = |zone: &str| {
        let text = format!(
            "BEGIN:VCALENDAR\r\n{zone}BEGIN:VEVENT\r\nSUMMARY:Call\r\nDTSTART:20260314T223000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        let metadata = read(text, "call.ics").metadata;
        (metadata.date, metadata.moment)
    };
    assert_eq!(
        event("X-WR-TIMEZONE:Asia/Tokyo\r\n"),
        ("2026-03-15".parse().ok(), None)
    );
    assert_eq!(event("").1, "2026-03-14T22:30:00Z".parse().ok());
}
