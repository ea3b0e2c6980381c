//! `.dropzonerules.json`: where each kind goes, what it is called, and which files are of it.

mod parse;
mod template;

pub(crate) use template::{Fields, Template};

use std::{fs, io, path::Path};

use globset::GlobSet;

use crate::{Error, Result, names::fold, naming::SHELVES};

pub(crate) const TEMP: &str = "temp";
const FILE: &str = ".dropzonerules.json";
const DEFAULT_NAME: &str = "{date}-{title}";
const DEFAULT_FOLDERS: [(&str, &str); 17] = [
    ("receipt", "Finance/Receipts/{year}-{month}"),
    ("invoice", "Finance/Invoices/{year}-{month}"),
    ("statement", "Finance/Statements/{year}-{month}"),
    ("booking", "Travel/Bookings/{year}-{month}"),
    ("photo", "Photos/{year}-{month}"),
    ("screenshot", "Screenshots/{year}-{month}"),
    ("image", "Images"),
    ("manual", "Home/Manuals"),
    ("warranty", "Home/Warranties"),
    ("note", "Notes"),
    ("document", "Documents"),
    ("spreadsheet", "Documents/Spreadsheets"),
    ("presentation", "Documents/Presentations"),
    ("calendar", "Calendar"),
    ("installer", "Installers"),
    // Never used: temporary files go to quarantine.
    (TEMP, "Other"),
    ("other", "Other"),
];

/// A folder's rules, over the defaults.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The user's in the order of the file, then the defaults.
    kinds: Vec<Rule>,
    source: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) kind: String,
    pub(crate) folder: Vec<Template>,
    pub(crate) name: Template,
    /// Whether the user gave the folder, and the name.
    pub(crate) sets_folder: bool,
    pub(crate) sets_name: bool,
    pub(crate) leave: bool,
    description: Option<String>,
    names: GlobSet,
    contains: Vec<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self::parse("").expect("the defaults are valid")
    }
}

impl Rules {
    /// The rules of `folder`, or `None` if it has no rules file.
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(_) if !path.is_file() => {
                return Err(Error::Rules("it is not a regular file".into()));
            }
            _ => {}
        }
        let bytes =
            fs::read(path).map_err(|error| Error::Rules(format!("it cannot be read: {error}")))?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map(Some)
    }

    pub(crate) fn parse(source: &str) -> Result<Self> {
        Ok(Self {
            kinds: parse::parse(source).map_err(Error::Rules)?,
            source: source.into(),
        })
    }

    /// The text that they were read from, which tells when they have changed.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The names of all kinds, the user's own included.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter().map(|rule| rule.kind.as_str())
    }

    /// The user's own kinds that a model is to recognise, each with its description.
    pub fn described_kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.kinds
            .iter()
            .filter_map(|rule| Some((rule.kind.as_str(), rule.description.as_deref()?)))
    }

    /// The first kind that claims a file by its name or its text, and the reason.
    pub fn decide(&self, name: &str, text: &str) -> Option<(&str, String)> {
        let wants_text = self.kinds.iter().any(|rule| !rule.contains.is_empty());
        let (name, text) = (
            fold(name),
            if wants_text {
                plain(text)
            } else {
                String::new()
            },
        );
        self.kinds.iter().find_map(|rule| {
            let by_name = rule
                .names
                .is_match(&name)
                .then(|| "your rule matches its name".into());
            let by_text = || {
                rule.contains
                    .iter()
                    .find(|words| text.contains(*words))
                    .map(|words| format!("your rule matches \"{words}\" in it"))
            };
            Some((rule.kind.as_str(), by_name.or_else(by_text)?))
        })
    }

    /// Whether files of `kind` are never moved.
    pub fn leaves(&self, kind: &str) -> bool {
        self.rule(kind).leave
    }

    pub(crate) fn rule(&self, kind: &str) -> &Rule {
        let named = |kind| self.kinds.iter().find(|rule| rule.kind == kind);
        named(kind)
            .or_else(|| named("other"))
            .expect("every built-in kind has a rule")
    }

    /// Whether files are filed in exactly this `folder`.
    pub(crate) fn files_into(&self, folder: &Path) -> bool {
        let names: Vec<_> = folder.iter().map(fold).collect();
        let fits = |rule: &Rule| {
            rule.folder.len() == names.len()
                && rule
                    .folder
                    .iter()
                    .zip(&names)
                    .all(|(part, name)| part.may_give(name))
        };
        self.kinds.iter().any(fits) || SHELVES.iter().any(|(.., shelf)| names == [fold(shelf)])
    }
}

/// Text as it is compared: case, Unicode form and line breaks do not matter.
fn plain(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
