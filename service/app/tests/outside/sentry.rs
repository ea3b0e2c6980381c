//! All that reaches a Sentry collector, searched for anything private.

use serde_json::{Value, json};

use crate::{
    home::{Home, MARKER, NOWHERE, needed},
    mock::Mock,
};

/// Every text that may be sent, apart from ids, the version and the system.
const VOCABULARY: &str = "dz|native|never|event|transaction|command|task|ok|internal_error|error|\
    dz tidy|dz find|dz classify|dz daemon|scan|read|understand|classify|move|\
    folder|rules|model|fatal|panic|ollama|gen_ai.chat|chat|gen_ai.embeddings|embeddings|\
    seer|chat seer|dz-test-chat|chat dz-test-chat|dz-test-embed|embeddings dz-test-embed";

pub(crate) struct Collector(Mock);

impl Collector {
    pub(crate) fn start() -> Self {
        Self(Mock::start(|_| (200, json!({}))))
    }

    pub(crate) fn dsn(&self) -> String {
        format!("http://key@{}/7", self.0.address)
    }

    /// The events of one type. Asserts that nothing private came with any event.
    pub(crate) fn received(&self, kind: &str) -> Vec<Value> {
        let mut events = Vec::new();
        for request in self.0.requests() {
            assert!(
                !format!("{request:?}").to_lowercase().contains(MARKER),
                "{request:?}"
            );
            assert!(
                request.path() == "/api/7/envelope/" && request.head.contains("sentry_key=key")
            );
            let lines: Vec<_> = request.body.lines().collect();
            let parts = <[&str; 3]>::try_from(&lines[..]).unwrap();
            let [header, item, event] =
                parts.map(|line| serde_json::from_str::<Value>(line).unwrap());
            assert_eq!(item["length"], lines[2].len());
            [&header, &item, &event]
                .into_iter()
                .for_each(assert_is_public);
            events.extend((item["type"] == kind).then_some(event));
        }
        events
    }

    fn spans(&self, op: &str) -> Vec<Value> {
        let transactions = self.received("transaction");
        let spans = transactions
            .iter()
            .flat_map(|one| one["spans"].as_array().unwrap());
        spans.filter(|span| span["op"] == op).cloned().collect()
    }
}

/// This also rules out the real host and user names, which a test cannot mark.
fn assert_is_public(value: &Value) {
    use std::env::consts::{ARCH, OS};
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    match value {
        Value::Array(values) => values.iter().for_each(assert_is_public),
        Value::Object(values) => values.values().for_each(assert_is_public),
        Value::String(text) => {
            let is_id = [16, 32].contains(&text.len()) && u128::from_str_radix(text, 16).is_ok();
            let is_source = text.contains(".rs") && !text.starts_with('/');
            let mut words = VOCABULARY.split('|').chain([ARCH, OS, VERSION]);
            let text = text.trim_start_matches("dropzone-zero@");
            assert!(
                is_id || is_source || words.any(|word| word == text),
                "{text:?} was sent"
            );
        }
        _ => {}
    }
}

/// An Ollama whose model can see, and which quotes the prompt in its replies and its errors.
fn indiscreet_ollama(model: String) -> Mock {
    Mock::start(move |request| match request.path() {
        "/api/version" => (200, json!({"version": "0.24.0"})),
        "/api/tags" => (200, json!({"models": [{"name": model, "digest": MARKER}]})),
        "/api/show" => (200, json!({"capabilities": ["completion", "vision"]})),
        _ if request.body.contains("unlucky") => {
            (500, json!({"error": format!("{MARKER} is bad")}))
        }
        _ => {
            let answer = json!({"category": "note", "title": MARKER, "confidence": 0.9});
            let message = json!({"content": answer.to_string()});
            (
                200,
                json!({"message": message, "done": true, "prompt_eval_count": 70, "eval_count": 9}),
            )
        }
    })
}

#[test]
fn a_tidy_with_failures_sends_numbers_and_nothing_private() {
    let model = format!("{MARKER}.example/{MARKER}/seer");
    let (collector, ollama) = (Collector::start(), indiscreet_ollama(model.clone()));
    let home = Home::new()
        .set("SENTRY_DSN", collector.dsn())
        .set("OLLAMA_HOST", &ollama.address)
        .set("DZ_MODEL", model);
    home.write(
        &format!("{MARKER}-1.txt"),
        format!("Call {MARKER} about the fence."),
    );
    home.write(
        &format!("{MARKER}-2.txt"),
        format!("An unlucky day for {MARKER}."),
    );
    home.write(
        &format!("{MARKER}-3.pdf"),
        format!("%PDF-1.7\n{MARKER} and no more"),
    );
    home.copy_demo_file("IMG_1877.jpg", &format!("{MARKER}-4.jpg"));
    home.write_installer(5);

    let printed = home.dz(&["tidy", "--yes"], 0);
    assert!(
        printed.contains("Moved")
            && printed.contains("damaged")
            && printed.contains("no valid answer"),
        "{printed}"
    );
    assert!(format!("{:?}", ollama.requests()).contains(&format!("Call {MARKER}")));
    home.write(&format!("{MARKER}-6.pdf"), "%PDF-1.7");
    assert!(
        home.dz(&["find", MARKER], 0)
            .contains(&format!("{MARKER}-6.pdf: "))
    );
    assert!(
        home.dz(&["tidy", "--yes", &format!("no-{MARKER}")], 2)
            .contains(MARKER)
    );
    home.write(".dropzonerules.json", format!("{{\"{MARKER}\": 1}}"));
    assert!(home.dz(&["tidy", "--yes"], 2).contains(MARKER));

    let transactions = collector.received("transaction");
    let names = Vec::from_iter(transactions.iter().map(|one| &one["transaction"]));
    assert_eq!(names, ["dz tidy", "dz find", "dz tidy", "dz tidy"]);
    assert!(transactions[1]["contexts"]["trace"]["data"]["files.noted"].as_u64() > Some(0));
    assert!(
        collector
            .spans("task")
            .iter()
            .any(|task| task["description"] == "move")
    );
    let errors = collector.received("event");
    assert_eq!(errors.len(), 2);
    assert_eq!(errors[1]["exception"]["values"], json!([{"type": "rules"}]));

    let calls = collector.spans("gen_ai.chat");
    // A request with no messages only checks that the model loads.
    let asked = (ollama.requests().into_iter())
        .filter(|one| one.path() == "/api/chat" && format!("{one:?}").contains("system"));
    assert_eq!(calls.len(), asked.count());
    assert!(calls.iter().any(|call| call["status"] == "internal_error"));
    assert!(
        calls
            .iter()
            .any(|call| call["data"]["dz.has_picture"] == true)
    );
    let plain = json!({
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "ollama",
        "gen_ai.request.model": "seer",
        "gen_ai.response.model": "seer",
        "gen_ai.usage.input_tokens": 70,
        "gen_ai.usage.output_tokens": 9,
        "gen_ai.usage.total_tokens": 79,
        "gen_ai.cost.total_tokens": 0,
        "dz.has_picture": false,
    });
    assert!(calls.iter().any(|call| call["data"] == plain), "{calls:?}");
}

#[test]
fn a_real_ollamas_token_counts_are_sent() {
    let Some(host) = needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let collector = Collector::start();
    let home = Home::new()
        .set("SENTRY_DSN", collector.dsn())
        .set("OLLAMA_HOST", host)
        .set("DZ_MODEL", "dz-test-chat")
        .set("DZ_EMBED_MODEL", "dz-test-embed");
    home.write(
        &format!("{MARKER}.txt"),
        format!("{MARKER} Market\nTotal  $4.20\nCash  $5.00"),
    );
    home.dz(&["tidy", "--yes"], 0);
    for (op, count) in [
        ("gen_ai.chat", "gen_ai.usage.input_tokens"),
        ("gen_ai.chat", "gen_ai.usage.output_tokens"),
    ] {
        assert!(
            collector.spans(op)[0]["data"][count].as_u64() > Some(0),
            "{op} {count}"
        );
    }
    assert_eq!(collector.spans("gen_ai.embeddings")[0]["status"], "ok");
}

#[test]
fn a_dead_stalling_or_misnamed_collector_stops_no_move() {
    let (stalling, failing) = (Mock::stalling(), Mock::start(|_| (500, Value::Null)));
    for (dsn, line) in [
        (
            format!("http://secret@{NOWHERE}/7"),
            "Sentry cannot be reached",
        ),
        (
            format!("http://secret@{}/7", failing.address),
            "Sentry refused a report",
        ),
        (
            format!("http://secret@{}/7", stalling.address),
            "ended status=0",
        ),
        (
            format!("http://secret@{NOWHERE}"),
            "Nothing is sent to Sentry: SENTRY_DSN must look",
        ),
    ] {
        let home = Home::new().set("SENTRY_DSN", dsn).set("DZ_LOG", "trace");
        home.copy_demo_file("invite.ics", "invite.ics");
        let printed = home.dz(&["tidy", "--yes"], 0);
        assert!(!home.has("invite.ics"));
        assert!(
            printed.contains(line) && !printed.contains("secret"),
            "{printed}"
        );
    }
}

#[test]
fn there_is_a_log_only_at_a_known_level() {
    let log = |level| Home::new().set("DZ_LOG", level).dz(&["scan"], 0);
    assert!(log("info").contains("started command=\"scan\""));
    assert!(!log("").contains("started") && !log("warn").contains("started"));
    assert!(log("loud").contains("There is no log: DZ_LOG must be"));
}
