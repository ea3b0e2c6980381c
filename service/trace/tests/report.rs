//! A session belongs to its process, so this test runs its own program again to have one.

use std::{
    env,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::{Command, Stdio},
};

use dz_trace::{Session, Span};
use serde_json::{Value, json};

#[test]
#[ignore = "the other test runs it"]
fn a_command_that_panics() {
    let _session = Session::start(
        "tidy",
        |name| std::env::var(name).ok(),
        |problem| panic!("{problem}"),
    );
    Span::chat("MARKER.example/MARKER/gemma:2b", true).tokens(30, 4);
    drop(Span::chat("gemma:2b", false));
    (0..1500).for_each(|_| Span::embeddings("small").tokens(1, 0));
    panic!("cannot read /home/MARKER/MARKER.pdf");
}

#[test]
fn a_panic_is_sent_by_its_place_alone_with_the_spans_before_it() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let dsn = format!("http://key@{}/1", listener.local_addr().unwrap());
    let child = Command::new(env::current_exe().unwrap())
        .args(["--ignored", "a_command_that_panics"])
        .env("SENTRY_DSN", dsn)
        .env_remove("DZ_LOG")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    let [panic, transaction] = [(); 2].map(|()| {
        let head: Vec<_> = (stream.by_ref().lines().map(Result::unwrap))
            .take_while(|line| !line.is_empty())
            .collect();
        let body: Vec<_> = stream
            .by_ref()
            .lines()
            .take(3)
            .map(Result::unwrap)
            .collect();
        (stream
            .get_mut()
            .write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n"))
        .unwrap();
        assert!(!format!("{head:?}{body:?}").contains("MARKER"));
        serde_json::from_str::<Value>(&body[2]).unwrap()
    });
    let printed = child.wait_with_output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&printed).contains("MARKER.pdf"));

    let place = &panic["exception"]["values"][0]["stacktrace"]["frames"][0];
    assert!(place["filename"].as_str().unwrap().ends_with("report.rs"));
    let (seen, failed) = (&transaction["spans"][0], &transaction["spans"][1]);
    assert_eq!(seen["description"], "chat gemma:2b");
    assert_eq!(seen["data"]["dz.has_picture"], true);
    assert_eq!(seen["data"]["gen_ai.usage.total_tokens"], 34);
    assert_eq!(failed["status"], "internal_error");
    assert_eq!(
        transaction["contexts"]["trace"]["data"],
        json!({"errors": 1, "spans.dropped": 502, "process.exit.code": 101})
    );
}
