//! Reads and writes JSON Lines.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use serde_json::{Map, Value};
use tempfile::NamedTempFile;

use dz_types::{Cause, Error, Result};

/// A value, or what is wrong with its line.
pub(crate) type Parsed<T> = std::result::Result<T, String>;

/// A JSON object whose keys match in camelCase, snake_case or any other letter case.
pub(crate) struct Object(Map<String, Value>);

impl Object {
    pub(crate) fn new(value: &Value) -> Option<Self> {
        let entries = value.as_object()?.iter();
        Some(Self(
            entries
                .map(|(key, value)| (plain(key), value.clone()))
                .collect(),
        ))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(&plain(key))
    }

    /// The string or number under `key`, if there is one.
    pub(crate) fn text(&self, key: &str) -> Parsed<Option<String>> {
        self.get(key).map_or(Ok(None), |value| scalar(key, value))
    }

    /// The values under `key`. A lone value is a list of one.
    pub(crate) fn list(&self, key: &str) -> &[Value] {
        match self.get(key) {
            None | Some(Value::Null) => &[],
            Some(Value::Array(values)) => values,
            Some(value) => std::slice::from_ref(value),
        }
    }

    /// The distinct strings under `key`, sorted.
    pub(crate) fn texts(&self, key: &str) -> Parsed<Vec<String>> {
        let texts = self
            .list(key)
            .iter()
            .filter_map(|value| scalar(key, value).transpose());
        let mut texts = texts.collect::<Parsed<Vec<_>>>()?;
        texts.sort();
        texts.dedup();
        Ok(texts)
    }
}

fn plain(key: &str) -> String {
    key.replace('_', "").to_ascii_lowercase()
}

pub(crate) fn scalar(key: &str, value: &Value) -> Parsed<Option<String>> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone())),
        Value::Bool(answer) if plain(key) == "paid" => Ok(Some(answer.to_string())),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(format!("`{key}` must be a string")),
    }
}

/// Reads the file at `path`, and turns each of its lines into an item.
pub(crate) fn read<T>(path: &Path, item: impl FnMut(&Object) -> Parsed<T>) -> Result<Vec<T>> {
    let bytes = fs::read(path).map_err(unreadable(path))?;
    parse(path, &bytes, item)
}

/// As [`read`], for the bytes of the file.
pub(crate) fn parse<T>(
    path: &Path,
    bytes: &[u8],
    mut item: impl FnMut(&Object) -> Parsed<T>,
) -> Result<Vec<T>> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    let mut parse_line = |line: &str| {
        if damaged && line.contains(char::REPLACEMENT_CHARACTER) {
            return Err("it is not valid text; save the file as UTF-8".into());
        }
        let value = serde_json::from_str(line).map_err(|error| {
            // Its own line number is always 1, and would mislead.
            let problem = error
                .to_string()
                .replace(" at line 1 column ", " at column ");
            format!("it is not valid JSON ({problem}); each line must be one object")
        })?;
        item(&Object::new(&value).ok_or("it is not a JSON object")?)
    };
    let items = (1..)
        .zip(text.lines().flat_map(|line| line.trim_end().split('\r')))
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(line, text)| {
            parse_line(text).map_err(|problem| {
                Cause::Invalid.error(format!("{}, line {line}: {problem}", path.display()))
            })
        })
        .collect::<Result<Vec<_>>>()?;
    if items.is_empty() {
        return Err(Cause::Invalid.error(format!("{} is empty", path.display())));
    }
    Ok(items)
}

pub(crate) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Cause::System.error(format!("cannot read {}: {error}", path.display()))
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Cause::System.error(format!("cannot write {}: {error}", path.display()))
}

/// The folder that the paths in the file at `path` are relative to.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A file to be written. It appears whole or not at all, and never replaces another.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl NewFile {
    /// Checks that `path` is free and can be written, so that no long run ends in vain.
    pub fn at(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok() {
            return Err(Cause::Invalid.error(format!(
                "{} already exists, and is not overwritten",
                path.display()
            )));
        }
        let draft = dz_os::files::draft_in(folder_of(path)).map_err(unwritable(path))?;
        Ok(Self {
            path: path.into(),
            draft,
        })
    }

    pub(crate) fn write(self, lines: &[Value]) -> Result<()> {
        let Self { path, draft } = self;
        let write = || -> io::Result<()> {
            let mut writer = BufWriter::new(draft);
            lines
                .iter()
                .try_for_each(|line| writeln!(writer, "{line}"))?;
            writer.into_inner()?.persist_noclobber(&path)?;
            Ok(())
        };
        write().map_err(unwritable(&path))
    }
}
