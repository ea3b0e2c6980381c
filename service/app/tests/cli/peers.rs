//! Checks by other people's programs: parsers, the MCP client, an API fuzzer and a browser.

use std::{path::Path, process::Command};

use crate::sandbox::needed;

#[track_caller]
fn passes(command: &mut Command, folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(folder);
    let output = command
        .current_dir(folder)
        .env("DZ_BIN", env!("CARGO_BIN_EXE_dz"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn independent_clients_and_parsers_accept_what_dz_gives() {
    if let Some(python) = needed("DZ_TEST_PYTHON") {
        passes(
            Command::new(python).args([
                "-B",
                "-m",
                "pytest",
                "-q",
                "--tb=short",
                "-p",
                "no:cacheprovider",
            ]),
            "peers",
        );
    }
}

#[test]
fn the_page_works_in_chromium() {
    if needed("DZ_TEST_BROWSER").is_some() {
        passes(Command::new("npm").arg("test"), "browser");
    }
}
