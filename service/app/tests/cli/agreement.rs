//! Every way of asking what a file is gets the same answer.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{mock::Mock, sandbox::Sandbox};

/// The answers of `dz classify`, by file.
type Answers = BTreeMap<String, Value>;

/// Of a file that is not a receipt to the built-in engine.
const MISJUDGED: &str = "Untitled.md";

/// Asserts that `other` has the `keys` of `answer`.
#[track_caller]
fn assert_agrees(way: &str, answer: &Value, other: &Value, keys: &[&str]) {
    for key in keys {
        assert_eq!(
            answer[key], other[key],
            "{way}: {key} of {}",
            answer["file"]
        );
    }
}

const FACTS: [&str; 10] = [
    "category",
    "confidence",
    "engine",
    "title",
    "date",
    "vendor",
    "total",
    "currency",
    "dueDate",
    "documentNumber",
];

/// The one of `list` whose `key` is `name`.
fn row<'a>(list: &'a Value, key: &str, name: &str) -> Option<&'a Value> {
    list.as_array().unwrap().iter().find(|row| row[key] == name)
}

fn plan_agrees(way: &str, answers: &Answers, plan: &Value) {
    for (name, answer) in answers {
        let item = row(&plan["items"], "name", name).unwrap();
        // A download in progress is not opened for a plan.
        if answer["category"] != "temp" {
            assert_agrees(
                way,
                answer,
                item,
                &["category", "confidence", "engine", "date"],
            );
        }
    }
}

fn receipts_agree(way: &str, answers: &Answers, rows: &Value) {
    for (name, answer) in answers {
        let is_paper = answer["category"] == "receipt"
            || answer["category"] == "invoice"
            || answer["category"] == "booking" && answer["total"].is_string();
        // Of two copies, the one with the shorter name is listed.
        let listed = row(rows, "file", &name.replace(" (1)", ""));
        assert_eq!(listed.is_some(), is_paper, "{way}: {name}");
        if let Some(listed) = listed {
            assert_eq!(listed["kind"], answer["category"], "{way}: {name}");
            assert_agrees(
                way,
                answer,
                listed,
                &["date", "vendor", "total", "currency", "documentNumber"],
            );
        }
    }
}

/// Gives the hit.
fn search_agrees<'a>(way: &str, answer: &Value, found: &'a Value) -> &'a Value {
    let name = answer["file"].as_str().unwrap();
    let hit = row(&found["hits"], "path", name)
        .unwrap_or_else(|| panic!("{way}: {name} is not in {found}"));
    assert_agrees(way, answer, hit, &["category", "date"]);
    hit
}

fn terminal_agrees(sandbox: &Sandbox, answers: &Answers) {
    for (name, answer) in answers {
        assert_agrees("explain", answer, &sandbox.json(&["explain", name]), &FACTS);
        search_agrees("find", answer, &sandbox.json(&["find", name]));
    }
    plan_agrees("preview", answers, &sandbox.json(&["preview"]));
    receipts_agree(
        "receipts",
        answers,
        &sandbox.json(&["receipts", "--out", "-"])["rows"],
    );
}

fn http_agrees(sandbox: &Sandbox, answers: &Answers) {
    let daemon = sandbox.daemon(&[]);
    for (name, answer) in answers {
        let found = daemon.post("/search", json!({"query": name, "wait": "always"}));
        let id = search_agrees("/search", answer, &found)["id"]
            .as_str()
            .unwrap();
        assert_agrees(
            "/facts",
            answer,
            &daemon.get(&format!("/files/{id}/facts")),
            &FACTS,
        );
        let upload = daemon
            .request(Method::POST, &format!("/classify?name={name}"))
            .body(fs::read(sandbox.inbox().join(name)).unwrap());
        assert_agrees(
            "/classify",
            answer,
            &upload.send().unwrap().json().unwrap(),
            &FACTS,
        );
    }
    plan_agrees("/plan", answers, &daemon.post("/plan", json!({})));
    receipts_agree("/receipts", answers, &daemon.get("/receipts")["rows"]);
    daemon.stop();
}

fn mcp_agrees(sandbox: &Sandbox, answers: &Answers) {
    let mut server = sandbox
        .command(&["mcp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    writeln!(
        input,
        "{}",
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})
    )
    .unwrap();
    output.next().unwrap().unwrap();
    writeln!(
        input,
        "{}",
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
    )
    .unwrap();
    let mut id = 0;
    let mut call = |tool: &str, arguments: Value| {
        id += 1;
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})).unwrap();
        let reply: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        reply["result"]["structuredContent"].clone()
    };
    for (name, answer) in answers {
        assert_agrees(
            "MCP classify",
            answer,
            &call("classify", json!({"path": name})),
            &FACTS,
        );
        search_agrees("MCP find", answer, &call("find", json!({"query": name})));
    }
    plan_agrees("MCP preview", answers, &call("preview", json!({})));
    drop(input);
    server.wait().unwrap();
}

fn classify_all(sandbox: &Sandbox) -> Answers {
    let names = sandbox
        .tree()
        .into_keys()
        .map(|name| name.display().to_string())
        .collect::<Vec<_>>();
    let arguments: Vec<_> = ["classify", "--json"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .collect();
    names
        .iter()
        .cloned()
        .zip(sandbox.dz(&arguments).assert(0, "").json_lines())
        .collect()
}

fn all_agree(sandbox: &Sandbox, answers: &Answers) {
    terminal_agrees(sandbox, answers);
    http_agrees(sandbox, answers);
    mcp_agrees(sandbox, answers);
}

/// A model that takes every file for a receipt. A real one could not be made to disagree on cue.
fn contrary_ollama() -> Mock {
    Mock::start(|request| {
        let said =
            json!({"category": "receipt", "confidence": 0.9, "title": "so it says"}).to_string();
        let reply = match request.path() {
            "/api/version" => json!({"version": "0.24.0"}),
            "/api/tags" => json!({"models": [{"name": "contrary:latest", "digest": "d1"}]}),
            "/api/show" => json!({"capabilities": ["completion"]}),
            _ => json!({"message": {"content": said}, "done": true, "done_reason": "stop"}),
        };
        (200, reply)
    })
}

#[test]
fn on_every_demo_file_with_and_without_a_stored_reply() {
    let ollama = contrary_ollama();
    let sandbox = Sandbox::with_models().set("OLLAMA_HOST", &ollama.address);
    sandbox.dz(&["demo", "."]).assert(0, "");
    let builtin = classify_all(&sandbox);
    assert_eq!(builtin[MISJUDGED]["category"], "note");
    all_agree(&sandbox, &builtin);

    // The list of receipts comes first, so that it cannot lean on the answers of another command.
    let sandbox = sandbox.set("DZ_MODEL", "contrary");
    let receipts = sandbox.json(&["receipts", "--out", "-"]);
    assert!(row(&receipts["rows"], "file", MISJUDGED).is_some());
    let (replied, chats) = (classify_all(&sandbox), || {
        ollama
            .requests()
            .iter()
            .filter(|request| request.path() == "/api/chat")
            .count()
    });
    let asked = chats();
    all_agree(&sandbox, &replied);
    assert_eq!(chats(), asked, "each reply was stored");

    let sandbox = sandbox.set("DZ_MODEL", "builtin");
    assert_eq!(classify_all(&sandbox), builtin);
    all_agree(&sandbox, &builtin);
}
