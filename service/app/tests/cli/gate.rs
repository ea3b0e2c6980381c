//! The review gate.

use serde_json::json;

use crate::sandbox::{Sandbox, needed, receipt};

const SCREENSHOT: &str = "Screenshot 2026-09-14 at 10.42.07.png";

fn with_history() -> Sandbox {
    let sandbox = Sandbox::new().set("DZ_GATE_WEIGHTS", "absent.ckpt");
    sandbox.json(&["demo", ".", "--history"]);
    sandbox
}

#[test]
fn one_undo_holds_the_next_of_its_kind() {
    let sandbox = Sandbox::new();
    let table = |rows: usize| "Plant,Bed,Height\n".to_owned() + &"Bean,North,40\n".repeat(rows);
    sandbox.write("a.csv", table(5));
    sandbox.write("a.txt", receipt(0));
    sandbox.json(&["tidy", "--yes"]);
    sandbox.json(&["undo", "--yes", "--file", "a.csv"]);
    sandbox.write("b.csv", table(6));
    sandbox.write("b.txt", receipt(1));

    let held = sandbox.planned("b.csv");
    assert!(
        held["verdict"] == "REVIEW" && held["undoRisk"].as_f64() > Some(0.5),
        "{held}"
    );
    assert_eq!(sandbox.planned("b.txt")["verdict"], "ALLOW");
    assert_eq!(
        sandbox.json(&["preview"])["gate"],
        json!({"engine": "builtin", "decisions": 2, "rejected": 1})
    );
    assert_eq!(
        sandbox.set("DZ_REVIEW_GATE", "off").planned("b.csv")["verdict"],
        "ALLOW"
    );
}

#[test]
fn without_a_checkpoint_the_built_in_gate_answers_with_a_reason() {
    let sandbox = with_history();
    assert_eq!(
        sandbox.planned(SCREENSHOT)["reason"],
        "You moved back 4 of the last 5 screenshots"
    );
    let run = sandbox.dz(&["preview", "--json"]);
    assert_eq!(
        run.assert(0, "Using the built-in gate").json()["gate"]["engine"],
        "builtin"
    );
    assert!(
        sandbox.json(&["eval", "--gate", "."])["scores"]
            .as_array()
            .unwrap()
            .iter()
            .any(|score| score["decisions"] == 20)
    );
}

#[test]
fn random_weights_run_in_tract_but_fail_the_self_check() {
    let Some(weights) = needed("DZ_TEST_GATE_WEIGHTS") else {
        return;
    };
    let sandbox = with_history().set("DZ_GATE_WEIGHTS", weights);
    assert_eq!(
        sandbox
            .dz(&["preview", "--json"])
            .assert(0, "cannot learn an obvious rule")
            .json()["gate"]["engine"],
        "builtin"
    );
    let sandbox = sandbox.set("DZ_GATE_SELF_CHECK", "off");
    assert_eq!(sandbox.json(&["preview"])["gate"]["engine"], "tabpfn");
    assert!(sandbox.planned(SCREENSHOT)["undoRisk"].is_f64());
    assert_eq!(
        sandbox.planned("Unconfirmed 482913.crdownload")["verdict"],
        "BLOCK"
    );
}

#[test]
fn the_built_in_gate_is_near_the_best_possible_on_simulated_users() {
    let report = Sandbox::new()
        .set("DZ_GATE_WEIGHTS", "absent.ckpt")
        .json(&["eval", "--gate"]);
    let auc = |engine: &str| {
        let mut scores = report["scores"].as_array().unwrap().iter();
        scores
            .find(|score| {
                score["habit"] == "mean" && score["decisions"] == 50 && score["engine"] == engine
            })
            .unwrap()["auc"]
            .as_f64()
            .unwrap()
    };
    assert!(auc("builtin") > auc("baseline") && auc("builtin") > auc("best possible") - 0.05);
}
