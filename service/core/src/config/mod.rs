//! `config.toml`: the daemon's folders, and settings that would otherwise be variables.

mod file;
mod parse;
mod variables;

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

pub use file::ConfigFile;
pub(crate) use variables::HOME;
pub use variables::VARIABLES;

const VERSION: i64 = 1;

/// A folder of the daemon's, and what is done there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watching {
    /// Its absolute path.
    pub path: PathBuf,
    /// The tree that its files go into.
    pub into: Option<PathBuf>,
    /// Whether it is only searched.
    pub search_only: bool,
}

impl Watching {
    /// The same with real, absolute paths. It fails if they cannot be read, or the tree is no place to file into.
    pub fn resolved(&self) -> dz_types::Result<Self> {
        let real = |path: &PathBuf| {
            let real = expanded(path)
                .canonicalize()
                .and_then(|real| real.read_dir().map(|_| real));
            real.map_err(dz_types::Error::folder(path))
        };
        let (path, into) = (real(&self.path)?, self.into.as_ref().map(real).transpose()?);
        into.as_deref()
            .map(crate::placement::check_is_the_users)
            .transpose()?;
        Ok(Self {
            path,
            into,
            search_only: self.search_only,
        })
    }

    /// Whether it is `folder`, by whatever path.
    pub fn is(&self, folder: &Path) -> bool {
        let real = |path: &Path| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .ok()
        };
        real(&self.path) == real(&expanded(folder))
    }
}

#[derive(Clone, Debug)]
struct Setting {
    value: String,
    line: usize,
}

/// What the file says.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// In the order of the file.
    pub folders: Vec<Watching>,
    settings: BTreeMap<&'static str, Setting>,
}

impl Config {
    /// The variable called `name`, or else the file's setting for it. An empty one counts as unset.
    pub(crate) fn value(&self, name: &str) -> Option<OsString> {
        let kept = || Some(expanded(self.settings.get(name)?.value.as_ref()).into());
        let is_set = |value: &OsString| !value.is_empty();
        env::var_os(name)
            .filter(is_set)
            .or_else(kept)
            .filter(is_set)
    }

    /// The same as trimmed text.
    pub fn text(&self, name: &str) -> Option<String> {
        let text = self.value(name)?.to_string_lossy().trim().to_owned();
        (!text.is_empty()).then_some(text)
    }

    /// Whether it is `off`.
    pub fn is_off(&self, name: &str) -> bool {
        self.text(name)
            .is_some_and(|value| value.eq_ignore_ascii_case("off"))
    }

    /// How a message names it, so that the user finds where it is set.
    pub fn source(&self, name: &str) -> String {
        match self
            .settings
            .get(name)
            .filter(|_| env::var_os(name).is_none())
        {
            Some(Setting { line, .. }) => format!("{name}, in line {line} of config.toml,"),
            None => name.into(),
        }
    }
}

/// `path` with the home folder for a leading `~`.
pub fn expanded(path: &Path) -> PathBuf {
    let below = path.strip_prefix("~").ok().zip(dirs::home_dir());
    below.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}
