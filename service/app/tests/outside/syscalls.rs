//! dz under strace, which sees every connection, and can make a system call fail.

use std::{fs, process::Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::{
    home::{Home, MARKER, Process, installed, needed, printed, until},
    sentry::Collector,
};

#[test]
fn with_nothing_configured_no_connection_leaves_loopback() {
    let (Some(strace), Some(_)) = (installed("bin/strace"), needed("DZ_OCR_MODELS")) else {
        return;
    };
    // With no DZ_MODEL, dz looks for Ollama, which shows that strace does see connections.
    let home = Home::with_models().set("DZ_MODEL", "");
    home.copy_demo_file("invite.ics", "invite.ics");
    home.copy_demo_file("image.png", "image.png");
    // The models must be present, so they are fetched first if they are not.
    let mut warm_up = home.command(env!("CARGO_BIN_EXE_dz"));
    warm_up.env("DZ_HOME", home.path("warm-up"));
    printed(
        warm_up.args(["classify", "invite.ics"]).output().unwrap(),
        0,
    );

    let traced = |arguments: &[&str]| {
        let mut command = home.command(&strace);
        command.args([
            "--follow-forks",
            "--seccomp-bpf",
            "--trace=%network,prctl",
            "--output-append-mode",
            "--output",
        ]);
        command
            .arg(home.path("calls"))
            .arg(env!("CARGO_BIN_EXE_dz"))
            .args(arguments);
        command
    };
    for arguments in [["tidy", "--yes"], ["find", "invitation"], ["undo", "--yes"]] {
        printed(traced(&arguments).output().unwrap(), 0);
    }

    // The daemon files one download, asks about another, and is searched.
    let mut tracer = Process(traced(&["daemon"]).stderr(Stdio::null()).spawn().unwrap());
    let record = home.path("state/daemon.json");
    until(|| record.exists());
    home.copy_demo_file("document.pdf", "document.pdf");
    home.write_installer(0);
    until(|| !home.has("document.pdf"));
    home.dz(&["find", "invitation"], 0);
    let record: Value = serde_json::from_slice(&fs::read(record).unwrap()).unwrap();
    let daemon = Pid::from_raw(record["pid"].as_i64().unwrap() as i32).unwrap();
    kill_process(daemon, Signal::TERM).unwrap();
    tracer.0.wait().unwrap();

    let calls = fs::read_to_string(home.path("calls")).unwrap();
    let addressed: Vec<_> = calls
        .lines()
        .filter(|call| call.contains("sa_family=AF_INET"))
        .collect();
    assert!(!addressed.is_empty());
    for call in addressed {
        // A name looked up through a resolver on loopback would leave too.
        assert!(
            call.contains("\"127.0.0.1\"") && !call.contains("htons(53)"),
            "{call}"
        );
    }
    assert!(!calls.contains("PR_SET_NAME, \"sentry\""));
}

#[test]
fn a_panic_is_sent_without_its_message() {
    let Some(strace) = installed("bin/strace") else {
        return;
    };
    let collector = Collector::start();
    let home = Home::new().set("SENTRY_DSN", collector.dsn());
    home.write(&format!("{MARKER}.txt"), MARKER);
    // The main thread may start the sender's thread, and then no other.
    let mut command = home.command(strace);
    command.args([
        "--inject=clone,clone3:error=EAGAIN:when=2+",
        "--trace=clone,clone3",
    ]);
    command.args([env!("CARGO_BIN_EXE_dz"), "tidy", "--yes"]);
    assert!(printed(command.output().unwrap(), 101).contains("panicked"));

    let panic = &collector.received("event")[0]["exception"]["values"][0];
    let place = &panic["stacktrace"]["frames"][0];
    let expected = format!(
        "{}:{}",
        place["filename"].as_str().unwrap(),
        place["lineno"]
    );
    assert_eq!(panic["value"], expected);
}
