//! Help, generated documents, and `dz forget`.

use std::{fs, io, path::Path, process::Stdio};

use crate::sandbox::{Sandbox, receipt};

#[test]
fn the_reference_is_current() {
    let written =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md"))
            .unwrap();
    assert!(
        Sandbox::new().dz(&["reference"]).stdout == written,
        "run `dz reference > docs/reference.md`"
    );
}

#[test]
fn completions_and_manual_pages_know_every_command() {
    let sandbox = Sandbox::new();
    for arguments in [
        &["completions", "bash"][..],
        &["completions", "zsh"],
        &["completions", "fish"],
        &["man"],
    ] {
        assert!(
            sandbox
                .dz(arguments)
                .assert(0, "")
                .stdout
                .contains("receipts")
        );
    }
    sandbox.dz(&["man", "--out", "man1"]).assert(0, "");
    assert!(sandbox.has("man1/dz-undo.1"));
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    for arguments in [
        &["completions", "bash"][..],
        &["man"],
        &["preview"],
        &["scan", "--json"],
        &["receipts", "--out", "-"],
    ] {
        let (_, closed) = io::pipe().unwrap();
        let output = sandbox
            .command(arguments)
            .stdout(closed)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_forgotten_folder_leaves_none_of_its_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "The safe is behind the xylophone.");
    sandbox.json(&["classify", "a.txt"]);
    sandbox.json(&["index"]);
    assert_eq!(sandbox.json(&["forget", "."])["removed"], 1);
    for entry in fs::read_dir(sandbox.path("home/index")).unwrap() {
        assert!(
            !fs::read(entry.unwrap().path())
                .unwrap()
                .windows(7)
                .any(|bytes| bytes == b"xylopho")
        );
    }
    assert_eq!(sandbox.find(&["xylophone", "--all"]), [""; 0]);
    assert_eq!(sandbox.find(&["xylophone"]), ["a.txt"]);
}
