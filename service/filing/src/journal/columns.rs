//! How values are spelt in the journal's columns.

use std::{borrow::Cow, error::Error, path::PathBuf, str::FromStr};

use dz_os::stored_path::decode;
pub(super) use dz_os::stored_path::encode as bytes;
use dz_types::{Place, Root};
use rusqlite::{Result, Row, types::Type};
use serde::{Serialize, de::DeserializeOwned};

pub(super) fn root_bytes(place: &Place) -> Cow<'_, [u8]> {
    match &place.root {
        Root::Inbox => Cow::default(),
        Root::Tree(tree) => bytes(tree),
    }
}

pub(super) fn path_in(row: &Row, column: usize) -> Result<PathBuf> {
    row.get(column).map(decode)
}

/// The root is in `column`, and the path in the next.
pub(super) fn place_in(row: &Row, column: usize) -> Result<Place> {
    let tree = path_in(row, column)?;
    let root = if tree.as_os_str().is_empty() {
        Root::Inbox
    } else {
        Root::Tree(tree.into())
    };
    Ok(root.join(path_in(row, column + 1)?))
}

pub(super) fn parsed_in<T: FromStr<Err: Error + Send + Sync + 'static>>(
    row: &Row,
    column: usize,
) -> Result<T> {
    row.get_ref(column)?
        .as_str()?
        .parse()
        .map_err(malformed(column))
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

pub(super) fn json_in<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(malformed(column))
}

fn malformed<E: Error + Send + Sync + 'static>(column: usize) -> impl FnOnce(E) -> rusqlite::Error {
    move |error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
}
