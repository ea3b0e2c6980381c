use image::{GrayImage, ImageFormat};

use super::make::{self, zip};
use super::{members, read, try_draw};
use crate::limits::{MAX_DEPTH, MAX_MEMBERS};

#[test]
fn attachments_and_forwarded_mail_are_read() {
    let bill = make::pdf(&[&make::show(9, 9, "Total 4.50")]);
    let headers = "Content-Type: application/pdf; name=bill.pdf\n";
    let mail = make::mail_with(headers, &bill);
    assert_eq!(members(&read(&mail, "")), [("bill.pdf", "Total 4.50")]);

    let inner = String::from_utf8(mail).unwrap().replace("outer", "inner");
    let forwarded = read(
        make::mail_with("Content-Type: message/rfc822\n", inner.as_bytes()),
        "",
    );
    assert_eq!(forwarded.members[0].name, "Papers.eml");
    assert_eq!(
        members(&forwarded.members[0].content),
        [("bill.pdf", "Total 4.50")]
    );
}

#[test]
fn an_outlook_message_gives_its_headers_body_and_attachments() {
    let content = read(make::msg(), "");
    assert_eq!(
        content.text,
        "From: Café Nord\nSubject: Café bill\nDate: 2025-03-04\n\nThank you\n\nAttachment: bill.txt\nAttachment: Order.msg"
    );
    assert_eq!(
        members(&content),
        [("bill.txt", "Total 4.50"), ("Order.msg", "One tea")]
    );
}

#[test]
fn a_pasted_picture_can_be_drawn_and_a_bullet_is_left_out() {
    let png = |side| make::picture(GrayImage::new(side, side), ImageFormat::Png);
    let docx = zip(&[
        ("word/document.xml", b"<d/>".to_vec()),
        ("word/media/image1.png", png(16)),
        ("word/media/image2.png", png(300)),
    ]);
    let outer = zip(&[("a.txt", b"Ash".to_vec()), ("b.docx", docx)]);
    let holder = &read(&outer, "").members[1];
    assert_eq!(members(&holder.content), [("image2.png", "")]);
    let numbers = [holder.number, holder.content.members[0].number];
    assert_eq!(
        try_draw(&outer, "", &numbers, 0).unwrap().pixels.width(),
        300
    );
}

#[test]
fn every_sort_of_archive_gives_its_documents() {
    let expected = [("a.txt", "Ash\n"), ("trees/b.txt", "Beech\n")];
    assert_eq!(members(&read(zip(&expected), "")), expected);
    assert_eq!(
        members(&read(include_bytes!("fixtures/papers.7z"), "")),
        expected
    );
    assert_eq!(members(&read(make::gzip(b"Ash"), "")), [("unnamed", "Ash")]);
}

#[test]
fn a_bad_member_costs_one_line_and_the_rest_is_read() {
    let bomb = make::gzip(&vec![b'a'; 1 << 20]).repeat(600);
    let content = read(
        zip(&[
            ("bomb.gz", &bomb[..]),
            ("locked.pdf", include_bytes!("fixtures/locked.pdf")),
            ("locked.7z", include_bytes!("fixtures/locked.7z")),
            ("cut.pdf", b"%PDF-1.7"),
            ("tool.exe", b"MZ"),
            ("../../\x1b[2Jnote.txt", b"Kept"),
        ]),
        "",
    );
    assert_eq!(
        members(&content).last(),
        Some(&("../../[2Jnote.txt", "Kept"))
    );
    assert_eq!(
        content.notes,
        [
            "bomb.gz: unnamed: Not read, as it is too large unpacked: the limit is 512 MB.",
            "locked.pdf and 1 more: Not read, as it is locked with a password.",
            "cut.pdf: Not read, as it is damaged or cut short.",
            "tool.exe: Not opened, as it is not named as a document or a picture.",
        ]
    );
}

#[test]
fn depth_and_count_are_limited() {
    let nest = |depth| {
        (1..depth).fold(zip(&[("a.txt", "Core")]), |inner, _| {
            zip(&[("a.zip", inner)])
        })
    };
    assert_eq!(read(nest(MAX_DEPTH), "").notes, [""; 0]);
    let notes = read(nest(50), "").notes;
    assert!(notes.len() == 1 && notes[0].ends_with("more than 4 files deep."));

    let names: Vec<_> = (0..MAX_MEMBERS + 50)
        .map(|number| format!("{number}.txt"))
        .collect();
    let content = read(
        zip(&Vec::from_iter(names.iter().map(|name| (&**name, "Leaf")))),
        "",
    );
    assert_eq!(content.members.len(), MAX_MEMBERS);
    assert_eq!(
        content.notes,
        ["200.txt and 49 more: Not read, as the limit is 200 files inside one."]
    );
}
