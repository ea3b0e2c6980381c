//! Tests on files made here. They live in the crate so that most can parse without a worker.

mod damage;
mod documents;
mod make;
mod pdf;
mod pictures;
mod texts;
mod types;
#[cfg(unix)]
mod workers;

use crate::{Content, ReadError, Want, formats};

fn read(bytes: impl AsRef<[u8]>, name: &str) -> Content {
    formats::read(bytes.as_ref(), name, Want::Text).unwrap()
}

fn read_pictures(bytes: &[u8]) -> Content {
    formats::read(bytes, "file", Want::Pictures).unwrap()
}

fn refusal(bytes: &[u8]) -> ReadError {
    formats::read(bytes, "file", Want::Pictures).unwrap_err()
}
