use super::make::{self, zip};
use super::{read, refusal};
use crate::{Format, ReadError};

#[test]
fn a_docx_gives_paragraphs_and_rows_without_deleted_text() {
    let content = read(
        make::docx(
            r#"<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:t>Le</w:t><w:t>ase</w:t></w:p>
            <w:p><w:del><w:t>Old</w:t></w:del><w:t>R&amp;D</w:t><w:tab/><w:t>room</w:t></w:p>
            <w:tbl><w:tr><w:tc><w:p><w:t>Rent</w:t></w:p></w:tc><w:tc><w:p/></w:tc>
            <w:tc><w:p><w:t>900</w:t></w:p></w:tc></w:tr></w:tbl><w:p><w:t>End</w:t></w:p>"#,
        ),
        "lease.zip",
    );
    assert_eq!(content.format, Format::WordProcessor);
    assert_eq!(content.text, "Lease\nR&D  room\nRent  900\nEnd");
    assert_eq!(content.metadata.heading.as_deref(), Some("Lease"));
}

#[test]
fn slides_come_in_the_order_shown() {
    let slide =
        |title| format!(r#"<p:sp><p:ph type="title"/><a:p><a:t>{title}</a:t></a:p></p:sp>"#);
    let deck = zip(&[
        (
            "ppt/presentation.xml",
            r#"<l><p:sldId r:id="b" id="1"/><p:sldId id="2" r:id="a"/></l>"#,
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            r#"<l><Relationship Id="a" Target="slides/slide1.xml"/>
            <Relationship Id="b" Target="/ppt/slides/slide2.xml"/></l>"#,
        ),
        ("ppt/slides/slide1.xml", &slide("Questions")),
        ("ppt/slides/slide2.xml", &slide("Welcome")),
    ]);
    let content = read(deck, "");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Slides, "Welcome\nQuestions")
    );
    assert_eq!(content.metadata.heading.as_deref(), Some("Welcome"));
    assert_eq!(content.metadata.pages, Some(2));
}

#[test]
fn a_workbook_shows_dates_as_dates_and_survives_a_far_cell() {
    let book = make::xlsx(
        r#"<row r="1"><c r="A1" s="1"><v>45720</v></c><c r="C1"><v>0.30000000000000004</v></c></row>
        <row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>far</t></is></c></row>"#,
    );
    let content = read(book, "");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Workbook, "Costs\n2025-03-04  0.3\nfar")
    );
}

fn open_document(sort: &str, body: &str, manifest: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body>{body}</office:body></office:document-content>"
    );
    zip(&[
        (
            "mimetype",
            &*format!("application/vnd.oasis.opendocument.{sort}"),
        ),
        ("content.xml", &content),
        ("META-INF/manifest.xml", manifest),
    ])
}

#[test]
fn open_documents_are_read() {
    let body = "<text:h>Minutes</text:h><text:p>All<text:s/>agreed</text:p>";
    let text = read(open_document("text", body, ""), "");
    assert_eq!(
        (text.format, &*text.text),
        (Format::WordProcessor, "Minutes\nAll agreed")
    );

    let slides = read(
        open_document(
            "presentation",
            &format!("<draw:page>{body}</draw:page>"),
            "",
        ),
        "",
    );
    assert_eq!(
        (slides.format, slides.metadata.pages),
        (Format::Slides, Some(1))
    );

    let table = r#"<office:spreadsheet><table:table table:name="Costs"><table:table-row><table:table-cell
        office:value-type="float" office:value="4.5"/></table:table-row></table:table></office:spreadsheet>"#;
    let book = read(open_document("spreadsheet", table, ""), "");
    assert_eq!((book.format, &*book.text), (Format::Workbook, "Costs\n4.5"));
}

#[test]
fn locked_office_files_say_so() {
    assert_eq!(
        refusal(&make::compound(&[("EncryptedPackage", b"data")])),
        ReadError::Locked
    );
    assert_eq!(
        refusal(&open_document("text", "", "<manifest:encryption-data/>")),
        ReadError::Locked
    );
}

#[test]
fn rtf_gives_its_text_without_its_tables_of_settings() {
    assert_eq!(read(make::RTF, "letter.doc").text, "Café 😀\nTotal  4.50");
}

#[test]
fn a_pass_gives_translated_labels_with_their_values() {
    let pass = r#"{"organizationName": "Lake Ferries", "description": "Ticket",
        "relevantDate": "2025-03-04T23:30-08:00",
        "boardingPass": {"primaryFields": [{"label": "seat_key", "value": 12},],}}"#;
    let strings = r#""seat_key" = "Seat";"#;
    let content = read(
        zip(&[("pass.json", pass), ("en.lproj/pass.strings", strings)]),
        "",
    );
    assert_eq!(
        content.text,
        "Lake Ferries\nTicket\nDate: 2025-03-04\nSeat: 12"
    );
    assert_eq!(content.metadata.pass_style.as_deref(), Some("boardingPass"));
}

#[test]
fn archives_give_their_listing() {
    let names = ["tax/2024.pdf", "__MACOSX/tax/._2024.pdf", "notes.txt"];
    let tar = make::tar(&names);
    for archive in [zip(&names.map(|name| (name, "x"))), make::gzip(&tar), tar] {
        let content = read(archive, "");
        assert_eq!(
            (content.format, &*content.text),
            (Format::Archive, "tax/2024.pdf\nnotes.txt")
        );
    }
}

#[test]
fn a_docx_gives_its_text_boxes_diagrams_comments_chunks_and_raised_cents() {
    let body = r#"<w:p><w:t>Due 12</w:t><w:r><w:vertAlign w:val="superscript"/><w:t>50</w:t></w:r></w:p>
        <w:p><mc:Choice><w:txbxContent><w:p><w:t>Boxed</w:t></w:p></w:txbxContent></mc:Choice>
        <mc:Fallback><w:t>Boxed</w:t></mc:Fallback></w:p><w:altChunk r:id="c"/>"#;
    let content = read(
        zip(&[
            ("word/document.xml", &*format!("<w:body>{body}</w:body>")),
            (
                "word/_rels/document.xml.rels",
                r#"<l><Relationship Id="c" Type="x/aFChunk" Target="chunk.html"/></l>"#,
            ),
            ("word/chunk.html", "<html><p>Pasted</p></html>"),
            ("word/diagrams/data1.xml", "<a:p><a:t>Drawn</a:t></a:p>"),
            (
                "word/comments.xml",
                "<w:comment><w:t>Remark</w:t></w:comment>",
            ),
        ]),
        "",
    );
    assert_eq!(content.text, "Due 12.50\nBoxed\nPasted\nDrawn\nRemark");
    assert_eq!(content.members, []);
}

#[test]
fn an_open_document_gives_its_margins_and_keeps_comments_out_of_sentences() {
    let content = read(
        zip(&[
            ("mimetype", "application/vnd.oasis.opendocument.text"),
            (
                "content.xml",
                "<office:body><text:p>All <office:annotation><dc:creator>x</dc:creator>\
              <text:p>Really?</text:p></office:annotation>agreed</text:p></office:body>",
            ),
            (
                "styles.xml",
                "<s><style:footer><text:p>Foot<text:page-number>1</text:page-number></text:p></style:footer>\
              <style:header><text:p>Head</text:p></style:header></s>",
            ),
        ]),
        "",
    );
    assert_eq!(content.text, "Head\nAll agreed\nFoot\nReally?");
}

#[test]
fn word_and_powerpoint_97_are_read() {
    let letter = read(include_bytes!("fixtures/letter.doc"), "");
    assert_eq!(
        (letter.format, &*letter.text),
        (Format::WordProcessor, "Café Nord\nTotal  4.50")
    );
    let deck = read(make::gunzip(include_bytes!("fixtures/deck.ppt.gz")), "");
    assert_eq!(
        (deck.format, deck.metadata.pages),
        (Format::Slides, Some(1))
    );
    assert!(deck.text.contains("Harbour plans"), "{}", deck.text);
}

#[test]
fn a_book_gives_its_chapters_in_reading_order() {
    let package = r#"<package version="3.0"><metadata><dc:title>Tides</dc:title></metadata><manifest>
        <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="b" href="b.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
    let content = read(
        zip(&[
            ("mimetype", "application/epub+zip"),
            (
                "META-INF/container.xml",
                r#"<container><rootfiles><rootfile full-path="book.opf"
              media-type="application/oebps-package+xml"/></rootfiles></container>"#,
            ),
            ("book.opf", package),
            ("a.xhtml", "<html><head><title/></head><p>Ebb</p></html>"),
            ("b.xhtml", "<html><p>Flood</p></html>"),
        ]),
        "",
    );
    assert_eq!(
        (content.format, &*content.text),
        (Format::Book, "Tides\nFlood\nEbb")
    );
}

#[test]
fn a_printout_keeps_its_rows() {
    let content = read(make::xps(make::XPS_PAGE), "");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Printout, "Total  4.50")
    );
}

#[test]
fn pages_gives_its_text_or_else_its_preview() {
    let content = read(make::pages("Dear all\nWe move"), "");
    assert_eq!(
        (content.format, &*content.text),
        (Format::WordProcessor, "Dear all\nWe move")
    );
    let preview = make::pdf(&[&make::show(9, 9, "Budget")]);
    let parts = [
        ("index.xml", b"<d/>".to_vec()),
        ("QuickLook/Preview.pdf", preview),
    ];
    let content = read(zip(&parts), "a.numbers");
    assert_eq!(content.format, Format::Workbook);
    assert_eq!(super::members(&content), [("preview.pdf", "Budget")]);
}

#[test]
fn a_workbook_in_xml_is_read_as_rows() {
    let xml = "<?xml version='1.0'?><Workbook xmlns='urn:schemas-microsoft-com:office:spreadsheet'><Worksheet><Table>
        <Row><Cell><Data>Date</Data></Cell><Cell><Data>Debit</Data></Cell></Row>
        <Row><Cell><Data>2026-03-14T00:00:00.000</Data></Cell><Cell><Data>4.20</Data></Cell></Row>
        </Table></Worksheet></Workbook>";
    let content = read(xml, "export.xls");
    assert_eq!(
        (content.format, &*content.text),
        (Format::Workbook, "Date  Debit\n2026-03-14  4.20")
    );
}
