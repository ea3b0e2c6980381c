//! `config.toml`, and one daemon with several folders.

use std::fs;

use reqwest::Method;
use serde_json::json;

use crate::{
    daemon::until,
    sandbox::{Sandbox, receipt},
    trees::power_bill,
};

#[test]
fn folders_are_kept_beside_the_user_s_comments_and_a_variable_outranks_a_setting() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    let file = sandbox.write(
        "../home/config.toml",
        "\u{feff}# Mine\r\n[settings]\r\nbulk_limit = \"many\"\r\n",
    );
    sandbox.dz(&["folders"]).assert(2, "line 3 of config.toml");
    let sandbox = sandbox.set("DZ_BULK_LIMIT", "5");
    sandbox.json(&["folders", "add", ".", "--search-only"]);
    let folders =
        sandbox.json(&["folders", "add", "../inbox/", "--into", "../Documents"])["folders"].clone();
    assert_eq!(
        json!([folders[0]["into"], folders[0]["searchOnly"], folders[1]]),
        json!([tree, false, null])
    );
    assert!(fs::read_to_string(&file).unwrap().contains("# Mine"));

    sandbox.write("a.txt", power_bill(2025, 5));
    assert_eq!(sandbox.planned("a.txt")["into"], tree);
    sandbox
        .dz(&["folders", "add", "nowhere"])
        .assert(2, "nowhere");
    assert_eq!(
        sandbox.json(&["folders", "remove", "."])["folders"],
        json!([])
    );
    sandbox
        .dz(&["folders", "remove", "."])
        .assert(2, "not among");
    fs::write(&file, "version = 1\n\n[[folder]]\npath = /tmp\n").unwrap();
    sandbox.dz(&["tidy", "--yes"]).assert(2, "line 4");
}

#[test]
fn several_folders_feed_one_tree_and_are_all_searched() {
    let sandbox = Sandbox::quick();
    let tree = sandbox.documents();
    let (scans, books) = (format!("{tree}/Scans"), sandbox.path("books"));
    fs::create_dir(&scans).unwrap();
    sandbox.write("../books/a.txt", "The lighthouse keeper's almanac");
    for folder in [".", &scans] {
        sandbox.json(&["folders", "add", folder, "--into", &tree]);
    }
    let daemon = sandbox.daemon(&[]);
    sandbox.write("a.txt", power_bill(2025, 5));
    sandbox.write(format!("{scans}/b.txt"), power_bill(2025, 6));
    for month in [5, 6] {
        sandbox.wait_for(&format!("{tree}/Home/Power/2025/volta_20250{month}03.txt"));
    }
    let hit = daemon.hit("dental teeth");
    assert_eq!(hit["folder"], tree);
    assert_eq!(
        daemon.get(&format!("/files/{}/facts", hit["id"].as_str().unwrap()))["category"],
        "invoice"
    );

    // The running daemon follows the file.
    sandbox.json(&["folders", "add", books.to_str().unwrap(), "--search-only"]);
    assert_eq!(daemon.hit("lighthouse almanac")["path"], "a.txt");
    let removal = daemon
        .bare(Method::POST, "/folders/remove")
        .json(&json!({"path": books}));
    let removal = removal.bearer_auth(daemon.record["readToken"].as_str().unwrap());
    assert_eq!(removal.send().unwrap().status(), 403);
    daemon.post("/folders/remove", json!({"path": books}));
    assert_eq!(
        daemon.post("/search", json!({"query": "lighthouse"}))["hits"],
        json!([])
    );

    sandbox.write(format!("{scans}/tool.sh"), "#!/bin/sh\n");
    let question = daemon.question();
    assert_eq!(question["folder"], scans);
    daemon.post(
        "/decide",
        json!({"id": question["id"], "approve": true, "to": format!("{tree}/Tools/")}),
    );
    assert!(sandbox.has(&format!("{tree}/Tools/tool.sh")));

    assert_eq!(sandbox.json(&["stop"])["stopped"], true);
    assert!(!sandbox.path("home/daemon.json").exists());
    assert_eq!(sandbox.json(&["stop"])["stopped"], false);
}

#[test]
fn files_wait_while_their_tree_is_unplugged_and_a_missing_folder_stops_no_other() {
    let sandbox = Sandbox::quick();
    let (tree, away, desk) = (
        sandbox.documents(),
        sandbox.path("away"),
        sandbox.path("desk"),
    );
    fs::create_dir(&desk).unwrap();
    sandbox.json(&["folders", "add", desk.to_str().unwrap()]);
    sandbox.json(&["folders", "add", ".", "--into", &tree]);
    fs::remove_dir(&desk).unwrap();
    fs::rename(&tree, &away).unwrap();
    let daemon = sandbox.daemon(&[]);
    sandbox.write("a.txt", power_bill(2025, 5));
    daemon.wait_until(|state| {
        state["message"]
            .as_str()
            .unwrap()
            .contains("cannot be reached")
    });
    assert!(sandbox.has("a.txt"));
    fs::rename(&away, &tree).unwrap();
    sandbox.wait_for(&format!("{tree}/Home/Power/2025/volta_20250503.txt"));

    fs::create_dir(&desk).unwrap();
    daemon.wait_until(|state| state["mood"] == "sleeping");
    fs::write(desk.join("till.txt"), receipt(1)).unwrap();
    until(|| desk.join("Finance").exists().then_some(()));
}
