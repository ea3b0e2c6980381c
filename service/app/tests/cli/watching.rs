//! What the daemon does with files that arrive.

use std::{
    fs::{self, File},
    io::Write,
    time::{Duration, SystemTime},
};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use crate::{
    daemon::until,
    sandbox::{FILED_RECEIPT, Sandbox, receipt},
};

fn write_settings(sandbox: &Sandbox, name: &str) {
    let settings = json!({"profile": name, "theme": "solarized dark", "font": "system default", "spelling": "check while typing"});
    sandbox.write(format!("{name}.json"), format!("{settings:#}"));
}

/// Files a new file. By then, whatever came before it has had its turn.
fn let_a_turn_pass(sandbox: &Sandbox, name: &str) {
    write_settings(sandbox, name);
    sandbox.wait_for(&format!("Other/{name}.json"));
}

#[test]
fn a_download_is_filed_and_found_and_once_put_back_it_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", receipt(1));
    let daemon = sandbox.daemon(&[]);
    let future = SystemTime::now() + Duration::from_secs(86_400);
    File::options()
        .write(true)
        .open(sandbox.write("scan1.txt", receipt(0)))
        .unwrap()
        .set_modified(future)
        .unwrap();
    let state = daemon.wait_until(|state| state["lastRun"]["moved"] == 1);
    assert_eq!(
        (&state["recent"][0]["from"], &state["recent"][0]["to"]),
        (&json!("scan1.txt"), &json!(FILED_RECEIPT))
    );
    assert_eq!(sandbox.find(&["scan1"]), [FILED_RECEIPT]);
    assert_eq!(daemon.post("/undo", json!({}))["lastRun"], json!(null));
    daemon.stop();
    assert!(!sandbox.path("home/daemon.json").exists());

    write_settings(&sandbox, "away");
    let _daemon = sandbox.daemon(&[]);
    sandbox.wait_for("Other/away.json");
    let_a_turn_pass(&sandbox, "later");
    assert!(sandbox.has("scan1.txt") && sandbox.has("old.txt"));
    fs::rename(
        sandbox.write("scan1.txt.part", receipt(0)),
        sandbox.inbox().join("scan1.txt"),
    )
    .unwrap();
    fs::remove_file(sandbox.inbox().join("old.txt")).unwrap();
    sandbox.write(
        "old.txt",
        "Packing list\n\nRemember the tent, two torches and a map of the valley.",
    );
    until(|| (!sandbox.has("scan1.txt") && !sandbox.has("old.txt")).then_some(()));
}

#[test]
fn unfinished_files_wait() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    sandbox.write("a.pdf", "");
    sandbox.write("x7.pdf.part", "%PDF-1.7");
    sandbox.write("half.pdf", "%PDF-1.7\n1 0 obj");
    let mut open = File::create(sandbox.inbox().join("open.txt")).unwrap();
    open.write_all(receipt(0).as_bytes()).unwrap();
    let_a_turn_pass(&sandbox, "later");
    assert!(
        ["a.pdf", "x7.pdf.part", "half.pdf"]
            .iter()
            .all(|name| sandbox.has(name))
    );
    assert!(sandbox.has("open.txt"));
    assert_eq!(daemon.get("/state")["pending"], json!([]));
    drop(open);
    sandbox.wait_for(FILED_RECEIPT);
}

#[test]
fn a_held_file_is_asked_about_once_and_each_answer_counts_once() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    sandbox.write("a.sh", "#!/bin/sh\necho a\n");
    sandbox.write("b.sh", "#!/bin/sh\necho b\n");
    let_a_turn_pass(&sandbox, "later");
    let pending = daemon.wait_until(|state| state["pending"][1].is_object())["pending"].clone();
    assert_eq!(
        (&pending[0]["kind"], &pending[0]["title"], pending.get(2)),
        (&json!("review"), &json!("a.sh"), None)
    );

    daemon.post("/decide", json!({"id": pending[0]["id"], "approve": true}));
    daemon.post("/decide", json!({"id": pending[1]["id"], "approve": false}));
    let again = daemon
        .request(Method::POST, "/decide")
        .json(&json!({"id": pending[1]["id"], "approve": true}));
    assert_eq!(again.send().unwrap().status(), 404);
    assert!(!sandbox.has("a.sh") && sandbox.has("b.sh"));
    drop(daemon);

    let daemon = sandbox.daemon(&[]);
    let_a_turn_pass(&sandbox, "last");
    assert_eq!(daemon.get("/state")["pending"], json!([]));
    assert_eq!(sandbox.json(&["preview"])["gate"]["rejected"], 1);
}

#[test]
fn a_flood_that_came_unseen_is_one_question_and_one_run() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    daemon.signal(Signal::STOP);
    // More events than Linux queues by default.
    (0..9000).for_each(|_| fs::remove_file(sandbox.write(".noise", "")).unwrap());
    (0..60).for_each(|number| drop(sandbox.write(format!("{number}.txt"), receipt(number))));
    daemon.signal(Signal::CONT);
    let question = daemon.question();
    assert_eq!(
        (&question["kind"], &question["count"]),
        (&json!("batch"), &json!(60))
    );
    let_a_turn_pass(&sandbox, "later");
    assert!(sandbox.has("0.txt"));
    daemon.post("/decide", json!({"id": question["id"], "approve": true}));
    daemon.wait_until(|state| state["lastRun"]["moved"] == 60);
}

#[test]
fn what_arrives_in_a_pause_is_filed_afterwards() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    assert_eq!(daemon.post("/pause", json!({}))["mood"], "paused");
    sandbox.write("a.txt", receipt(0));
    std::thread::sleep(Duration::from_secs(7));
    assert_eq!(daemon.hit("juniper")["path"], "a.txt");
    daemon.post("/resume", json!({}));
    sandbox.wait_for(FILED_RECEIPT);
}

#[test]
fn a_folder_that_is_denied_or_gone_is_never_taken_for_empty() {
    let sandbox = Sandbox::new().unprivileged();
    sandbox.write("old.txt", receipt(1));
    let daemon = sandbox.daemon(&[]);
    let id = daemon.hit("juniper")["id"].clone();
    let hide: [&dyn Fn(bool); 2] = [
        &|hidden| sandbox.chmod("", if hidden { 0o000 } else { 0o755 }),
        &|hidden| {
            let (here, away) = (sandbox.inbox(), sandbox.path("away"));
            if hidden {
                fs::rename(here, away)
            } else {
                fs::rename(away, here)
            }
            .unwrap();
        },
    ];
    for set_hidden in hide {
        set_hidden(true);
        assert!(daemon.wait_until(|state| state["mood"] == "dizzy")["fix"].is_string());
        set_hidden(false);
        daemon.wait_until(|state| state["mood"] == "sleeping");
    }
    let_a_turn_pass(&sandbox, "later");
    assert!(sandbox.has("old.txt") && daemon.hit("juniper")["id"] == id);
}

#[test]
fn a_second_daemon_or_watcher_names_the_first() {
    let sandbox = Sandbox::new();
    let daemon = sandbox.daemon(&[]);
    let first = format!("pid {}", daemon.record["pid"]);
    sandbox.dz(&["daemon"]).assert(2, &first);
    let elsewhere = sandbox.path("other-home");
    let sandbox = sandbox.set("DZ_HOME", elsewhere);
    sandbox.dz(&["watch", "--auto"]).assert(2, &first);
    sandbox
        .set("DZ_DAEMON_PORT", daemon.record["port"].to_string())
        .dz(&["daemon", "--no-move"])
        .assert(2, "cannot listen on port");
}

#[test]
fn watch_files_the_backlog_only_when_told_to() {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", receipt(0));
    let mut watch = sandbox.command(&["watch", "--auto", "--include-existing"]);
    let mut watch = watch
        .stdin(std::process::Stdio::null())
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    sandbox.wait_for(FILED_RECEIPT);
    watch.kill().and_then(|()| watch.wait()).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_daemons_own_reads_and_writes_do_not_keep_it_awake() {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", receipt(0));
    let daemon = sandbox.daemon(&[]);
    daemon.hit("juniper");
    let reads = || fs::read_to_string(format!("/proc/{}/io", daemon.record["pid"])).unwrap();
    until(|| {
        let before = reads();
        std::thread::sleep(Duration::from_secs(2));
        (reads() == before).then_some(())
    });
}

#[test]
fn an_ollama_that_comes_late_is_waited_for() {
    use std::{
        io,
        net::{TcpListener, TcpStream},
        thread,
    };
    let Some(real) = crate::sandbox::needed("DZ_TEST_OLLAMA") else {
        return;
    };
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let sandbox = Sandbox::new()
        .set("OLLAMA_HOST", address.to_string())
        .set("DZ_MODEL", "dz-test-chat");
    let daemon = sandbox.daemon(&[]);
    assert!(
        daemon.wait_until(|state| state["mood"] == "dizzy")["message"]
            .as_str()
            .unwrap()
            .contains("ollama serve")
    );
    sandbox.write("a.txt", receipt(0));

    let relay = TcpListener::bind(address).unwrap();
    thread::spawn(move || {
        for client in relay.incoming().flatten() {
            let server = TcpStream::connect(&real).unwrap();
            for (mut from, mut to) in [
                (client.try_clone().unwrap(), server.try_clone().unwrap()),
                (server, client),
            ] {
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    daemon.wait_until(|state| {
        state["engine"] == "dz-test-chat"
            && (state["mood"] == "asking" || state["lastRun"].is_object())
    });
}
