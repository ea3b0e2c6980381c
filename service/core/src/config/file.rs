//! Reads and changes `config.toml`. A change keeps the user's comments.

use std::{
    fmt::Display,
    fs::{self, File},
    path::{Path, PathBuf},
};

use dz_os::files::{make_private_folder, write_private};
use dz_types::{Cause, Error, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::{Config, VERSION, Watching, parse::parse};

/// Where `config.toml` is, or would be.
#[derive(Clone, Debug)]
pub struct ConfigFile(PathBuf);

impl ConfigFile {
    /// The one in `folder`.
    pub fn within(folder: &Path) -> Self {
        Self(folder.join("config.toml"))
    }

    /// Its path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What it says now. With no file, nothing.
    pub fn read(&self) -> Result<Config> {
        self.parse(&self.text()?)
    }

    /// The tree that it gives `folder`.
    pub fn tree_of(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let mut folders = self.read()?.folders.into_iter();
        Ok(folders.find(|it| it.is(folder)).and_then(|it| it.into))
    }

    /// Adds a folder, or replaces what is said of it. Gives it as it is kept.
    pub fn add(&self, folder: &Watching) -> Result<Watching> {
        let folder = folder.resolved()?;
        let text = |path: &PathBuf| {
            let refusal = || {
                Cause::Invalid.error(format!(
                    "{path:?} cannot be kept in config.toml, since it is not UTF-8"
                ))
            };
            path.to_str().map(String::from).ok_or_else(refusal)
        };
        let (path, into) = (
            text(&folder.path)?,
            folder.into.as_ref().map(text).transpose()?,
        );
        self.change(|tables, known| {
            let at = known.iter().position(|it| it.is(path.as_ref()));
            if at.is_none() {
                tables.push(Table::from_iter([("path", value(&path))]));
            }
            let table = tables
                .get_mut(at.unwrap_or(known.len()))
                .expect("each folder has a table");
            table.retain(|key, _| key.eq_ignore_ascii_case("path"));
            table.extend(into.iter().map(|tree| ("into", value(tree))));
            table.extend(folder.search_only.then(|| ("search_only", value(true))));
            Ok(())
        })?;
        Ok(folder)
    }

    /// Removes a folder, which need not exist any more.
    pub fn remove(&self, folder: &Path) -> Result<()> {
        self.change(|tables, known| {
            let at = known.iter().position(|it| it.is(folder));
            let missing =
                || Cause::Missing.error(format!("{} is not among the folders", folder.display()));
            tables.remove(at.ok_or_else(missing)?);
            Ok(())
        })
    }

    fn change(
        &self,
        change: impl FnOnce(&mut ArrayOfTables, &[Watching]) -> Result<()>,
    ) -> Result<()> {
        let folder = self.0.parent().unwrap_or(&self.0);
        let lock =
            make_private_folder(folder).and_then(|()| File::create(folder.join("config.lock")));
        let lock = lock.map_err(|error| self.unusable(error))?;
        lock.lock().map_err(|error| self.unusable(error))?;
        let text = self.text()?;
        let known = self.parse(&text)?.folders;
        let mut document: DocumentMut = text.parse().map_err(|error| self.unusable(error))?;
        let key = |name: &str| {
            let mut keys = document.iter().map(|(key, _)| key);
            keys.find(|key| key.eq_ignore_ascii_case(name))
                .unwrap_or(name)
                .to_owned()
        };
        let (version, folders) = (key("version"), key("folder"));
        document.entry(&version).or_insert(value(VERSION));
        let tables = document
            .entry(&folders)
            .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        change(
            tables
                .as_array_of_tables_mut()
                .expect("it was parsed as that"),
            &known,
        )?;
        let text = document.to_string();
        self.parse(&text)?;
        // Many link their settings from a repository.
        let real = self.0.canonicalize().unwrap_or(self.0.clone());
        write_private(&real, &text).map_err(|error| self.unusable(error))
    }

    fn text(&self) -> Result<String> {
        match fs::read(&self.0) {
            Ok(bytes) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into()),
            Err(error) if dz_os::is_absent(&error) => Ok(String::new()),
            Err(error) => Err(self.unusable(error)),
        }
    }

    fn parse(&self, text: &str) -> Result<Config> {
        let config = parse(text).map_err(|mistake| self.unusable(mistake))?;
        let home = self.0.parent().unwrap_or(&self.0);
        match config
            .folders
            .iter()
            .any(|it| it.into.is_some() && it.is(home))
        {
            true => {
                Err(self.unusable("it lies in a watched folder, where anything may be downloaded"))
            }
            false => Ok(config),
        }
    }

    fn unusable(&self, cause: impl Display) -> Error {
        Cause::Config.error(format!("{}: {cause}", self.0.display()))
    }
}
