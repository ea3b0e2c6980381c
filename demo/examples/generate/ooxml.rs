//! The least that makes a docx, xlsx or pptx file. Text goes in unescaped: no `<` or `&`.

use crate::archives;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

struct Part {
    path: String,
    /// The end of its content type.
    kind: &'static str,
    xml: String,
    /// The type and path of each part that it refers to, as `rId1`, `rId2` and so on.
    links: Vec<(&'static str, String)>,
}

impl Part {
    fn new(path: &str, kind: &'static str, xml: String, links: &[(&'static str, &str)]) -> Part {
        let links = links
            .iter()
            .map(|&(relation, target)| (relation, target.to_owned()))
            .collect();
        Part {
            path: path.to_owned(),
            kind,
            xml,
            links,
        }
    }
}

fn join<T>(items: impl IntoIterator<Item = T>, xml: impl FnMut(T) -> String) -> String {
    items.into_iter().map(xml).collect()
}

/// The first part is the main one.
fn package(parts: &[Part]) -> Vec<u8> {
    let relationships = |links: &[(&str, String)]| {
        let rows = join(links.iter().zip(1..), |((relation, target), id)| {
            format!(
                r#"<Relationship Id="rId{id}" Type="{RELATIONS}/{relation}" Target="{target}"/>"#
            )
        });
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{rows}</Relationships>"#
        )
    };
    let types = join(parts, |Part { path, kind, .. }| {
        format!(
            r#"<Override PartName="/{path}" ContentType="application/vnd.openxmlformats-officedocument.{kind}+xml"/>"#
        )
    });
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>"#
    );
    let mut members = vec![
        ("[Content_Types].xml".to_owned(), types),
        (
            "_rels/.rels".to_owned(),
            relationships(&[("officeDocument", parts[0].path.clone())]),
        ),
    ];
    for part in parts {
        members.push((part.path.clone(), part.xml.clone()));
        if !part.links.is_empty() {
            let (folder, name) = part.path.rsplit_once('/').expect("a part is in a folder");
            members.push((
                format!("{folder}/_rels/{name}.rels"),
                relationships(&part.links),
            ));
        }
    }
    for (_, xml) in &mut members {
        xml.insert_str(
            0,
            r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#,
        );
    }
    archives::zip(
        members
            .iter()
            .map(|(name, xml)| (name.as_str(), xml.as_bytes())),
    )
}

pub(crate) fn document(title: &str, paragraphs: &[&str]) -> Vec<u8> {
    let paragraph = |style: &str, text: &str| {
        format!(
            r#"<w:p><w:pPr><w:spacing w:after="200"/></w:pPr><w:r>{style}<w:t>{text}</w:t></w:r></w:p>"#
        )
    };
    let title = paragraph(r#"<w:rPr><w:b/><w:sz w:val="36"/></w:rPr>"#, title);
    let body = join(paragraphs, |text| paragraph("", text));
    let xml = format!(
        r#"<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"><w:body>{title}{body}</w:body></w:document>"#
    );
    package(&[Part::new(
        "word/document.xml",
        "wordprocessingml.document.main",
        xml,
        &[],
    )])
}

/// Cells are split at `|`.
pub(crate) fn workbook(name: &str, rows: &[&str]) -> Vec<u8> {
    let rows = join(rows.iter().zip(1..), |(cells, row)| {
        let cells = join(cells.split('|').zip('A'..), |(cell, column)| {
            match cell.parse::<i32>() {
                Ok(number) => format!(r#"<c r="{column}{row}"><v>{number}</v></c>"#),
                Err(_) => {
                    format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#)
                }
            }
        });
        format!(r#"<row r="{row}">{cells}</row>"#)
    });
    let names = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}""#);
    let book = format!(
        r#"<workbook {names}><sheets><sheet name="{name}" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let sheet = format!(
        r#"<worksheet {names}><cols><col min="1" max="1" width="20" customWidth="1"/></cols><sheetData>{rows}</sheetData></worksheet>"#
    );
    package(&[
        Part::new(
            "xl/workbook.xml",
            "spreadsheetml.sheet.main",
            book,
            &[("worksheet", "worksheets/sheet1.xml")],
        ),
        Part::new(
            "xl/worksheets/sheet1.xml",
            "spreadsheetml.worksheet",
            sheet,
            &[],
        ),
    ])
}

/// Each slide is a title and its lines.
pub(crate) fn slides(slides: &[(&str, &[&str])]) -> Vec<u8> {
    let names = format!(
        r#"xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:r="{RELATIONS}""#
    );
    let ids = join(0..slides.len(), |index| {
        format!(r#"<p:sldId id="{}" r:id="rId{}"/>"#, 256 + index, 3 + index)
    });
    let deck = format!(
        r#"<p:presentation {names}><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>
<p:sldIdLst>{ids}</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>"#
    );
    let empty = canvas("");
    let accents = join(1..=6, |n| format!(r#" accent{n}="accent{n}""#));
    let master = format!(
        r#"<p:sldMaster {names}>{empty}<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"{accents} hlink="hlink" folHlink="folHlink"/>
<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/></p:sldLayoutIdLst></p:sldMaster>"#
    );
    let to_layout = ("slideLayout", "../slideLayouts/slideLayout1.xml");
    let mut parts = vec![
        Part::new(
            "ppt/presentation.xml",
            "presentationml.presentation.main",
            deck,
            &[
                ("slideMaster", "slideMasters/slideMaster1.xml"),
                ("theme", "theme/theme1.xml"),
            ],
        ),
        Part::new(
            "ppt/slideMasters/slideMaster1.xml",
            "presentationml.slideMaster",
            master,
            &[to_layout, ("theme", "../theme/theme1.xml")],
        ),
        Part::new(
            "ppt/slideLayouts/slideLayout1.xml",
            "presentationml.slideLayout",
            format!("<p:sldLayout {names}>{empty}</p:sldLayout>"),
            &[("slideMaster", "../slideMasters/slideMaster1.xml")],
        ),
        Part::new("ppt/theme/theme1.xml", "theme", theme(), &[]),
    ];
    for ((title, lines), number) in slides.iter().zip(1..) {
        let shapes = text_box(2, "title", 600_000, 4400, &[title])
            + &text_box(3, "body", 2_400_000, 2800, lines);
        let xml = format!("<p:sld {names}>{}</p:sld>", canvas(&shapes));
        let path = format!("slides/slide{number}.xml");
        parts.push(Part::new(
            &format!("ppt/{path}"),
            "presentationml.slide",
            xml,
            &[to_layout],
        ));
        parts[0].links.push(("slide", path));
    }
    package(&parts)
}

fn canvas(shapes: &str) -> String {
    format!(
        r#"<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
<p:grpSpPr/>{shapes}</p:spTree></p:cSld>"#
    )
}

fn text_box(id: u32, role: &str, top: u32, size: u32, lines: &[&str]) -> String {
    let text = join(lines, |line| {
        format!(r#"<a:p><a:r><a:rPr sz="{size}"/><a:t>{line}</a:t></a:r></a:p>"#)
    });
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{role}"/><p:cNvSpPr/><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>
<p:spPr><a:xfrm><a:off x="900000" y="{top}"/><a:ext cx="10400000" cy="1700000"/></a:xfrm></p:spPr>
<p:txBody><a:bodyPr/>{text}</p:txBody></p:sp>"#
    )
}

/// PowerPoint insists on twelve colours, two fonts and three of each style.
fn theme() -> String {
    let slots = "dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink";
    let colours = join(slots.split(' '), |slot| {
        let colour = if slot.starts_with("lt") {
            "FFF8E1"
        } else {
            "4A3410"
        };
        format!(r#"<a:{slot}><a:srgbClr val="{colour}"/></a:{slot}>"#)
    });
    let font = r#"<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>"#;
    let fills = r#"<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>"#.repeat(3);
    let lines = "<a:ln/>".repeat(3);
    let effects = "<a:effectStyle><a:effectLst/></a:effectStyle>".repeat(3);
    format!(
        r#"<a:theme xmlns:a="{SCHEMAS}/drawingml/2006/main" name="Honey"><a:themeElements>
<a:clrScheme name="Honey">{colours}</a:clrScheme>
<a:fontScheme name="Honey"><a:majorFont>{font}</a:majorFont><a:minorFont>{font}</a:minorFont></a:fontScheme>
<a:fmtScheme name="Honey"><a:fillStyleLst>{fills}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst>
<a:effectStyleLst>{effects}</a:effectStyleLst><a:bgFillStyleLst>{fills}</a:bgFillStyleLst></a:fmtScheme>
</a:themeElements></a:theme>"#
    )
}
