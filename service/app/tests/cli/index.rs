use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Stdio,
    thread,
    time::{Duration, SystemTime},
};

use serde_json::json;

use crate::sandbox::Sandbox;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn the_index_follows_additions_edits_moves_and_deletions() {
    let sandbox = Sandbox::new();
    let index = || sandbox.dz(&["index", "--json"]).json();
    let (edited, moved, deleted) = (
        sandbox.write("a.txt", "apple"),
        sandbox.write("birch.txt", "tree"),
        sandbox.write("c.txt", "cedar"),
    );
    assert_eq!(
        index(),
        json!({"files": 3, "added": 3, "removed": 0, "moved": 0, "failed": 0})
    );

    // An edit that keeps both the size and the modification time.
    let modified = fs::metadata(&edited).unwrap().modified().unwrap();
    fs::write(&edited, "melon").unwrap();
    fs::File::open(&edited)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    fs::create_dir(sandbox.inbox().join("sub")).unwrap();
    fs::rename(moved, sandbox.inbox().join("sub/b.txt")).unwrap();
    fs::remove_file(deleted).unwrap();
    assert_eq!(
        index(),
        json!({"files": 2, "added": 0, "removed": 1, "moved": 1, "failed": 0})
    );

    assert_eq!(sandbox.find(&["melon"]), ["a.txt"]);
    assert_eq!(sandbox.find(&["birch"]), ["sub/b.txt"]);
    assert!(sandbox.find(&["apple"]).is_empty() && sandbox.find(&["cedar"]).is_empty());
    assert_eq!(
        fs::metadata(sandbox.path("home/index"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );
}

#[test]
fn an_unchanged_folder_opens_no_file() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("a.txt", "apple");
    // An access time before the modification time is renewed by the next read.
    fs::File::open(&file)
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(3600))
        .unwrap();
    sandbox.dz(&["index"]).assert(0, "");
    let accessed = || fs::metadata(&file).unwrap().accessed().unwrap();
    let before = accessed();
    sandbox.dz(&["index"]).assert(0, "");
    assert_eq!(accessed(), before);
}

#[test]
fn a_finished_download_is_read() {
    let sandbox = Sandbox::new();
    let partial = sandbox.write("a.txt.part", "apple");
    assert!(sandbox.find(&["apple"]).is_empty());
    fs::rename(partial, sandbox.inbox().join("a.txt")).unwrap();
    assert_eq!(sandbox.find(&["apple"]), ["a.txt"]);
}

#[test]
fn hidden_things_bundles_and_unfinished_downloads_are_not_entered() {
    let sandbox = Sandbox::new();
    for name in [
        ".a.txt",
        ".git/a.txt",
        "x/node_modules/a.txt",
        "Tool.app/a.txt",
        "a.zip.download/a.txt",
        ".b.pdf.icloud",
        "x/y/seen.txt",
    ] {
        sandbox.write(name, "apple");
    }
    let download = fs::File::open(sandbox.inbox().join("a.zip.download")).unwrap();
    download.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox
        .dz(&["index"])
        .assert(0, "1 file whose content is in the cloud")
        .assert(0, "a.zip.download: a download that stopped");
    assert_eq!(sandbox.find(&["apple"]), ["x/y/seen.txt"]);
    assert_eq!(sandbox.find(&["tool"]), ["Tool.app"]);
}

#[test]
fn the_state_folder_is_never_indexed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "apple");
    assert_eq!(sandbox.dz(&["index", "--json", ".."]).json()["files"], 1);
}

#[test]
fn what_was_stored_about_an_ignored_file_is_purged() {
    let sandbox = Sandbox::new();
    sandbox.write("private/diary.txt", "xylophone");
    sandbox.write("open.txt", "apple");
    sandbox.dz(&["classify", "private/diary.txt"]).assert(0, "");
    assert_eq!(sandbox.find(&["xylophone"]), ["private/diary.txt"]);

    sandbox.write(".dropzoneignore", "private/ # mine\n");
    assert!(sandbox.find(&["xylophone"]).is_empty());
    for file in files_under(&sandbox.path("home")) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(
            !text.contains("xylophon") && !text.contains("diar"),
            "{}",
            file.display()
        );
    }
    sandbox
        .dz(&["classify", "private/diary.txt"])
        .assert(1, ".dropzoneignore");
    assert!(sandbox.find(&["xylophone", "private"]).is_empty());
}

#[test]
fn damage_to_any_file_of_the_index_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "apple");
    for kind in ["sqlite", "idx", "term", "json"] {
        sandbox.dz(&["index"]).assert(0, "");
        for file in files_under(&sandbox.path("home"))
            .iter()
            .filter(|file| file.extension().is_some_and(|found| found == kind))
        {
            fs::write(file, [0x5a; 5000]).unwrap();
        }
        let run = sandbox.dz(&["find", "--json", "apple"]);
        assert_eq!(
            run.assert(0, "Rebuilding").strings("hits", "path"),
            ["a.txt"],
            "{kind}"
        );
    }
}

#[test]
fn a_search_answers_beside_an_indexer_and_a_kill_loses_no_finished_work() {
    let sandbox = Sandbox::with_models();
    for number in 0..150 {
        sandbox.write(
            format!("{number}.txt"),
            format!("parcel {number} ").repeat(12),
        );
    }
    let waiting = || {
        sandbox
            .dz(&["find", "--json", "--no-wait", "parcel"])
            .json()["waiting"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(waiting(), 150);
    let mut indexer = sandbox
        .command(&["index"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let left = loop {
        match waiting() {
            150 => assert!(indexer.try_wait().unwrap().is_none() || waiting() < 150),
            left => break left,
        }
        thread::sleep(Duration::from_millis(200));
    };
    indexer.kill().unwrap();
    indexer.wait().unwrap();
    assert!(waiting() <= left);
    assert_eq!(sandbox.find(&["parcel 149", "--no-wait"])[0], "149.txt");
}
