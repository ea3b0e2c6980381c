//! What holds for one kind, and the defaults.

use dz_types::{
    AnyKind, Kind,
    name::{Role, fold},
};
use globset::GlobSet;

use super::template::Template;

pub(super) const DEFAULT_NAME: &str = "{date}-{title}";

pub(super) const DEFAULT_FOLDERS: [(Kind, &str); Kind::ALL.len()] = [
    (Kind::Receipt, "Finance/Receipts/{year}-{month}"),
    (Kind::Invoice, "Finance/Invoices/{year}-{month}"),
    (Kind::Statement, "Finance/Statements/{year}-{month}"),
    (Kind::Booking, "Travel/Bookings/{year}-{month}"),
    (Kind::Photo, "Photos/{year}-{month}"),
    (Kind::Screenshot, "Screenshots/{year}-{month}"),
    (Kind::Image, "Images"),
    (Kind::Manual, "Home/Manuals"),
    (Kind::Warranty, "Home/Warranties"),
    (Kind::Note, "Notes"),
    (Kind::Document, "Documents"),
    (Kind::Spreadsheet, "Documents/Spreadsheets"),
    (Kind::Presentation, "Documents/Presentations"),
    (Kind::Calendar, "Calendar"),
    (Kind::Installer, "Installers"),
    // Never used: temporary files go to quarantine.
    (Kind::Temp, "Other"),
    (Kind::Other, "Other"),
];

/// Where a file of the kind `other` goes, unless a rule names a folder for that kind.
pub(crate) const SHELVES: [(Role, &str, &str); 3] = [
    (Role::Video, "video", "Videos"),
    (Role::Sound, "audio", "Audio"),
    (Role::Archive, "archive", "Archives"),
];

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) kind: AnyKind,
    pub(crate) folder: Vec<Template>,
    pub(crate) name: Template,
    /// Whether the user gave the folder, and the name. A kind of their own has its name for a folder.
    pub(crate) sets_folder: bool,
    pub(crate) sets_name: bool,
    pub(crate) leave: bool,
    pub(super) description: Option<String>,
    pub(super) names: GlobSet,
    pub(super) contains: Vec<String>,
}

/// Text as it is compared: case, Unicode form and line breaks do not matter.
pub(super) fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
