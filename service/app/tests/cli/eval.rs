//! `dz eval`.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, needed};

const RECEIPT: &str = "Juniper Market\n2025-10-11 14:02\nTotal  €4.20\nCash  €5.00\nChange  €0.80";

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

fn receipt_case(id: &str, expected: Value) -> Value {
    json!({"id": id, "name": "scan.pdf", "text": RECEIPT, "expected": expected, "tags": [id], "split": "train"})
}

fn with_cases(cases: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cases.jsonl", lines(cases));
    sandbox
}

#[test]
fn wrong_values_are_counted_apart_from_blanks_and_unknowns() {
    let sandbox = with_cases(&[
        receipt_case(
            "right",
            json!({"category": "Receipt", "date": "2025-10-11", "total": 4.2, "vendor": "JUNIPER MARKET, Ltd.", "dueDate": null}),
        ),
        receipt_case(
            "also",
            json!({"category": "booking", "also": ["receipt"], "date": "2025-01-01", "date_also": ["2025-10-11"]}),
        ),
        receipt_case(
            "off",
            json!({"category": "invoice", "date": null, "due_date": "2025-11-01"}),
        ),
        receipt_case("unknown", json!({"category": "receipt"})),
    ]);
    let report = sandbox
        .dz(&["eval", "--cases", "cases.jsonl", "--json"])
        .assert(0, "")
        .json();
    let tally = |field: &str| {
        ["right", "wrong", "blank"].map(|key| report["byField"][field][key].as_u64().unwrap())
    };
    assert_eq!(
        ["category", "date", "total", "vendor", "dueDate"].map(tally),
        [[3, 1, 0], [2, 1, 0], [1, 0, 0], [1, 0, 0], [1, 0, 1]]
    );
    assert_eq!(report["categoryAccuracy"], 0.75);
    assert_eq!(report["calibration"]["accuracy"], 0.75);
    assert_eq!(report["byTag"]["off"]["dateAccuracy"], 0.0);
    assert_eq!(report["confusion"]["invoice"]["receipt"], 1);
    assert_eq!(report["misses"].as_array().unwrap().len(), 3);

    let text = sandbox.dz(&["eval", "--cases", "cases.jsonl"]).stdout;
    assert!(
        text.contains("3 (75.0%)") && text.contains("2025-11-01"),
        "{text}"
    );
}

#[test]
fn files_are_found_beside_the_cases_and_a_missing_one_is_a_miss() {
    let sandbox = Sandbox::new();
    sandbox.write("set/files/a.txt", RECEIPT);
    let cases = [
        json!({"id": 1, "file": "files/a.txt", "expected": {"category": "receipt"}}),
        json!({"id": 2, "file": "files/receipt.pdf", "expected": {"category": "receipt"}}),
    ];
    sandbox.write("set/cases.jsonl", lines(&cases));
    let run = sandbox.dz(&["eval", "--cases", "set/cases.jsonl", "--json"]);
    assert_eq!(run.assert(1, "").json()["categoryAccuracy"], 0.5);
    assert_eq!(run.strings("misses", "id"), ["2"]);
}

#[test]
fn the_state_folder_is_used_only_when_asked_for() {
    let sandbox = with_cases(&[receipt_case("a", json!({"category": "receipt"}))]);
    sandbox
        .dz(&["eval", "--cases", "cases.jsonl"])
        .assert(0, "");
    assert!(!sandbox.path("home").exists());
    for _ in 0..2 {
        let text = sandbox
            .dz(&["eval", "--cases", "cases.jsonl", "--cached"])
            .stdout;
        assert!(
            text.contains("with cached work") && text.contains("No misses"),
            "{text}"
        );
    }
    assert!(sandbox.path("home").exists());
}

#[test]
fn a_cases_file_may_be_saved_in_any_usual_way() {
    let text = format!(
        "\u{feff}\r\n{}\r\n \r\n",
        receipt_case("é", json!({"Category": "RECEIPT"}))
    );
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        let sandbox = Sandbox::new();
        sandbox.write("cases.jsonl", bytes);
        let report = sandbox
            .dz(&["eval", "--cases", "cases.jsonl", "--json"])
            .json();
        assert_eq!(report["byTag"]["é"]["categoryAccuracy"], 1.0);
    }
}

#[test]
fn a_malformed_cases_file_names_its_line() {
    let good = receipt_case("a", json!({"category": "receipt"}));
    for (bad, problem) in [
        ("{\"id\": ".to_owned(), "it is not valid JSON"),
        (good.to_string(), "the id \"a\" is already taken"),
        (
            json!({"id": "b", "expected": {}}).to_string(),
            "it needs a `file`",
        ),
        (
            receipt_case("b", json!({"category": "recipe"})).to_string(),
            "\"recipe\" is not a kind",
        ),
        (
            receipt_case("b", json!({"date": "01/02/2025"})).to_string(),
            "`date` must be like",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("cases.jsonl", format!("{good}\n\n{bad}\n"));
        sandbox
            .dz(&["eval", "--cases", "cases.jsonl"])
            .assert(2, &format!("cases.jsonl, line 3: {problem}"));
    }
    with_cases(&[good])
        .dz(&["eval", "--cases", "cases.jsonl", "--split", "dev"])
        .assert(2, "takes: all, train");
}

#[test]
fn the_made_up_set_is_the_default_and_has_two_splits() {
    let sandbox = Sandbox::new();
    let all = sandbox.dz(&["eval", "--json"]).assert(0, "").json();
    let size = |split| {
        sandbox.dz(&["eval", "--json", "--split", split]).json()["cases"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(all["cases"], size("train") + size("test"));
    assert!(all["cases"].as_u64() >= Some(200));
    assert!(
        all["categoryAccuracy"].as_f64() > Some(0.9) && all["dateAccuracy"].as_f64() > Some(0.9),
        "{}",
        all["byField"]
    );
}

#[test]
fn saved_replies_stand_in_for_the_model_and_are_held_to_the_text() {
    let expected = json!({"category": "invoice", "date": "2020-02-02"});
    let sandbox = with_cases(&["a", "b", "c", "d"].map(|id| receipt_case(id, expected.clone())))
        .set("DZ_MODEL", "unreachable");
    let reply = json!({"category": "invoice", "confidence": 0.9, "date": "2020-02-02"});
    let replies = [
        json!({"id": "a", "reply": reply}),
        json!({"id": "b", "reply": format!("```json\n{reply}\n```")}),
        json!({"id": "c", "reply": "No."}),
    ];
    sandbox.write("replies.jsonl", lines(&replies));
    let run = sandbox.dz(&[
        "eval",
        "--cases",
        "cases.jsonl",
        "--provider",
        "replay",
        "--replies",
        "replies.jsonl",
        "--json",
    ]);
    let report = run.assert(0, "").json();
    assert_eq!(
        ["categoryAccuracy", "invalidRate", "dateAccuracy"]
            .map(|key| report[key].as_f64().unwrap()),
        [0.5, 0.5, 0.0]
    );
    sandbox
        .dz(&["eval", "--provider", "replay"])
        .assert(2, "--replies");
}

#[test]
fn a_live_models_saved_replies_replay_to_the_same_score() {
    let Some(host) = needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let sandbox = with_cases(&[receipt_case(
        "a",
        json!({"category": "receipt", "total": "4.20"}),
    )])
    .set("OLLAMA_HOST", host)
    .set("DZ_MODEL", "dz-test-chat");
    let [live, replayed] = ["--save-replies", "--replies"].map(|flag| {
        sandbox
            .dz(&[
                "eval",
                "--json",
                "--cases",
                "cases.jsonl",
                flag,
                "replies.jsonl",
            ])
            .assert(0, "")
            .json()
    });
    assert_eq!(
        replayed["model"],
        format!("replay of {}", live["model"].as_str().unwrap())
    );
    for key in ["byField", "invalidRate", "calibration", "misses"] {
        assert_eq!(live[key], replayed[key], "{key}");
    }
}

#[test]
fn training_chats_hold_only_the_train_split_and_overwrite_nothing() {
    let mut held_out = receipt_case("b", json!({"category": "note"}));
    held_out["split"] = json!("test");
    let sandbox = with_cases(&[
        receipt_case("a", json!({"category": "receipt", "date": null})),
        held_out,
    ]);
    let export = || {
        sandbox.dz(&[
            "eval",
            "--cases",
            "cases.jsonl",
            "--export-training",
            "train.jsonl",
        ])
    };
    export().assert(0, "");
    let written = || fs::read_to_string(sandbox.inbox().join("train.jsonl")).unwrap();
    let first = written();
    let chat: Value = serde_json::from_str(&first).unwrap();
    let content = |turn: usize| chat["messages"][turn]["content"].as_str().unwrap();
    assert!(content(1).contains("> Juniper Market"));
    let answer: Value = serde_json::from_str(content(2)).unwrap();
    assert_eq!(
        json!([answer["category"], answer["date"], answer["title"]]),
        json!(["receipt", null, "juniper-market-receipt"])
    );

    export().assert(2, "already exists");
    assert_eq!(written(), first);
}

#[test]
fn queries_are_scored_on_the_folder_of_their_files() {
    let sandbox = Sandbox::new();
    sandbox.write("files/a.txt", "The zeppelin leaves at noon.");
    sandbox.write("files/deep/b.txt", "Marmalade needs bitter oranges.");
    let queries = [
        json!({"query": "zeppelin", "relevant": ["files/a.txt"], "tags": ["keyword"]}),
        json!({"query": "zeppelin noon", "relevant": ["files/deep/b.txt"]}),
        json!({"query": "submarine", "relevant": []}),
        json!({"query": "marmalade", "relevant": []}),
    ];
    sandbox.write("queries.jsonl", lines(&queries));
    let search = sandbox
        .dz(&["eval", "--queries", "queries.jsonl", "--json"])
        .assert(0, "")
        .json()["search"]
        .take();
    let scores = [
        "files",
        "first",
        "firstFive",
        "ndcg10",
        "absent",
        "absentRight",
    ]
    .map(|key| search[key].as_f64().unwrap());
    assert_eq!(scores, [2.0, 0.5, 0.5, 0.5, 2.0, 1.0]);
    assert_eq!(search["byTag"]["keyword"]["first"], 1.0);
    assert_eq!(search["misses"][1]["got"], "deep/b.txt");
    sandbox
        .dz(&[
            "eval",
            "--queries",
            "queries.jsonl",
            "--folder",
            "files/deep",
        ])
        .assert(2, "line 1: files/a.txt is outside");
}

#[test]
fn the_benchmark_lists_only_the_stages_that_ran() {
    let run = Sandbox::new().dz(&["eval", "--bench", "--json"]);
    assert_eq!(
        run.strings("stages", "stage"),
        ["read a file", "classify a file", "decode a picture"]
    );
}
