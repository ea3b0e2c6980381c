//! What a rename keeps, and the quarantine.

use std::fs;

use crate::sandbox::{Sandbox, receipt};

const INVOICE: &[u8] = include_bytes!("../../../../demo/inbox/file_8841.pdf");

fn new_name(sandbox: &Sandbox, name: &str, content: impl AsRef<[u8]>) -> String {
    let path = sandbox.write(name, content);
    let item = sandbox.planned(name);
    fs::remove_file(path).unwrap();
    item["target"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap()
        .into()
}

#[test]
fn a_date_a_version_or_a_reference_in_the_old_name_survives() {
    let sandbox = Sandbox::new();
    for (name, rest) in [
        ("scan0001.txt", ""),
        ("a7f3c9e1 (2).txt", ""),
        ("20261011_140233.txt", ""),
        ("export_11.10.2026.txt", ""),
        ("export_2026-11-02.txt", "-2026-11-02"),
        ("receipt_8837261.txt", "-8837261"),
        ("RC-2026-10.txt", "-rc-2026-10"),
        ("download_v1.2.txt", "-v1.2"),
    ] {
        assert_eq!(
            new_name(&sandbox, name, receipt(0)),
            format!("2026-10-11-juniper-market-receipt{rest}.txt"),
            "{name}"
        );
    }
    let note = "Roof plan\n\nWe talked about the roof and agreed on the next steps.";
    assert_eq!(
        new_name(&sandbox, "Roof plan v2.10.txt", note),
        "roof-plan-v2.10.txt"
    );
    sandbox.write(
        ".dropzonerules.json",
        r#"{"receipt": {"name": "{date}-{original}"}}"#,
    );
    for name in [
        "20261011_shop.txt",
        "shop 11.10.2026.txt",
        "shop 11 Oct 2026.txt",
    ] {
        assert_eq!(new_name(&sandbox, name, receipt(0)), name);
    }
}

#[test]
fn a_pdf_gets_its_ending_and_comes_back_without_it() {
    let sandbox = Sandbox::new();
    for name in [
        "getfile.php",
        "download",
        "Invoice.ASPX",
        "attachment.bin",
        "view.html",
        "2401.12345v2",
    ] {
        assert!(
            new_name(&sandbox, name, INVOICE).ends_with(".pdf"),
            "{name}"
        );
    }
    assert!(new_name(&sandbox, "logo.ai", INVOICE).ends_with(".ai"));
    sandbox.write("getfile.php", INVOICE);
    assert_eq!(sandbox.json(&["tidy", "--yes"])["moved"], 1);
    sandbox.json(&["undo", "--yes"]);
    assert!(sandbox.has("getfile.php"));
}

#[test]
fn the_quarantine_is_listed_restored_and_emptied_into_the_trash() {
    let sandbox = Sandbox::new();
    for (number, name) in ["a", "b", "c"].into_iter().enumerate() {
        sandbox.write(format!("{name}.txt"), receipt(number));
        sandbox.write(format!("{name} (1).txt"), receipt(number));
    }
    let moves = sandbox.json(&["tidy", "--yes"])["moves"].clone();
    let filed = moves
        .as_array()
        .unwrap()
        .iter()
        .find(|moved| moved["from"] == "b.txt")
        .unwrap();
    fs::remove_file(sandbox.inbox().join(filed["to"].as_str().unwrap())).unwrap();
    assert!(
        sandbox
            .dz(&["quarantine", "."])
            .assert(0, "")
            .stdout
            .contains("its other copy is gone")
    );

    sandbox
        .dz(&["quarantine", "restore", "d.txt"])
        .assert(2, "no file d.txt");
    assert_eq!(
        sandbox.json(&["quarantine", "restore", "c (1).txt", "."])["restored"],
        1
    );
    sandbox.dz(&["quarantine", "empty"]).assert(2, "--yes");
    sandbox
        .dz(&["quarantine", "empty", "--yes"])
        .assert(0, "b (1).txt: left alone");
    assert_eq!(
        sandbox
            .dz(&["quarantine", "list", "--json"])
            .strings("files", "name"),
        ["b (1).txt"]
    );
    if cfg!(target_os = "linux") {
        assert_eq!(
            fs::read_to_string(sandbox.path("data/Trash/files/a (1).txt")).unwrap(),
            receipt(0)
        );
    }
    assert_eq!(
        sandbox.dz(&["undo", "--yes", "--json"]).json()["restored"],
        3
    );
}
