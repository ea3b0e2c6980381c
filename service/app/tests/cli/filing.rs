//! Preview, run and undo.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, process::Stdio, thread};

use serde_json::json;

use crate::sandbox::{FILED_RECEIPT, Run, Sandbox, receipt};

#[test]
fn the_demo_is_filed_once_and_comes_back_exactly() {
    let sandbox = Sandbox::new();
    sandbox.dz(&["demo", "."]);
    // APFS refuses a name that is not UTF-8.
    let accent = if cfg!(target_os = "macos") {
        "é".as_bytes()
    } else {
        b"\xe9"
    };
    sandbox.write(
        OsStr::from_bytes(&[b"caf", accent, b"\x1b[2J.txt"].concat()),
        receipt(0),
    );
    let before = sandbox.tree();
    assert!(!sandbox.dz(&["preview"]).stdout.contains('\x1b'));
    assert!(!sandbox.has(".dropzone"));

    let moved = sandbox.json(&["run", "--yes"])["moved"].clone();
    assert!(moved.as_u64() > Some(20) && sandbox.has(".dropzone/quarantine/document (1).pdf"));
    assert!(sandbox.has("tidepool_1.4.2_all.deb") && sandbox.has("Unconfirmed 482913.crdownload"));
    let filed = sandbox.tree();
    assert_eq!(sandbox.json(&["tidy", "--yes"])["moved"], 0);
    assert_eq!(sandbox.tree(), filed);

    assert_eq!(sandbox.json(&["undo", "--yes"])["restored"], moved);
    assert_eq!(sandbox.tree(), before);
}

#[test]
fn nothing_moves_without_a_terminal_or_a_plan_or_in_a_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    sandbox.dz(&["run", "--yes"]).assert(2, "no plan yet");
    sandbox.dz(&["tidy"]).assert(2, "no terminal");
    sandbox.dz(&["run"]).assert(2, "no terminal");
    sandbox.write(".git/HEAD", "");
    sandbox.dz(&["run", "--yes"]).assert(2, "--force");
    assert!(sandbox.has("a.txt"));
    sandbox.dz(&["run", "--yes", "--force"]).assert(0, "");
    sandbox.dz(&["undo"]).assert(2, "no terminal");
    assert!(sandbox.has(FILED_RECEIPT));
}

#[test]
fn a_held_file_moves_only_once_approved() {
    let sandbox = Sandbox::new();
    sandbox.write("setup.sh", "#!/bin/sh\necho hello\n");
    sandbox.write("b.pdf.part", "%PDF");
    assert_eq!(sandbox.planned("setup.sh")["verdict"], "REVIEW");
    assert_eq!(
        sandbox.json(&["run", "--yes"]).get("moved"),
        Some(&json!(0))
    );
    sandbox
        .dz(&["approve", "--file", "b.pdf.part"])
        .assert(2, "download in progress");
    sandbox.dz(&["approve", "--all"]).assert(0, "");
    assert_eq!(sandbox.json(&["run", "--yes"])["moved"], 1);
}

#[test]
fn a_part_can_be_planned_and_a_summary_names_no_file() {
    let sandbox = Sandbox::new();
    (0..3).for_each(|number| drop(sandbox.write(format!("secret{number}.txt"), receipt(number))));
    sandbox.write("secret.json", "{}");
    let stale = sandbox.write("secret.zip.download/Info.plist", "");
    fs::File::open(stale.parent().unwrap())
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    let planned = |arguments: &[&str]| {
        sandbox.json(&[&["preview"], arguments].concat())["items"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [
            planned(&["--limit", "3"]),
            planned(&["--kind", "Other"]),
            planned(&["--kind", "receipt", "-n", "2"])
        ],
        [3, 1, 2]
    );
    for arguments in [
        &["preview", "--summary"][..],
        &["preview", "--summary", "--json"],
    ] {
        let run = sandbox.dz(arguments);
        assert!(run.stdout.contains("receipt") && !(run.stdout + &run.stderr).contains("secret"));
    }
}

#[test]
fn search_follows_moves_and_knows_old_names() {
    let sandbox = Sandbox::new();
    sandbox.write("scan0001.txt", receipt(0));
    sandbox.json(&["tidy", "--yes"]);
    assert_eq!(sandbox.find(&["scan0001"]), [FILED_RECEIPT]);
    sandbox.write("again.txt", receipt(0));
    assert_eq!(sandbox.planned("again.txt")["action"], "quarantine");
    fs::remove_file(sandbox.inbox().join("again.txt")).unwrap();
    sandbox.json(&["undo", "--yes", "--file", FILED_RECEIPT]);
    assert_eq!(sandbox.find(&["juniper"]), ["scan0001.txt"]);
}

#[test]
fn a_read_only_folder_costs_a_line_for_each_file() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write("a.txt", receipt(0));
    sandbox.chmod("", 0o555);
    let run = sandbox.dz(&["tidy", "--yes", "--json"]);
    assert_eq!(
        run.assert(
            1,
            "a.txt: left alone, since the folder cannot be written to"
        )
        .json()["failed"],
        1
    );
    sandbox.chmod("", 0o755);
    assert_eq!(sandbox.json(&["run", "--yes"])["moved"], 1);
}

#[test]
fn an_ignore_file_protects_after_the_preview_and_stops_the_run_if_unreadable() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write("a.txt", receipt(0));
    sandbox.json(&["preview"]);
    sandbox.write(".dropzoneignore", "a.txt # mine");
    sandbox.chmod(".dropzoneignore", 0o000);
    sandbox.dz(&["run", "--yes"]).assert(2, ".dropzoneignore");
    sandbox.chmod(".dropzoneignore", 0o644);
    sandbox
        .dz(&["run", "--yes"])
        .assert(1, "now matched by .dropzoneignore");
    assert!(sandbox.has("a.txt"));
}

#[test]
fn commands_at_once_move_each_file_once() {
    let sandbox = Sandbox::new();
    (0..100).for_each(|number| drop(sandbox.write(format!("{number}.txt"), receipt(number))));
    let before = sandbox.tree();
    let start = |_| {
        sandbox
            .command(&["tidy", "--yes", "--json"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let runs = [0; 3]
        .map(start)
        .map(|child| Run::from(child.wait_with_output().unwrap()));
    assert_eq!(
        runs.iter()
            .map(|run| run.json()["moved"].as_u64().unwrap())
            .sum::<u64>(),
        100
    );
    runs.iter()
        .for_each(|_| drop(sandbox.dz(&["undo", "--yes"])));
    assert_eq!(sandbox.tree(), before);
}

#[test]
fn a_worker_finishes_a_killed_run_as_the_same_run() {
    let sandbox = Sandbox::new();
    (0..1500).for_each(|number| drop(sandbox.write(format!("{number}.txt"), receipt(number))));
    let before = sandbox.tree();
    sandbox.json(&["preview"]);
    let mut run = sandbox
        .command(&["run", "--yes"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !sandbox.has(FILED_RECEIPT) && run.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    run.kill().and_then(|()| run.wait()).unwrap();

    sandbox.json(&["worker"]);
    assert!(
        sandbox
            .tree()
            .keys()
            .all(|path| path.starts_with("Finance"))
    );
    assert_eq!(sandbox.json(&["undo", "--yes"])["restored"], 1500);
    assert_eq!(sandbox.tree(), before);
}
