//! Makes small files.

use std::io::{Cursor, Write};

use image::{DynamicImage, ImageFormat};

pub(super) fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn tar(names: &[&str]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for name in names {
        let mut header = tar::Header::new_gnu();
        header.set_size(5);
        archive
            .append_data(&mut header, name, &b"%PDF-"[..])
            .unwrap();
    }
    archive.into_inner().unwrap()
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub(super) fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut unpacker = flate2::write::GzDecoder::new(Vec::new());
    unpacker.write_all(bytes).unwrap();
    unpacker.finish().unwrap()
}

pub(super) fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        let (storage, _) = path.rsplit_once('/').unwrap_or_default();
        file.create_storage_all(storage).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

/// A mail with one part beside its body, whose `headers` each end with a line break.
pub(super) fn mail_with(headers: &str, part: &[u8]) -> Vec<u8> {
    let start = format!(
        "From: a@example.org\nSubject: Papers\nMIME-Version: 1.0\n\
         Content-Type: multipart/mixed; boundary=outer\n\n--outer\n\nSee inside.\n--outer\n{headers}\n"
    );
    [start.as_bytes(), part, b"\n--outer--\n"].concat()
}

/// An Outlook message with an attached file and an attached message.
pub(super) fn msg() -> Vec<u8> {
    let wide = |text: &str| utf16(text)[2..].to_vec();
    let (file, inner) = (
        "__attach_version1.0_#00000000",
        "__attach_version1.0_#00000001",
    );
    compound(&[
        ("__substg1.0_0037001F", &wide("Café bill")),
        ("__substg1.0_0C1A001F", &wide("Café Nord")),
        ("__substg1.0_1000001F", &wide("Thank you")),
        (
            "__substg1.0_007D001F",
            &wide("Date: Tue, 4 Mar 2025 23:30:00 -0800\r\n\r\n"),
        ),
        (&*format!("{file}/__substg1.0_3707001F"), &wide("bill.txt")),
        (&*format!("{file}/__substg1.0_37010102"), b"Total 4.50"),
        (&*format!("{inner}/__substg1.0_3001001F"), &wide("Order")),
        (
            &*format!("{inner}/__substg1.0_3701000D/__substg1.0_1000001F"),
            &wide("One tea"),
        ),
    ])
}

/// A Pages document of 2013 or later, with this one short text.
pub(super) fn pages(text: &str) -> Vec<u8> {
    let storage = [&[0x1A, text.len() as u8], text.as_bytes()].concat();
    let header = [7, 0x12, 5, 0x08, 0xD1, 0x0F, 0x18, storage.len() as u8];
    let block = snap::raw::Encoder::new()
        .compress_vec(&[&header[..], &storage].concat())
        .unwrap();
    let part = [&[0, block.len() as u8, 0, 0], &block[..]].concat();
    zip(&[("Index/Document.iwa", part)])
}

pub(super) fn xps(page: &str) -> Vec<u8> {
    zip(&[
        (
            "FixedDocSeq.fdseq",
            r#"<s><DocumentReference Source="/Documents/1/FixedDoc.fdoc"/></s>"#,
        ),
        (
            "Documents/1/FixedDoc.fdoc",
            r#"<d><PageContent Source="Pages/1.fpage"/></d>"#,
        ),
        ("Documents/1/Pages/1.fpage", page),
    ])
}

pub(super) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

pub(super) fn picture(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(super) fn docx(body: &str) -> Vec<u8> {
    zip(&[(
        "word/document.xml",
        &format!("<w:document><w:body>{body}</w:body></w:document>"),
    )])
}

pub(super) fn xlsx(rows: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Target="{target}"
            Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/>
            </Relationships>"#
        )
    };
    zip(&[
        (
            "_rels/.rels",
            &*relation("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
            <sheets><sheet name="Costs" sheetId="1" r:id="r1"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relation("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
        ),
        (
            "xl/worksheets/sheet1.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

/// A PDF of these objects, numbered from 1. The first is the catalogue.
pub(super) fn pdf_of_objects(objects: &[String]) -> Vec<u8> {
    let mut file = String::from("%PDF-1.7\n");
    let size = objects.len() + 1;
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n").into()
}

fn stream(entries: &str, data: &str) -> String {
    format!(
        "<<{entries}/Length {}>>\nstream\n{data}\nendstream",
        data.len()
    )
}

pub(super) fn pdf(pages: &[&str]) -> Vec<u8> {
    pdf_with(pages, "/MediaBox[0 0 600 800]", "")
}

/// Pages may use the font `/F`, the font `/Junk` with unknown glyphs, and the grey picture `/Scan`.
pub(super) fn pdf_with(pages: &[&str], page_entries: &str, attachment: &str) -> Vec<u8> {
    let kids: String = (0..pages.len())
        .map(|page| format!("{} 0 R ", 5 + 2 * page))
        .collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(a.xml)<</EF<</F 3 0 R>>>>]>>>>>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()),
        stream("", attachment),
        stream(
            "/Subtype/Image/Width 300/Height 400/ColorSpace/DeviceGray/BitsPerComponent 1",
            &"U".repeat(38 * 400),
        ),
    ];
    let font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica";
    for page in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R{page_entries}/Contents {} 0 R/Resources<</XObject<</Scan 4 0 R>>\
             /Font<</F<<{font}>>/Junk<<{font}/Encoding<</Differences[97/g1/g2/g3]>>>>>>>>>>",
            objects.len() + 2
        ));
        objects.push(stream("", page));
    }
    pdf_of_objects(&objects)
}

/// Operators that show `text` in 10-point type.
pub(super) fn show(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

pub(super) const CALENDAR: &str = "BEGIN:VCALENDAR\r\nBEGIN:VTIMEZONE\r\nTZID:Europe/Oslo\r\n\
    BEGIN:STANDARD\r\nDTSTART:19701025T030000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n\r\nBEGIN:VEVENT\r\n\
    SUMMARY:Boiler ser\r\n vice\r\nDTSTART;TZID=Europe/Oslo:20250304T233000\r\nDTEND:20250305T010000Z\r\n\
    LOCATION:Cellar\\, left\r\nDESCRIPTION:Bring\\nthe key\r\n\
    ORGANIZER;CN=Warm Homes:mailto:desk@example.com\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

pub(super) const MAIL: &str = "From: =?utf-8?q?Caf=C3=A9_Nord?= <till@example.com>\r\n\
    To: home@example.org\r\nSubject: Your order\r\nDate: Tue, 4 Mar 2025 23:30:00 -0800\r\n\
    MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
    Content-Type: text/html\r\n\r\n<table><tr><td>Total<td>4.50</table>\r\n--b\r\n\
    Content-Type: application/pdf\r\nContent-Disposition: attachment; filename=bill.pdf\r\n\r\n\
    %PDF-\r\n--b--\r\n";

pub(super) const RTF: &str = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\generator X;}
Caf\'e9 \u-10179?\u-8704?\par\trowd Total\cell 4.50\cell\row}";

pub(super) const XPS_PAGE: &str = r#"<FixedPage Width="800"><Canvas RenderTransform="2,0,0,2,0,0">
    <Glyphs OriginX="300" OriginY="50" FontRenderingEmSize="6" UnicodeString="4.50"/></Canvas>
    <Glyphs OriginX="40" OriginY="100" FontRenderingEmSize="12" UnicodeString="Total"/></FixedPage>"#;

pub(super) const OFX: &str = "OFXHEADER:100\nENCODING:USASCII\nCHARSET:1252\n\n<OFX><FI><ORG>Harbour Bank</FI>\
    <STMTRS><CURDEF>EUR<BANKACCTFROM><ACCTID>4711</BANKACCTFROM><BANKTRANLIST><DTEND>20250331\
    <STMTTRN><DTPOSTED>20250314120000[+1:CET]<TRNAMT>-4.50<NAME>Nuts &amp; Bolts</STMTTRN>\
    </BANKTRANLIST><LEDGERBAL><BALAMT>95.50<DTASOF>20250402</LEDGERBAL></STMTRS></OFX>";

pub(super) const QIF: &str = "!Type:Bank\nD3/14'25\nT-4.50\nPNuts & Bolts\n^\n";

pub(super) const MT940: &str = ":20:STARTUMS\n:25:4711\n:60F:C250301EUR100,\n\
    :61:2503140314DR4,5NMSCNONREF\n:86:Nuts & Bolts\n:62F:C250331EUR95,50\n";

pub(super) const CAMT: &str = "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.02'>\
    <BkToCstmrStmt><Stmt><Acct><Id><IBAN>4711</IBAN></Id></Acct><Bal><Tp><CdOrPrtry><Cd>CLBD</Cd>\
    </CdOrPrtry></Tp><Amt Ccy='EUR'>95.50</Amt><Dt><Dt>2025-03-31</Dt></Dt></Bal><Ntry><Amt Ccy='EUR'>4.50</Amt>\
    <CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2025-03-14</Dt></BookgDt><NtryDtls><Cdtr><Nm>Nuts &amp; Bolts</Nm>\
    </Cdtr></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>";
