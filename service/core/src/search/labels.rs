//! Words for what a file is, which its text and name seldom say.

use dz_classify::Classification;
use dz_read::{Content, Format};
use dz_types::Kind;

pub(crate) fn labels(answer: &Classification, content: &Content) -> String {
    let of_kind = match answer.category {
        _ if answer.custom_kind.is_some() => answer.kind().into(),
        Kind::Invoice => "invoice bill".into(),
        Kind::Booking => "booking reservation ticket".into(),
        Kind::Manual => "manual guide instructions".into(),
        Kind::Warranty => "warranty guarantee".into(),
        Kind::Presentation => "presentation slides".into(),
        Kind::Calendar => "calendar event invite".into(),
        Kind::Installer => "installer setup".into(),
        Kind::Other | Kind::Temp => String::new(),
        kind => kind.to_string(),
    };
    let of_format = match content.format {
        Format::Picture if content.metadata.camera.is_some() => "picture image photo",
        Format::Picture => "picture image",
        Format::Pdf if !content.picture_pages.is_empty() => "scan",
        Format::Workbook => "spreadsheet excel",
        Format::Book => "book ebook",
        Format::Statement => "bank export",
        Format::Mail => "mail email",
        Format::Archive => "archive",
        Format::Audio => "audio",
        Format::Video => "video",
        _ => "",
    };
    let mut words: Vec<_> = of_kind
        .split_whitespace()
        .chain(of_format.split_whitespace())
        .collect();
    words.sort_unstable();
    words.dedup();
    words.join(" ")
}
