//! `.dropzonerules.json`: where each kind goes, what it is called, and which files are of it.

mod parse;
mod rule;
mod template;

pub(crate) use template::Fields;

use std::{fs, io, path::Path};

use dz_types::{AnyKind, Cause, Error, Kind, Result, name::fold};

use rule::plain;
pub(crate) use rule::{Rule, SHELVES};

const FILE: &str = ".dropzonerules.json";

/// A folder's rules, over the defaults.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The user's in the order of the file, then the defaults.
    kinds: Vec<Rule>,
    source: String,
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
                return Err(unusable("it is not a regular file".into()));
            }
            _ => {}
        }
        let bytes =
            fs::read(path).map_err(|error| unusable(format!("it cannot be read: {error}")))?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map(Some)
    }

    pub(crate) fn parse(source: &str) -> Result<Self> {
        Ok(Self {
            kinds: parse::parse(source).map_err(unusable)?,
            source: source.into(),
        })
    }

    /// The text that they were read from, which tells when they have changed.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// All kinds, the user's own included.
    pub fn kinds(&self) -> impl Iterator<Item = &AnyKind> {
        self.kinds.iter().map(|rule| &rule.kind)
    }

    /// The user's own kinds that a model is to recognise, each with its description.
    pub fn described_kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.kinds
            .iter()
            .filter_map(|rule| Some((rule.kind.as_str(), rule.description.as_deref()?)))
    }

    /// The first kind that claims a file by its name or its text, and the reason.
    pub fn decide(&self, name: &str, text: &str) -> Option<(&AnyKind, String)> {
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
            Some((&rule.kind, by_name.or_else(by_text)?))
        })
    }

    /// Whether files of `kind` are never moved.
    pub fn leaves(&self, kind: &AnyKind) -> bool {
        self.rule(kind).leave
    }

    pub(crate) fn rule(&self, kind: &AnyKind) -> &Rule {
        let named = |kind: &AnyKind| self.kinds.iter().find(|rule| rule.kind == *kind);
        named(kind)
            .or_else(|| named(&Kind::Other.into()))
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

fn unusable(cause: String) -> Error {
    Cause::Rules.error(format!("{FILE}: {cause}"))
}
