//! The table of formats: how each is recognised, what reads it, and that reader's version.
//!
//! Among rows that are equally sure of a file, the first wins.

use infer::MatcherType;

use crate::Format::{self, *};
use crate::file_type::Sign::{self, *};
use crate::file_type::{Draw, FileType, Read};
use crate::formats::mail::{mime, outlook};
use crate::formats::office::{iwork, legacy, open_document, open_xml, workbook};
use crate::formats::pictures::{avif, heic, jpeg_xl, raster, raw, svg, tiff};
use crate::formats::statements::{camt, mt940, ofx, qif};
use crate::formats::{
    archives, calendar, epub, html, media, opaque, pass, pdf, plain, rtf, separated, web_archive,
    xps,
};

const fn row(
    name: &'static str,
    version: u32,
    format: Format,
    media_type: &'static str,
    endings: &'static str,
    signs: &'static [Sign],
    read: Read,
) -> FileType {
    FileType {
        name,
        version,
        format,
        media_type,
        endings,
        signs,
        read,
        draw: None,
    }
}

impl FileType {
    const fn drawn_by(mut self, draw: Draw) -> Self {
        self.draw = Some(draw);
        self
    }
}

const CODE_ENDINGS: &str = "bash bat c cc cfg cmd conf cpp crt cs css dart desktop env go gradle \
    h hpp ini java js jsx key kt lock lua mjs ovpn pem php pl plist properties ps1 pub py r rb rdp \
    reg rs scss sh sql swift tf toml ts tsx vbs vue yaml yml zsh";
const INSTALLER_CLASS: u128 = 0x000c1084_0000_0000_c000_000000000046;

#[rustfmt::skip]
pub(crate) static TABLE: &[FileType] = &[
    row("empty", 1, Empty, "", "", &[Sure(|it| it.bytes.is_empty())], opaque::nothing),
    row("pdf", 1, Pdf, "application/pdf", "pdf", &[Sure(pdf::is_it)], pdf::read).drawn_by(pdf::draw),
    row("dmg", 1, Program, "application/x-apple-diskimage", "dmg", &[Sure(opaque::is_disk_image)], opaque::nothing),

    // Pictures.
    row("raw", 1, Picture, "image/x-dcraw", raw::ENDINGS, &[Sure(raw::is_it)], raw::read).drawn_by(raw::draw),
    row("tiff", 1, Picture, "image/tiff", "tif tiff", &[Sure(tiff::is_it)], tiff::read).drawn_by(tiff::draw),
    row("raster", 1, Picture, "", "bmp gif jfif jpeg jpg png webp", &[Sure(|it| it.is_inferred("bmp gif jpg png webp"))], raster::read).drawn_by(raster::draw),
    row("avif", 1, Picture, "image/avif", "avif", &[Sure(|it| it.is_inferred("avif"))], avif::read).drawn_by(avif::draw),
    row("heic", 1, Picture, "image/heic", "heic heif", &[Sure(|it| it.is_inferred("heif"))], heic::read).drawn_by(heic::draw),
    row("jxl", 1, Picture, "image/jxl", "jxl", &[Sure(|it| it.is_inferred("jxl"))], jpeg_xl::read).drawn_by(jpeg_xl::draw),
    row("svg", 1, Picture, "image/svg+xml", "svg", &[Sure(|it| it.root().0 == "svg")], svg::read).drawn_by(svg::draw),

    // Documents, workbooks and slides.
    row("rtf", 1, WordProcessor, "application/rtf", "rtf", &[Sure(rtf::is_it)], rtf::read),
    row("odt", 1, WordProcessor, "application/vnd.oasis.opendocument.text", "odt", &[Declared], open_document::read),
    row("odg", 1, WordProcessor, "application/vnd.oasis.opendocument.graphics", "odg", &[Declared], open_document::read),
    row("odp", 1, Slides, "application/vnd.oasis.opendocument.presentation", "odp", &[Declared], open_document::read),
    row("ods", 1, Workbook, "application/vnd.oasis.opendocument.spreadsheet", "ods", &[Declared], workbook::read_ods),
    row("epub", 1, Book, "application/epub+zip", "epub", &[Declared], epub::read),
    row("docx", 1, WordProcessor, "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx docm", &[Zip(&["word/document.xml", "word/document2.xml"])], open_xml::read_docx),
    row("xlsx", 1, Workbook, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx xlsm", &[Zip(&["xl/workbook.xml"])], workbook::read_xlsx),
    row("xml-workbook", 1, Workbook, "application/vnd.ms-excel", "", &[Sure(workbook::is_xml)], workbook::read_xml),
    row("xlsb", 1, Workbook, "application/vnd.ms-excel.sheet.binary.macroEnabled.12", "xlsb", &[Zip(&["xl/workbook.bin"])], workbook::read_xlsb),
    row("pptx", 1, Slides, "application/vnd.openxmlformats-officedocument.presentationml.presentation", "pptx", &[Zip(&["ppt/presentation.xml"])], open_xml::read_pptx),
    row("xps", 1, Printout, "application/vnd.ms-xpsdocument", "xps oxps", &[Zip(&["FixedDocSeq.fdseq", "FixedDocumentSequence.fdseq", "Documents/1/FixedDoc*"])], xps::read),
    row("keynote", 1, Slides, "application/vnd.apple.keynote", "key", &[Zip(&["index.apxl", "Index/Slide*"]), Sure(|it| iwork::is_it(it) && it.ending == "key")], iwork::read),
    row("numbers", 1, Workbook, "application/vnd.apple.numbers", "numbers", &[Sure(|it| iwork::is_it(it) && it.ending == "numbers")], iwork::read),
    row("pages", 1, WordProcessor, "application/vnd.apple.pages", "pages", &[Sure(iwork::is_it)], iwork::read),
    row("locked-office", 1, Unknown, "application/x-ole-storage", "", &[Compound(&["EncryptedPackage"])], opaque::locked),
    row("msi", 1, Program, "application/x-msi", "msi", &[Sure(|it| it.has_class(INSTALLER_CLASS)), Compound(&[])], opaque::nothing),
    row("msg", 1, Mail, "application/vnd.ms-outlook", "msg", &[Compound(&["__substg1.0_*"])], outlook::read),
    row("xls", 1, Workbook, "application/vnd.ms-excel", "xls", &[Compound(&["Workbook", "WORKBOOK", "Book"])], workbook::read_xls),
    row("doc", 1, WordProcessor, "application/msword", "doc", &[Compound(&["WordDocument"])], legacy::read_doc),
    row("ppt", 1, Slides, "application/vnd.ms-powerpoint", "ppt pps", &[Compound(&["PowerPoint Document"])], legacy::read_ppt),
    row("object", 1, Unknown, "application/x-ole-storage", "", &[Compound(legacy::OBJECT_STREAMS)], legacy::read_object),

    // Mail, saved pages, calendars and passes.
    row("ics", 1, Calendar, "text/calendar", "ics", &[Sure(|it| it.text().starts_with("begin:vcalendar"))], calendar::read),
    row("pkpass", 1, Pass, "application/vnd.apple.pkpass", "pkpass", &[Zip(&["pass.json"])], pass::read),
    row("mhtml", 1, Html, "multipart/related", "mht mhtml", &[Sure(mime::is_saved_page)], mime::read_saved_page),
    row("eml", 1, Mail, "message/rfc822", "eml emlx", &[Sure(mime::is_mail)], mime::read_mail),
    row("webarchive", 1, Html, "application/x-webarchive", "webarchive", &[Sure(web_archive::is_it)], web_archive::read),

    // Statements.
    row("ofx", 1, Statement, "application/x-ofx", "ofx qfx", &[Sure(ofx::is_it)], ofx::read),
    row("qif", 1, Statement, "application/x-qif", "qif", &[Sure(qif::is_it)], qif::read),
    row("mt940", 1, Statement, "application/x-mt940", "mt940 sta", &[Sure(mt940::is_it)], mt940::read),
    row("camt", 1, Statement, "application/xml", "", &[Sure(camt::is_it)], camt::read),

    // Other text.
    row("code", 1, Data, "text/plain", CODE_ENDINGS, &[Sure(|it| it.text().starts_with("#!")), Named, Otherwise(|it| it.text().starts_with("-----begin "))], plain::read),
    row("json", 1, Data, "application/json", "json jsonl jsonc", &[Sure(plain::is_json), Named], plain::read),
    row("html", 1, Html, "text/html", "htm html", &[Sure(html::is_page), Named, Otherwise(html::is_fragment)], html::read),
    row("xml", 1, Data, "application/xml", "xml", &[Sure(plain::is_xml)], plain::read_xml),
    row("markdown", 1, Markdown, "text/markdown", "md markdown", &[Named, Otherwise(plain::is_markdown)], plain::read_markdown),
    row("csv", 1, Csv, "text/csv", "csv tsv", &[Named, Otherwise(|it| separated::is_table(it.text()))], separated::read),
    row("text", 1, Text, "text/plain", "txt", &[Otherwise(|it| it.is_text())], plain::read),

    // Programs. An APK is a jar too.
    row("apk", 1, Program, "application/vnd.android.package-archive", "apk", &[Zip(&["AndroidManifest.xml"])], opaque::nothing),
    row("msix", 1, Program, "application/msix", "appx msix", &[Zip(&["AppxManifest.xml", "AppxMetadata/AppxBundleManifest.xml"])], opaque::nothing),
    row("jar", 1, Program, "application/java-archive", "jar", &[Zip(&["META-INF/MANIFEST.MF"])], opaque::nothing),
    row("tar", 1, Archive, "application/x-tar", "tar", &[Sure(|it| it.has(257, b"ustar") && !it.is_zip())], archives::read_tar),
    row("xar", 1, Program, "application/x-xar", "", &[Sure(|it| it.has(0, b"xar!"))], opaque::nothing),
    row("squashfs", 1, Program, "application/vnd.squashfs", "", &[Sure(|it| it.has(0, b"hsqs"))], opaque::nothing),
    row("appimage", 1, Program, "application/vnd.appimage", "", &[Sure(|it| it.has(8, b"AI\x02"))], opaque::nothing),
    row("iso", 1, Program, "application/x-iso9660-image", "", &[Sure(|it| it.has(0x8001, b"CD001") || it.has(0x8001, b"BEA01"))], opaque::nothing),
    row("program", 1, Program, "", "", &[Sure(|it| it.is_inferred("class crx deb dex dll elf exe mach rpm wasm"))], opaque::nothing),

    // Archives, sound, film and the rest.
    row("zip", 1, Archive, "application/zip", "zip", &[Otherwise(|it| it.is_zip())], archives::read_zip),
    row("7z", 1, Archive, "application/x-7z-compressed", "7z", &[Sure(|it| it.is_inferred("7z"))], archives::read_seven_zip),
    row("gzip", 1, Archive, "application/gzip", "gz tgz", &[Sure(|it| it.is_inferred("gz"))], archives::read_gzip),
    row("archive", 1, Archive, "", "rar", &[Otherwise(|it| it.is_inferred("Z ar bz2 bz3 cab cpio lz lz4 rar xz zip zst"))], opaque::archive),
    row("picture", 1, Picture, "", "", &[Otherwise(|it| opaque::is_sort(it, MatcherType::Image))], raster::read_tags),
    row("sound", 1, Audio, "", "", &[Otherwise(|it| opaque::is_sort(it, MatcherType::Audio))], media::read),
    row("film", 1, Video, "", "", &[Otherwise(|it| opaque::is_sort(it, MatcherType::Video))], media::read),
    row("mp4", 1, Video, "video/mp4", "", &[Otherwise(|it| it.has(4, b"ftyp"))], media::read),
    row("unknown", 1, Unknown, "", "", &[Otherwise(|_| true)], opaque::unknown),
];
