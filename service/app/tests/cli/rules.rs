//! `.dropzonerules.json`.

use serde_json::json;

use crate::sandbox::{Sandbox, needed, receipt};

const RULES: &str = ".dropzonerules.json";
const PAYSLIP: &str = "Harbour Logistics Ltd\nPay advice for March 2026\nPay date: 2026-03-28\nEmployee no. 0412\nBasic salary  2,900.00\nIncome tax  412.00\nPension  145.00\nNet pay  2,343.00";

#[test]
fn rules_decide_before_the_model_and_hold_after_the_move() {
    let sandbox = Sandbox::new();
    let rules = json!({"lab": {"matches": "run_*.txt", "folder": "Lab", "name": "{title}"}, "groceries": {"contains": "no. 1001"}, "receipt": {"leave": true}});
    sandbox.write(RULES, rules.to_string());
    ["run_7.txt", "a.txt", "b.txt"]
        .iter()
        .zip(0..)
        .for_each(|(name, number)| drop(sandbox.write(name, receipt(number))));
    assert_eq!(
        sandbox.json(&["classify", "a.txt"])["category"],
        "groceries"
    );
    assert_eq!(sandbox.json(&["tidy", "--yes"])["moved"], 2);
    assert!(sandbox.has("b.txt"));
    assert_eq!(
        sandbox.find(&["", "--kind", "lab"]),
        ["Lab/juniper-market-lab.txt"]
    );
}

#[test]
fn a_bad_rule_stops_filing_but_not_search() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    sandbox.json(&["preview"]);
    sandbox.write(RULES, r#"{"receipt": {"folder": "../Out"}}"#);
    for command in [&["preview"][..], &["run", "--yes"]] {
        sandbox
            .dz(command)
            .assert(2, "\"receipt.folder\" points outside");
    }
    assert_eq!(sandbox.find(&["juniper"]), ["a.txt"]);
}

#[test]
fn one_sentence_makes_a_kind() {
    let sandbox = Sandbox::with_models();
    sandbox.write("scan1.txt", PAYSLIP);
    sandbox.write("scan2.txt", receipt(0));
    sandbox.json(&["index"]);
    sandbox.write(RULES, r#"{"payslip": {"description": "a salary slip from an employer", "folder": "Work/Pay/{year}"}}"#);
    let item = sandbox.planned("scan1.txt");
    assert!(
        item["verdict"] == "ALLOW"
            && item["target"]
                .as_str()
                .unwrap()
                .starts_with("Work/Pay/2026/"),
        "{item}"
    );
    assert_eq!(sandbox.find(&["", "--kind", "payslip"]), ["scan1.txt"]);
}

#[test]
fn the_users_word_outranks_a_chat_model() {
    let Some(host) = needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let sandbox = Sandbox::new()
        .set("OLLAMA_HOST", host)
        .set("DZ_MODEL", "dz-test-chat");
    sandbox.write(RULES, r#"{"lab": {"matches": "a.*"}}"#);
    sandbox.write("a.txt", PAYSLIP);
    sandbox.write("b.txt", receipt(0));
    sandbox.json(&["correct", "b.txt", "--kind", "note"]);
    sandbox.write("c.txt", receipt(1));
    assert_eq!(
        ["a.txt", "c.txt"].map(|name| sandbox.planned(name)["engine"].clone()),
        ["rule", "correction"]
    );
}
