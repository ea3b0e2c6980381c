use std::fs;

use crate::sandbox::{NOWHERE, Sandbox};

const RECEIPT: &str =
    "Juniper Market\nReceipt\nDate: DAY\nTotal  $4.20\nCash  $5.00\nChange  $0.80";

#[test]
fn filters_go_by_kind_and_by_the_files_own_date() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", RECEIPT.replace("DAY", "2019-03-31"));
    sandbox.write("b.txt", RECEIPT.replace("DAY", "2020-01-01"));
    sandbox.write("c.md", "# Garden\n- plant the juniper");
    assert_eq!(sandbox.find(&["juniper", "--before", "2019-03"]), ["a.txt"]);
    assert_eq!(
        sandbox.find(&["juniper", "--after", "2020", "--before", "2020"]),
        ["b.txt"]
    );
    assert_eq!(sandbox.find(&["juniper", "--after", "2021"]), ["c.md"]);
    assert_eq!(sandbox.find(&["", "--kind", "receipt"]), ["b.txt", "a.txt"]);
    assert_eq!(sandbox.find(&["juniper", "--limit", "1"]).len(), 1);

    let run = sandbox.dz(&["find", "--json", "receipt from March 2019"]);
    run.assert(
        0,
        "\"from March 2019\" as a filter: from 2019-03-01 until 2019-03-31",
    );
    assert_eq!(run.strings("hits", "path"), ["a.txt"]);
}

#[test]
fn keywords_match_in_any_script_and_form() {
    let sandbox = Sandbox::new();
    sandbox.write("ko.txt", "영수증을 보관하세요");
    sandbox.write("ja.txt", "これは電気料金の請求書です");
    sandbox.write("gro\u{308}ssen.txt", "table");
    sandbox.write(
        "late.txt",
        "filler words here\n".repeat(5000) + "Order AB/2024-0077",
    );
    assert_eq!(sandbox.find(&["영수증"]), ["ko.txt"]);
    assert_eq!(sandbox.find(&["請求書"]), ["ja.txt"]);
    assert_eq!(sandbox.find(&["grössen"]), ["gro\u{308}ssen.txt"]);
    assert_eq!(sandbox.find(&["ab20240077"]), ["late.txt"]);
    assert_eq!(
        sandbox
            .dz(&["find", "--json", "AB/2024-0077"])
            .strings("hits", "why"),
        ["matches \"AB/2024-0077\": Order AB/2024-0077"]
    );
}

#[test]
fn all_covers_every_indexed_folder_that_is_still_there() {
    let sandbox = Sandbox::new();
    for folder in ["one", "two", "gone"] {
        sandbox.write(format!("{folder}/{folder}.txt"), format!("lease {folder}"));
        sandbox.dz(&["index", folder]).assert(0, "");
    }
    fs::remove_dir_all(sandbox.inbox().join("gone")).unwrap();
    let run = sandbox.dz(&["find", "--json", "--all", "lease"]);
    assert_eq!(
        run.assert(0, "gone").strings("hits", "path"),
        ["one.txt", "two.txt"]
    );
}

#[test]
fn a_large_backlog_is_answered_from_keywords_unless_told_to_wait() {
    let sandbox = Sandbox::with_models();
    for number in 0..51 {
        sandbox.write(format!("{number}.txt"), format!("parcel {number}"));
    }
    sandbox.write("dog.txt", "The puppy needs its vaccination.");
    let run = sandbox.dz(&["find", "--json", "puppy"]);
    assert_eq!(
        run.assert(0, "52 files still to go")
            .strings("hits", "path"),
        ["dog.txt"]
    );
    assert_eq!(run.json()["indexing"], true);

    let run = sandbox.dz(&["find", "--json", "--wait", "Impfung für den Hund"]);
    assert_eq!(run.strings("hits", "path")[0], "dog.txt");
    assert_eq!(run.json()["indexing"], false);

    // Neither a move nor a copy waits for the model again; a new text does.
    fs::rename(
        sandbox.inbox().join("dog.txt"),
        sandbox.inbox().join("vet.txt"),
    )
    .unwrap();
    sandbox.write("sub/copy.txt", "parcel 7");
    sandbox.write("new.txt", "something new");
    let run = sandbox.dz(&["find", "--json", "--no-wait", "Impfung für den Hund"]);
    assert_eq!(run.strings("hits", "path")[0], "vet.txt");
    assert_eq!(run.json()["waiting"], 1);
}

#[test]
fn without_a_network_keywords_answer_and_the_rest_is_done_later() {
    let sandbox = Sandbox::with_models();
    sandbox.write("dog.txt", "The puppy needs its vaccination.");
    let mut offline = sandbox.command(&["find", "--json", "puppy"]);
    offline
        .env("DZ_MODELS_DIR", sandbox.path("models"))
        .env("HF_ENDPOINT", format!("http://{NOWHERE}"));
    let run = crate::sandbox::Run::from(offline.output().unwrap());
    assert_eq!(
        run.assert(0, "embeddinggemma-2-text is missing")
            .strings("hits", "path"),
        ["dog.txt"]
    );
    assert_eq!(run.stderr.lines().count(), 1);
    assert_eq!(sandbox.find(&["dog vaccine"]), ["dog.txt"]);
}

#[test]
fn a_first_search_by_keywords_does_not_wait_for_a_download() {
    let sandbox = Sandbox::with_models();
    sandbox.write("dog.txt", "The puppy needs its vaccination.");
    let models = sandbox.path("models");
    let sandbox = sandbox
        .set("DZ_MODELS_DIR", &models)
        .set("HF_ENDPOINT", format!("http://{NOWHERE}"));
    let run = sandbox.dz(&["find", "--no-wait", "puppy"]);
    assert!(
        run.assert(0, "The index is incomplete")
            .stdout
            .contains("dog.txt")
    );
    assert!(!run.stderr.contains("embeddinggemma") && !models.exists());
}

#[test]
fn a_search_that_cannot_run_says_why() {
    let sandbox = Sandbox::new();
    sandbox.dz(&["find", " "]).assert(2, "the query is empty");
    sandbox
        .dz(&["find", &"a".repeat(2001)])
        .assert(2, "2,000 characters");
    sandbox
        .dz(&["find", "a", "missing"])
        .assert(2, "cannot read the folder missing");
    sandbox
        .dz(&["find", "a", "--after", "03/04/2024"])
        .assert(2, "2025-03-09");
    sandbox
        .dz(&["find", "a", "--kind", "reciept"])
        .assert(2, "receipt");
    sandbox.dz(&["find", "a"]).assert(1, "Nothing found");
}
