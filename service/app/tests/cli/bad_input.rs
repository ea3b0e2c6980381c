use std::{
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::symlink},
    process::Command,
};

use crate::sandbox::Sandbox;

#[test]
fn each_bad_file_costs_one_line_once_and_is_found_by_name() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write("good.txt", "apple");
    sandbox.write("hollow.pdf", "");
    sandbox.write("clipped.pdf", "%PDF-1.7\n1 0 obj\n<< /Type /Cat");
    sandbox.write("secret.txt", "pear");
    sandbox.chmod("secret.txt", 0);
    fs::File::options()
        .write(true)
        .open(sandbox.write("giant.pdf", "%PDF-1.7\n"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(sandbox.inbox().join("pipe"))
            .status()
            .unwrap()
            .success()
    );
    symlink("circle", sandbox.inbox().join("circle")).unwrap();

    let run = sandbox.dz(&["index", "--json"]);
    assert_eq!(run.assert(1, "256 MB").json()["failed"], 6);
    for name in [
        "hollow.pdf",
        "clipped.pdf",
        "secret.txt",
        "giant.pdf",
        "pipe",
        "circle",
    ] {
        assert_eq!(
            run.stderr
                .lines()
                .filter(|line| line.starts_with(name))
                .count(),
            1,
            "{name}: {}",
            run.stderr
        );
        assert_eq!(sandbox.find(&[name])[0], name);
    }
    assert_eq!(sandbox.dz(&["index"]).assert(0, "").stderr, "");
    assert_eq!(sandbox.find(&["apple"]), ["good.txt"]);

    sandbox.chmod("secret.txt", 0o644);
    assert_eq!(sandbox.find(&["pear"]), ["secret.txt"]);
}

#[test]
fn a_folder_that_cannot_be_listed_is_never_taken_for_empty() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write("top/sub/a.txt", "apple");
    sandbox.dz(&["index", "top"]).assert(0, "");
    sandbox.chmod("top/sub", 0);
    assert_eq!(
        sandbox
            .dz(&["index", "--json", "top"])
            .assert(1, "sub: it cannot be opened")
            .json()["removed"],
        0
    );
    sandbox.chmod("top/sub", 0o755);
    sandbox.chmod("top", 0);
    sandbox
        .dz(&["index", "top"])
        .assert(2, "cannot read the folder top");
    sandbox.chmod("top", 0o755);
    assert_eq!(sandbox.dz(&["index", "--json", "top"]).json()["added"], 0);
}

#[test]
fn an_ignore_file_that_cannot_be_read_stops_the_run() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write(".dropzoneignore", "*.txt");
    sandbox.chmod(".dropzoneignore", 0);
    sandbox.dz(&["index"]).assert(2, ".dropzoneignore");
}

#[test]
fn odd_names_and_utf16_work_like_any_other() {
    let sandbox = Sandbox::new();
    sandbox.write("\x1b[2Jwipe.txt", "plum");
    sandbox.write(
        "wide.txt",
        "\u{feff}größe pear"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(sandbox.find(&["größe"]), ["wide.txt"]);
    assert!(
        sandbox
            .dz(&["find", "plum"])
            .stdout
            .starts_with("\\u{1b}[2Jwipe.txt")
    );
    // Apple's file systems refuse such a name.
    if cfg!(target_os = "linux") {
        sandbox.write(OsStr::from_bytes(b"caf\xe9.txt"), "apple");
        assert_eq!(sandbox.find(&["apple"]), ["caf\u{fffd}.txt"]);
        assert_eq!(sandbox.dz(&["index", "--json"]).json()["added"], 0);
    }
}
