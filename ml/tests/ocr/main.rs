//! Runs the real networks in `DZ_OCR_MODELS`; `make_fixtures.py` draws the pictures.

mod folders;
mod pages;

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
};

fn models() -> Option<PathBuf> {
    let folder = env::var_os("DZ_OCR_MODELS").map(PathBuf::from);
    if folder.is_none() {
        skip("DZ_OCR_MODELS is not set; .ci/ocr-test-models builds such a folder");
    }
    folder
}

/// Says that a test cannot run, which in CI is a failure.
fn skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "{reason}");
    // The test harness would hide `eprintln!`.
    let _ = writeln!(io::stderr(), "skipped: {reason}");
}
